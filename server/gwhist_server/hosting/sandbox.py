"""The bubblewrap command line that confines a submitted bot. See docs/security.md."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import gwhist
import gwhist_bots
from gwhist_server.hosting.seccomp import filter_program
from gwhist_server.model.limits import MB, Limits

BOT_FOLDER = "/bot"
SOCKET = "/run/referee.sock"
STARTED = b"\0"
"""The first byte printed once the sandbox stands, before any of the bot's code runs."""

_NOBODY = "65534"
_OPEN_FILES = 1024
MIN_KERNEL = 5, 14
"""Before it, the process limit is counted over all of a user's processes, not each sandbox's."""
_USER = "bot"
_SYSTEM_PATHS = "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"
# Where distributions keep parts of what is under /usr. Not those that may hold a password or key.
_OF_ETC = (
    "alternatives ld.so.* os-release protocols services mime.types terminfo fonts java* mono perl "
    "python3* R ghc* ocaml* crypto-policies ssl/certs ssl/openssl.cnf pki/java pki/ca-trust"
)
_TOOLS = {"bwrap": "bubblewrap", "prlimit": "util-linux"}
_ROOT_TOOLS = {"setpriv": "util-linux", "unshare": "util-linux"}


@dataclass(frozen=True)
class Sandbox:
    limits: Limits
    hidden: tuple[Path, ...] = ()
    """Paths to mask, in case they lie inside a folder that bots need, such as Python's own."""
    shared: tuple[Path, ...] = ()
    """More folders for bots to read, such as a compiler outside /usr."""

    def environment(self) -> dict[str, str]:
        folders = [Path(sys.executable).parent, *(path / "bin" for path in self.shared)]
        memory_mb = self.limits.memory_mb
        return {
            "PATH": ":".join([*map(str, folders), "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"]),
            "HOME": "/tmp",
            "USER": _USER,
            "LOGNAME": _USER,
            "LANG": "C.UTF-8",
            "PYTHONPATH": ":".join(map(str, _user_site())),
            # Each of their threads would count as a process, and reserve memory.
            "OPENBLAS_NUM_THREADS": "1",
            "OMP_NUM_THREADS": "1",
            "MALLOC_ARENA_MAX": "2",
            # These cannot see the limits, and would size themselves from the host.
            "JAVA_TOOL_OPTIONS": f"-XX:MaxRAM={memory_mb}m -XX:MaxRAMPercentage=60 "
            "-XX:ActiveProcessorCount=1",
            "NODE_OPTIONS": f"--max-old-space-size={memory_mb * 6 // 10}",
        }

    @contextmanager
    def command(
        self, inner: Sequence[str], mounts: Sequence[str], *, largest_file_mb: int
    ) -> Iterator[tuple[list[str], list[int]]]:
        """The whole command, and the file descriptors that it must inherit."""
        with ExitStack() as stack:
            limits, seccomp = self.limits, stack.enter_context(_pipe_with(filter_program()))
            inherited, own_files = [seccomp], []
            for path, text in _own_files().items():
                inherited.append(stack.enter_context(_pipe_with(text.encode())))
                own_files += ["--perms", "0444", "--file", str(inherited[-1]), path]
            command = [
                *(shutil.which("bwrap") or "bwrap", "--die-with-parent", "--seccomp", str(seccomp)),
                *("--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"),
                *("--unshare-cgroup-try", "--hostname", "arena", "--proc", "/proc"),
                # /dev/full reads as zeros too, but cannot be mapped as uncounted shared memory.
                *("--dev", "/dev", "--dev-bind", "/dev/full", "/dev/zero"),
                *scratch_mount("/dev/shm", limits.disk_mb),
                *scratch_mount("/tmp", limits.disk_mb),
                *("--dir", "/etc", *own_files, *self._read_only_mounts()),
                *("--dir", "/run", *mounts, "--remount-ro", "/dev", "--remount-ro", "/"),
                *("--chdir", BOT_FOLDER, *_drop_privileges()),
                *("prlimit", "--core=0", f"--nproc={limits.processes}", f"--nofile={_OPEN_FILES}"),
                *(f"--data={limits.memory_mb * MB}", f"--fsize={largest_file_mb * MB}", "--"),
                *("/bin/sh", "-c", 'printf "\\0" >&2; exec "$@"', "sh", *inner),
            ]
            yield command, inherited

    def _read_only_mounts(self) -> list[str]:
        arguments: list[str] = []
        bound: list[Path] = []
        of_etc = (path for pattern in _OF_ETC.split() for path in Path("/etc").glob(pattern))
        for path in [*map(Path, _SYSTEM_PATHS), *sorted(of_etc)]:
            if path.is_symlink():
                arguments += ["--dir", str(path.parent), "--symlink", os.readlink(path), str(path)]
            elif path.exists():
                arguments += _bind(path)
                bound.append(path)
        for path in sorted({*_python_folders(), *self.shared}):
            if not any(path.is_relative_to(folder) for folder in bound):
                arguments += _bind(path)
                bound.append(path)
        for secret in map(Path.resolve, self.hidden):
            for folder in bound:
                if secret.exists() and secret.is_relative_to(folder.resolve()):
                    inside = str(folder / secret.relative_to(folder.resolve()))
                    if secret.is_dir():
                        arguments += ["--tmpfs", inside, "--remount-ro", inside]
                    else:
                        arguments += ["--ro-bind", "/dev/null", inside]
        return arguments


@contextmanager
def _pipe_with(data: bytes) -> Iterator[int]:
    reader, writer = os.pipe()
    try:
        with open(writer, "wb") as pipe:
            pipe.write(data)
        yield reader
    finally:
        os.close(reader)


def _own_files() -> dict[str, str]:
    user, group = (os.geteuid(), os.getegid()) if os.geteuid() else (_NOBODY, _NOBODY)
    return {
        "/etc/passwd": f"{_USER}:x:{user}:{group}::/tmp:/bin/sh\n",
        "/etc/group": f"{_USER}:x:{group}:\n",
        "/etc/hosts": "127.0.0.1 localhost arena\n",
    }


def scratch_mount(path: str, size_mb: int) -> list[str]:
    return ["--perms", "1777", "--size", str(size_mb * MB), "--tmpfs", path]


def _bind(path: Path) -> list[str]:
    # Without --dir, the parents would be made private to root.
    return ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]


def _python_folders() -> list[Path]:
    # The packages, never the checkout of an editable install: it may hold the data folder.
    packages = [Path(package.__path__[0]) for package in (gwhist, gwhist_bots)]
    interpreter = Path(sys.executable).resolve().parent.parent
    return [Path(sys.base_prefix), Path(sys.prefix), interpreter, *packages, *_user_site()]


def _user_site() -> list[Path]:
    folder = Path(site.getusersitepackages())
    return [folder] if site.ENABLE_USER_SITE and folder.is_dir() else []


def _drop_privileges() -> list[str]:
    if os.geteuid() != 0:
        return ["--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--"]
    # The process limit does not bind root, and is counted for each user namespace.
    return [
        *("--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--"),
        *("setpriv", "--reuid", _NOBODY, "--regid", _NOBODY, "--clear-groups", "--inh-caps=-all"),
        *("unshare", "--user", "--map-current-user"),
    ]


@cache
def sandbox_problem() -> str | None:
    """Why the sandbox does not work here, with the remedy; None if it does."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    for tool, package in (_TOOLS | (_ROOT_TOOLS if os.geteuid() == 0 else {})).items():
        if not shutil.which(tool):
            return f"{tool} is not installed: install {package}, as in `apt install {package}`"
    if not filter_program():
        return "the sandbox needs an x86-64 or 64-bit Arm processor"
    sandbox = Sandbox(Limits())
    probe = [sys.executable, "-c", "import gwhist"]
    with sandbox.command(probe, ["--dir", BOT_FOLDER], largest_file_mb=1) as (command, fds):
        result = subprocess.run(
            command, env=sandbox.environment(), pass_fds=fds, capture_output=True, timeout=60
        )
    if result.returncode == 0:
        return None
    last_line = result.stderr.decode(errors="replace").strip("\0\n").rpartition("\n")[2]
    if result.stderr.startswith(STARTED):
        return (
            f"Python does not run inside the sandbox ({last_line}): install gwhist in a virtual "
            "environment that every user can read"
        )
    return (
        f"bubblewrap cannot make a sandbox ({last_line}). It must be version 0.8 or newer, and "
        "allowed to make user namespaces: on Ubuntu 24.04 run `sudo sysctl "
        "kernel.apparmor_restrict_unprivileged_userns=0`, and in Docker use `--privileged`"
    )
