"""Child processes that never outlive the bot."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

Process = subprocess.Popen[bytes]

GRACE_S = 3.0


@contextmanager
def stop_on_signals() -> Iterator[None]:
    """Make a termination request or a closed terminal unwind the program as Ctrl-C does."""
    deaf_until_s = float("-inf")

    def stop(*_: object) -> None:
        # A closing terminal signals twice, and the second would cut the release of keys short.
        nonlocal deaf_until_s
        if time.perf_counter() >= deaf_until_s:
            deaf_until_s = time.perf_counter() + GRACE_S
            raise KeyboardInterrupt

    previous = {}
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        # nohup ignores SIGHUP on purpose.
        if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
            previous[number] = signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def environment_without_opencv() -> dict[str, str]:
    """Importing OpenCV points these variables at its own libraries, which break other programs."""
    environment = dict(os.environ)
    for name in ("LD_LIBRARY_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"):
        folders = environment.pop(name, "").split(os.pathsep)
        if kept := [path for path in folders if path and "cv2" not in Path(path).parts]:
            environment[name] = os.pathsep.join(kept)
    return environment


@contextmanager
def child_process(command: Sequence[str], **options: Any) -> Iterator[Process]:
    """A silent child that ends with the block, along with everything that it started."""
    if sys.platform == "linux" and shutil.which("setpriv"):
        # The kernel then ends it even if this process is killed outright.
        command = ["setpriv", "--pdeathsig", "TERM", "--", *command]
    defaults: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    defaults["env"] = environment_without_opencv()
    # In its own group it misses the terminal's Ctrl-C, and so is still there to release keys on.
    with subprocess.Popen(command, start_new_session=True, **defaults | options) as child:
        try:
            yield child
        finally:
            _end(child)


if sys.platform == "win32":
    import ctypes

    def belongs_to(process_id: int, child: Process) -> bool:
        return process_id == child.pid

    def lower_priority() -> None:
        kernel = ctypes.windll.kernel32
        kernel.SetPriorityClass(ctypes.c_void_p(-1), subprocess.IDLE_PRIORITY_CLASS)  # -1 is us.

    def _end(child: Process) -> None:
        if child.poll() is None:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(child.pid)], capture_output=True)
        child.wait()

else:

    def belongs_to(process_id: int, child: Process) -> bool:
        """Whether it is the child or a descendant, as a browser is of its launcher script."""
        try:
            return os.getpgid(process_id) == child.pid
        except OSError:
            return False

    def lower_priority() -> None:
        """This process runs only when others have nothing to do."""
        os.nice(19)
        # Linux shares the time between sessions first, and a child has a session of its own.
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text("19")

    def _end(child: Process) -> None:
        try:
            child.terminate()
            with suppress(subprocess.TimeoutExpired):
                child.wait(GRACE_S)
        finally:
            # macOS answers "not permitted" for a group that holds only zombies.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
