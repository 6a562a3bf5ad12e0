"""One of gwhist's own modules in a child process, which ends when its input closes.

Its input closes however the parent dies, so it is never left behind.
"""

import asyncio
import subprocess
import sys
from contextlib import suppress

from gwhist_server.hosting.launch import Priority

STOP_S = 5


async def start_helper(module: str, priority: Priority | None = None) -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(
        *(priority.prefix() if priority else ()),
        *(sys.executable, "-P", "-m", module),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Ctrl-C is for the parent to handle, not for each process in the terminal.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


async def stop_helper(process: asyncio.subprocess.Process) -> None:
    assert process.stdin is not None
    process.stdin.close()
    try:
        await asyncio.wait_for(process.communicate(), STOP_S)
    except TimeoutError:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
