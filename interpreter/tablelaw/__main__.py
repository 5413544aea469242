"""Where the `tablelaw` command starts."""

import atexit
import gc
import signal
import sys


def main() -> None:
    # Until a command is under way there is nothing to tidy, so Ctrl+C ends the process silently.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Hardly anything loaded at the start is garbage, and looking for it slows a short run.
    gc.set_threshold(400_000)
    atexit.register(_skip_the_last_collection)
    from tablelaw import cli

    cli.main()


def _skip_the_last_collection() -> None:
    """It is a fifth of a short command. But without it, wasmtime's stores crash as Python ends."""
    if "wasmtime" not in sys.modules:
        gc.freeze()


if __name__ == "__main__":
    main()
