"""The command that runs a hosted bot."""

import sys
from pathlib import Path

from gwhist_bots import BUILT_INS
from gwhist_server.hosting.build import Build
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.launch import Launch, Priority, resolve_command
from gwhist_server.hosting.manifest import Manifest
from gwhist_server.hosting.requirements import PACKAGES_FOLDER
from gwhist_server.hosting.sandbox import BOT_FOLDER, SOCKET
from gwhist_server.model.version import Version

# -P keeps the working folder off the import path, where a random.py would break Python itself.
_RUN_PYTHON_BOT = (sys.executable, "-P", "-m", "gwhist._internal.hosted")


def bot_launch(
    version: Version, build: Build | None, host: Host, priority: Priority, referee: str, token: str
) -> Launch:
    """A built-in has no build. `referee` is a unix: address if the bot is sandboxed."""
    env = {"GWHIST_SERVER": referee, "GWHIST_TOKEN": token}
    if build is None:
        folder, command = None, [*_RUN_PYTHON_BOT, "--module", BUILT_INS[version.name.lower()]]
    else:
        folder = build.folder
        command = _bundle_command(version, folder, build.manifest, host.confines(version))
    if not host.confines(version):
        if folder and version.sandboxed:
            env["PYTHONPATH"] = str(folder / PACKAGES_FOLDER)
        home = Path(version.origin).parent
        cwd = home if version.origin and home.is_dir() else folder
        return Launch(command, cwd, env, priority)
    socket = Path(referee.removeprefix("unix:"))
    mounts = ["--ro-bind", str(folder), BOT_FOLDER] if folder else ["--dir", BOT_FOLDER]
    return Launch(
        command,
        env=env
        | {"GWHIST_SERVER": f"unix:{SOCKET}", "PYTHONPATH": f"{BOT_FOLDER}/{PACKAGES_FOLDER}"},
        priority=priority,
        sandbox=host.sandbox(version),
        mounts=[*mounts, "--ro-bind", str(socket), SOCKET],
    )


def _bundle_command(
    version: Version, folder: Path, manifest: Manifest, is_confined: bool
) -> list[str]:
    if manifest.command:
        return resolve_command(manifest.command, folder, sandboxed=is_confined)
    if is_confined:
        return [*_RUN_PYTHON_BOT, f"{BOT_FOLDER}/{manifest.python_file}"]
    return [*_RUN_PYTHON_BOT, str(folder / manifest.python_file), *filter(None, [version.origin])]
