"""The peak memory of a process and its descendants."""

import re
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil


def peak_mb(pid):
    """The kernel's high-water mark, so a short peak is not missed."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


@contextmanager
def peaks_of_family(pid, every_s=0.25):
    """Yields a dict, by pid, that is filled in until the block ends."""
    peaks, done = {}, threading.Event()

    def sample():
        while not done.wait(every_s):
            with suppress(psutil.Error, OSError):
                for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
                    peaks[process.pid] = max(peaks.get(process.pid, 0), peak_mb(process.pid))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield peaks
    finally:
        done.set()
        sampler.join()
