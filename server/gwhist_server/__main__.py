"""The gwhist command."""

import gc
import os
import signal
import subprocess
import sys


def _run_again_with_fixed_hashes() -> None:
    """As in a match, or a bot that loops over a set of strings would play differently."""
    os.environ["PYTHONHASHSEED"] = "0"
    command = [sys.executable, *sys.orig_argv[1:]]
    if os.name != "nt":
        os.execv(sys.executable, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # The child gets it too.
    os._exit(subprocess.call(command))


def main() -> None:
    # Each is read when its library is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its threads would spin on bots' cores.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    if sys.argv[1:2] == ["rerun"] and os.environ.get("PYTHONHASHSEED") != "0":
        _run_again_with_fixed_hashes()
    # With the freeze below, this saves 25% of `gwhist ratings` (scripts/bench startup).
    gc.set_threshold(50_000)
    try:
        from gwhist_server.cli.app import run

        run()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
