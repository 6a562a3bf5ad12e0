"""Makes a bundle ready to run: with its packages, and built."""

import asyncio
import codecs
import re
import shutil
import tarfile
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from gwhist_server.concurrency.tasks import finish_in_thread
from gwhist_server.concurrency.waiting import wait_fairly
from gwhist_server.hosting import bundle
from gwhist_server.hosting.bundle_files import safe_parts
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.launch import BACKGROUND, CannotRun, Launch, launch, resolve_command
from gwhist_server.hosting.manifest import Manifest, manifest_in
from gwhist_server.hosting.remedies import remedy_for
from gwhist_server.hosting.requirements import (
    PACKAGES_FOLDER,
    pip_command,
    remove_what_the_sdk_needs,
)
from gwhist_server.hosting.sandbox import BOT_FOLDER, scratch_mount
from gwhist_server.model.errors import BadInput
from gwhist_server.model.limits import MB, Limits
from gwhist_server.model.version import Version

# The build works on a copy in a file system of fixed size, and its result leaves as a tar stream,
# so it never writes to the arena's disk. Links are replaced by what they point to; one that
# points nowhere is left out, for which tar's status is 1.
_BUILD_ON_A_COPY = (
    'cp -R /source/. . && "$@" >&2 && '
    "{ tar -c --dereference --hard-dereference --ignore-failed-read -f - .; [ $? -lt 2 ]; }"
)
_REBUILD_ALL = {"MAKEFLAGS": "--always-make"}
_MAKE_RULE = re.compile(rb"(?>\S+?\.o\b).*:")  # Atomic, or a long line takes quadratic time.
_BUILD_STATE = "CMakeCache.txt", "CMakeFiles", ".ninja_log", ".gradle", "*.tsbuildinfo", "*.gch"
_NO_SHELL = (
    'No shell expands the * in `build`: name each file, or write ["sh", "-c", "the command"]'
)
_PATH_CLASHES = FileExistsError, IsADirectoryError, NotADirectoryError


class BuildFailed(Exception):
    """The bundle's fault."""

    def __init__(self, reason: str, log: str = "") -> None:
        super().__init__(reason)
        self.log = log


@dataclass(frozen=True)
class Build:
    """A bundle that is ready to run from `folder`, unless there is a `problem`."""

    folder: Path
    manifest: Manifest = field(default_factory=Manifest)
    problem: str = ""
    log: str = ""
    """What a failed build printed."""


async def build(folder: Path, version: Version, host: Host) -> Manifest:
    """In the folder where the bundle was unpacked. Raises BuildFailed."""
    if version.sandboxed:
        await _install_packages(folder, host)
        await finish_in_thread(_open_to_readers, folder)
    # Read before the build, which may add files that would change it.
    manifest = await asyncio.to_thread(manifest_in, folder)
    if manifest.build:
        await finish_in_thread(_back_to_source, folder)
        try:
            command = resolve_command(manifest.build, folder, host.sandbox(version))
            if host.confines(version):
                await _build_in_sandbox(command, folder, version, host)
            else:
                await _run("the build", Launch(command, folder, _REBUILD_ALL), host.limits)
        except CannotRun as error:
            raise BuildFailed(f"the build cannot start, as {error}") from None
        except BuildFailed as error:
            if any("*" in word for word in manifest.build) and "-c" not in manifest.build:
                raise BuildFailed(f"{error}. {_NO_SHELL}", error.log) from None
            raise
    return manifest


def _back_to_source(folder: Path) -> None:
    """Build tools go by files' times, which a bundle does not keep, so what they left must go."""
    for tag in [*folder.rglob("CACHEDIR.TAG")]:  # Cargo's `target` has one.
        if tag.parent != folder:
            shutil.rmtree(tag.parent, ignore_errors=True)
    for path in [path for pattern in _BUILD_STATE for path in folder.rglob(pattern)]:
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)
    for path in [*folder.rglob("*.d")]:  # A compiler's rules for make, unless it is D's source.
        if path.is_file() and _MAKE_RULE.match(path.read_bytes()):
            path.unlink()
    sources = [path for path in folder.rglob("*.java") if path.is_file()]
    classes = {source.stem for source in sources}
    for path in [*folder.rglob("*.class")]:
        if path.is_file() and path.stem.partition("$")[0] in classes:
            path.unlink()
    for source in sources:  # javac refuses the mark that Windows' editors add.
        source.write_bytes(source.read_bytes().removeprefix(codecs.BOM_UTF8))


async def _install_packages(folder: Path, host: Host) -> None:
    try:
        command = await asyncio.to_thread(pip_command, folder, allowed=host.allow_requirements)
    except BadInput as error:
        raise BuildFailed(str(error)) from None
    if command:
        # Outside the sandbox, for the network. Installing wheels runs none of their code.
        spec = Launch(command, cwd=folder.parent, priority=BACKGROUND)
        await _run("installing requirements.txt", spec, host.limits)
        await finish_in_thread(remove_what_the_sdk_needs, folder / PACKAGES_FOLDER)
        files = (folder / PACKAGES_FOLDER).rglob("*")
        size = await asyncio.to_thread(sum, (file.lstat().st_size for file in files))
        if size > host.limits.unpacked_mb * MB:
            raise BuildFailed(f"its packages take more than {host.limits.unpacked_mb} MB")


async def _build_in_sandbox(command: list[str], folder: Path, version: Version, host: Host) -> None:
    room_mb = host.limits.unpacked_mb + host.limits.disk_mb
    with tempfile.TemporaryFile(dir=folder.parent) as result:
        spec = Launch(
            ["/bin/sh", "-c", _BUILD_ON_A_COPY, "build", *command],
            env={"PYTHONPATH": f"{BOT_FOLDER}/{PACKAGES_FOLDER}"} | _REBUILD_ALL,
            priority=BACKGROUND,
            stdout=result,
            sandbox=host.sandbox(version),
            mounts=["--ro-bind", str(folder), "/source", *scratch_mount(BOT_FOLDER, room_mb)],
            largest_file_mb=room_mb,
        )
        await _run("the build", spec, host.limits)
        await finish_in_thread(_replace_with_result, folder, result, host.limits, room_mb)


async def _run(what: str, spec: Launch, limits: Limits) -> None:
    async with launch(spec) as launched:
        if await wait_fairly(launched.process.exited, limits.build_s, launched.meter) is None:
            ending = f"took more than {limits.build_s:g} s"
        else:
            ending = await launched.ending()
    if launched.process.status:
        log = launched.process.log
        remedy = remedy_for(log + ending, limits if spec.sandbox else None)
        raise BuildFailed(". ".join(filter(None, (f"{what} {ending}", remedy))), log)


def _replace_with_result(folder: Path, result: IO[bytes], limits: Limits, room_mb: int) -> None:
    shutil.rmtree(folder)
    folder.mkdir()
    result.seek(0)
    size, max_files = 0, 5 * limits.files
    try:
        with tarfile.open(fileobj=result, mode="r|") as archive:
            for count, member in enumerate(archive):
                size += member.size
                if count > max_files or size > room_mb * MB:
                    raise BadInput(f"it is over {max_files:,} files or {room_mb} MB")
                if member.isreg() and (content := archive.extractfile(member)):
                    bundle.write_file(folder.joinpath(*safe_parts(member.name)), content)
    except (BadInput, tarfile.TarError, *_PATH_CLASHES) as error:
        raise BuildFailed(f"what the build left cannot be used: {error}") from None
    _open_to_readers(folder)


def _open_to_readers(folder: Path) -> None:
    """Whatever the umask: under root, the sandbox runs as another user."""
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)
