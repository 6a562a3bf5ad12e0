"""The command that runs a hosted bot."""

import sys
from pathlib import Path

from gwhist_bots import BUILT_INS
from gwhist_server.hosting.build import Build
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.launch import Launch, Priority, resolve_command
from gwhist_server.hosting.process import LOG_BYTES, OWN_LOG_BYTES
from gwhist_server.hosting.requirements import PACKAGES_FOLDER
from gwhist_server.hosting.sandbox import BOT_FOLDER, SOCKET
from gwhist_server.model.version import Source, Version

# -P keeps the working folder off the import path, where a random.py would break Python itself.
RUN_PYTHON_BOT = (sys.executable, "-P", "-m", "gwhist._internal.hosted")


def bot_launch(
    version: Version, build: Build | None, host: Host, priority: Priority, referee: str, token: str
) -> Launch:
    """A built-in has no build. Raises CannotRun.

    `referee` is a unix: address if the bot is sandboxed, and empty if it speaks lines.
    """
    env = {"GWHIST_SERVER": referee, "GWHIST_TOKEN": token} if referee else {}
    folder, command = build.folder if build else None, _command(version, build, host)
    if not host.confines(version):
        if folder and version.sandboxed:
            env["PYTHONPATH"] = str(folder / PACKAGES_FOLDER)
        home = Path(version.origin).parent
        cwd = home if version.origin and home.is_dir() else folder
        is_own = version.source == Source.PATH and not version.sandboxed
        return Launch(command, cwd, env, priority, log_bytes=OWN_LOG_BYTES if is_own else LOG_BYTES)
    env["PYTHONPATH"] = f"{BOT_FOLDER}/{PACKAGES_FOLDER}"
    mounts = ["--ro-bind", str(folder), BOT_FOLDER] if folder else ["--dir", BOT_FOLDER]
    if referee:
        env["GWHIST_SERVER"] = f"unix:{SOCKET}"
        mounts += ["--ro-bind", referee.removeprefix("unix:"), SOCKET]
    return Launch(command, None, env, priority, sandbox=host.sandbox(version), mounts=mounts)


def _command(version: Version, build: Build | None, host: Host) -> list[str]:
    if build is None:
        return [*RUN_PYTHON_BOT, "--module", BUILT_INS[version.name.lower()]]
    if build.manifest.command:
        return resolve_command(build.manifest.command, build.folder, host.sandbox(version))
    if host.confines(version):
        return [*RUN_PYTHON_BOT, f"{BOT_FOLDER}/{build.manifest.python_file}"]
    script = build.folder / build.manifest.python_file
    return [*RUN_PYTHON_BOT, str(script), *filter(None, [version.origin])]
