"""Cycle-accurate AVRs, each run as a separate program."""

from mqavr.simulator.memories import FuseSettings
from mqavr.simulator.meters import Stop
from mqavr.simulator.quirks import Quirks
from mqavr.simulator.simulator import CallResult, CpuState, Simulator, StrictStop

__all__ = ["CallResult", "CpuState", "FuseSettings", "Quirks", "Simulator", "Stop", "StrictStop"]
