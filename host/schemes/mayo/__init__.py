"""MAYO of round 3 of the NIST additional-signature process, byte for byte."""

from mqavr.schemes.mayo.parameters import Parameters
from mqavr.schemes.mayo.scheme import Mayo

__all__ = ["Mayo", "Parameters"]
