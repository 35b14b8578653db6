"""Looks after the user while an entry point compiles."""

import signal
import sys
import threading
from typing import Any

from numba.core import event


class _Watcher(event.Listener):  # type: ignore[misc]
    """Explains the pause, once. Holds Ctrl-C until the next pass, as LLVM's callbacks lose it."""

    def __init__(self) -> None:
        self.entry_points: set[object] = set()
        self._has_explained = self._was_interrupted = False

    def on_start(self, stage: Any) -> None:
        self._pass_interrupt_on()
        if stage.data.get("dispatcher") not in self.entry_points:
            return
        if not self._has_explained:
            self._has_explained = True
            print("tankarena: compiling for this machine; later runs skip this.", file=sys.stderr)
        _swap_handler(signal.default_int_handler, self._hold_interrupt)

    def on_end(self, stage: Any) -> None:
        if stage.data.get("dispatcher") in self.entry_points:
            _swap_handler(self._hold_interrupt, signal.default_int_handler)
            self._pass_interrupt_on()

    def _hold_interrupt(self, *_: object) -> None:
        self._was_interrupted = True

    def _pass_interrupt_on(self) -> None:
        if self._was_interrupted:
            self._was_interrupted = False
            raise KeyboardInterrupt


def _swap_handler(old: Any, new: Any) -> None:
    if (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) == old
    ):
        signal.signal(signal.SIGINT, new)


WATCHER = _Watcher()
for _kind in ("numba:compile", "numba:run_pass"):
    event.register(_kind, WATCHER)
