"""A real pseudo-terminal in front of a simulated chip, with a cable that can misbehave."""

import os
import select
import threading
import tty
from collections.abc import Callable
from pathlib import Path

from mqavr.simulator import Simulator


class Cable:
    """`path` is the port. The two filters see all bytes on their way, in the cable's thread."""

    def __init__(self, simulator: Simulator, path: Path) -> None:
        self.path = path
        self.to_device: Callable[[bytes], bytes] = lambda data: data
        self.to_host: Callable[[bytes], bytes] = lambda data: data
        self._simulator = simulator
        self._stop = threading.Event()
        self._plug()
        self._thread = threading.Thread(target=self._carry)
        self._thread.start()

    def __enter__(self) -> "Cable":
        return self

    def __exit__(self, *_) -> None:
        self._stop.set()
        self._thread.join()
        self._unplug()

    def tell_host(self, data: bytes) -> None:
        os.write(self._near, data)

    def replug(self, seconds: float = 0.3) -> None:
        """For a filter to call: the port vanishes, and comes back under the same name."""
        self._unplug()
        self._stop.wait(seconds)
        self._plug()

    def _plug(self) -> None:
        self._near, self._far = os.openpty()
        tty.setraw(self._far)
        self.path.symlink_to(os.ttyname(self._far))

    def _unplug(self) -> None:
        self.path.unlink()
        os.close(self._near)
        os.close(self._far)

    def _carry(self) -> None:
        while not self._stop.is_set():
            if select.select([self._near], [], [], 0.02)[0]:
                if data := self.to_device(os.read(self._near, 4096)):
                    self._simulator.send(data)
                self._simulator.run_until_idle()
                if reply := self.to_host(self._simulator.receive()):
                    self.tell_host(reply)
