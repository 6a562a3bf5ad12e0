"""What one bot may use."""

from dataclasses import dataclass

MB = 2**20


@dataclass(frozen=True)
class Limits:
    upload_mb: int = 200
    unpacked_mb: int = 500
    files: int = 10_000
    startup_s: float = 60
    build_s: float = 300
    # The rest hold inside the sandbox.
    memory_mb: int = 1024
    disk_mb: int = 128
    processes: int = 64
