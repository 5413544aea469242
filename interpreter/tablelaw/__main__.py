"""Where the `tablelaw` command starts."""

import gc
import signal


def main() -> None:
    # Until a command is under way there is nothing to tidy, so Ctrl+C ends the process silently.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Hardly anything loaded at the start is garbage, and looking for it slows a short run.
    gc.set_threshold(100_000)
    from tablelaw import cli

    cli.main()


if __name__ == "__main__":
    main()
