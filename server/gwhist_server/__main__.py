"""The gwhist command."""

import gc
import os


def main() -> None:
    # Each is read when its library is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its threads would spin on bots' cores.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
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
