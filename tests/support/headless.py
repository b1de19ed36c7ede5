"""A headless Chromium that lasts as long as a `with` block."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "microsoft-edge")


@contextmanager
def headless_browser(url: str, *flags: str) -> Iterator[None]:
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        raise RuntimeError(f"These tests need one of {', '.join(BROWSERS)} on PATH.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [
            program,
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            "--headless",
            "--disable-gpu",
            "--no-first-run",
            "--no-proxy-server",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-extensions",
            "--disable-sync",
            "--enable-features=NetworkServiceInProcess2",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            f"--user-data-dir={profile}",
            *flags,
            url,
        ]
        with subprocess.Popen(
            command,
            env={**os.environ, "TMPDIR": profile},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as browser:
            try:
                yield
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(browser.pid, signal.SIGKILL)
