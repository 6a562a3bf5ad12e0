"""The command that runs a hosted bot."""

import sys
from pathlib import Path

from gwhist_bots import BUILT_INS
from gwhist_server.hosting.build import prepare
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.launch import Launch, Priority, resolve_command
from gwhist_server.hosting.manifest import Manifest
from gwhist_server.hosting.requirements import PACKAGES_FOLDER
from gwhist_server.hosting.sandbox import BOT_FOLDER, SOCKET
from gwhist_server.model.program import Program

# -P keeps the working folder off the import path, where a random.py would break Python itself.
_RUN_PYTHON_BOT = (sys.executable, "-P", "-m", "gwhist._internal.hosted")


async def bot_launch(
    program: Program, host: Host, priority: Priority, referee: str, token: str
) -> Launch:
    """`referee` is a unix: address if the program is sandboxed. Raises BuildFailed."""
    env = {"GWHIST_SERVER": referee, "GWHIST_TOKEN": token}
    if program.built_in:
        folder, command = None, [*_RUN_PYTHON_BOT, "--module", BUILT_INS[program.built_in]]
    else:
        folder, manifest = await prepare(program, host)
        command = _bundle_command(program, folder, manifest, host.confines(program))
    if not host.confines(program):
        if folder and program.sandboxed:
            env["PYTHONPATH"] = str(folder / PACKAGES_FOLDER)
        home = Path(program.origin).parent
        cwd = home if program.origin and home.is_dir() else folder
        return Launch(command, cwd, env, priority)
    socket = Path(referee.removeprefix("unix:"))
    mounts = ["--ro-bind", str(folder), BOT_FOLDER] if folder else ["--dir", BOT_FOLDER]
    return Launch(
        command,
        env=env
        | {"GWHIST_SERVER": f"unix:{SOCKET}", "PYTHONPATH": f"{BOT_FOLDER}/{PACKAGES_FOLDER}"},
        priority=priority,
        sandbox=host.sandbox(program),
        mounts=[*mounts, "--ro-bind", str(socket), SOCKET],
    )


def _bundle_command(
    program: Program, folder: Path, manifest: Manifest, is_confined: bool
) -> list[str]:
    if manifest.command:
        return resolve_command(manifest.command, folder, sandboxed=is_confined)
    if is_confined:
        return [*_RUN_PYTHON_BOT, f"{BOT_FOLDER}/{manifest.python_file}"]
    return [*_RUN_PYTHON_BOT, str(folder / manifest.python_file), *filter(None, [program.origin])]
