"""A process that answers requests for `background.py`, one at a time and at low priority."""

import gc
import os
import queue
import signal
import sys
import threading
from functools import cache
from typing import IO, Any

_NICENESS = 10


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # It ends when the server does.
    gc.set_threshold(400_000)  # As the command does.
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    replies = sys.stdout.buffer
    sys.stdout = sys.stderr
    _serve(os.fdopen(os.dup(sys.stdin.fileno()), "rb"), replies)


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    from werkzeug.datastructures import MultiDict

    from tablelaw.api.workspace import Workspace
    from tablelaw.web.app import create_app
    from tablelaw.web.background import IN_A_WORKER, ProgressReport, Reply, received, send

    jobs = queue.SimpleQueue[Any]()

    def listen() -> None:
        stop = threading.Event()
        for job in received(requests):
            if job is None:
                stop.set()
            else:
                jobs.put((job, stop := threading.Event()))
        os._exit(0)

    def report(done: int, wanted: int) -> None:
        send(ProgressReport(done, wanted), replies)

    threading.Thread(target=listen, daemon=True).start()
    client_for = cache(lambda folder: create_app(Workspace(folder)).test_client())
    while True:
        job, stop = jobs.get()
        response = client_for(job.folder).open(
            job.address,
            method=job.method,
            data=MultiDict(job.form),
            environ_overrides={IN_A_WORKER: {"progress": report, "stop": stop}},
        )
        send(Reply(response.data, response.status_code, list(response.headers)), replies)


if __name__ == "__main__":
    main()
