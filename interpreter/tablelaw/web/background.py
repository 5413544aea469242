"""Answers slow requests in other processes, so that the table never waits for them.

A process can be ended at any moment, whatever it is stuck in. A thread could not, and would share
the interpreter's lock with the table. `worker.py` is the other end.
"""

import json
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple, cast

from flask import Response, render_template, request
from flask.typing import ResponseReturnValue

from tablelaw.api.faults import NOWHERE, Fault
from tablelaw.web import served

View = Callable[..., ResponseReturnValue]
Lane = Literal["quick", "slow"]

# One more ends the oldest of its lane, so that forgotten pages cannot fill the machine.
MOST_AT_ONCE: dict[Lane, int] = {"quick": 4, "slow": 2}
IN_A_WORKER = "tablelaw.run_options"
_MOST_IDLE = 4
_SECONDS_BETWEEN_LOOKS = 0.1
# A new worker takes seconds to start, so quick work is better left to finish.
_SECONDS_TO_STOP_BY_ITSELF: dict[Lane, float] = {"quick": 5.0, "slow": 1.0}
_UNFINISHED = "This was stopped, since newer work took its place or the machine ran out of memory."

_lock = threading.Lock()
_under_way: dict[str, threading.Event] = {}


class ForwardedRequest(NamedTuple):
    folder: Path
    method: str
    address: str
    form: list[tuple[str, str]]

    @property
    def ticket(self) -> str | None:
        """What the page that waits for it calls it."""
        return dict(self.form).get("progress")


class ProgressReport(NamedTuple):
    done: int
    wanted: int


class Reply(NamedTuple):
    body: bytes
    status: int
    headers: list[tuple[str, str]]


def run_options() -> dict[str, Any]:
    """The `progress` and `stop` that a view in a worker passes on to the API."""
    return dict(request.environ[IN_A_WORKER])


def in_background(lane: Lane) -> Callable[[View], View]:
    """A request with `progress` gets a line of JSON now and then, and its page in the last."""

    def decorate(view: View) -> View:
        @wraps(view)
        def dispatch(**arguments: Any) -> ResponseReturnValue:
            if IN_A_WORKER in request.environ:
                return view(**arguments)
            form = list(request.form.items(multi=True))
            job = ForwardedRequest(
                served.workspace().folder, request.method, request.full_path, form
            )
            has_left = request.environ.get("waitress.client_disconnected", lambda: False)
            notice = render_template("notice.html", faults=[Fault(NOWHERE, _UNFINISHED)])
            news = WORKERS.run(job, lane, has_left, Reply(notice.encode(), 503, []))
            if "progress" in request.form:
                return Response(_as_lines(news), mimetype="application/x-ndjson")
            *_, reply = news
            return Response(*cast(Reply, reply))

        return dispatch

    return decorate


def _as_lines(news: Iterator[ProgressReport | Reply]) -> Iterator[str]:
    for reply in news:
        said = (
            reply._asdict() if isinstance(reply, ProgressReport) else {"html": reply.body.decode()}
        )
        yield json.dumps(said) + "\n"


def send(message: object, stream: IO[bytes]) -> None:
    pickle.dump(message, stream)
    stream.flush()


def received(stream: IO[bytes]) -> Iterator[Any]:
    """Until the other process ends."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)


class _Worker:
    def __init__(self) -> None:
        # -P keeps files in the GM's folder from being imported.
        command = [sys.executable, "-P", "-m", "tablelaw.web.worker"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.news = queue.SimpleQueue[ProgressReport | Reply | None]()
        self.is_wanted = True
        self.ticket: str | None = None
        threading.Thread(target=self._listen, daemon=True).start()

    def tell(self, job: ForwardedRequest | None) -> None:
        """None asks it to stop the job that it has."""
        with suppress(OSError, ValueError):  # `_listen` reports that it has gone.
            send(job, cast(IO[bytes], self.process.stdin))

    def stops_by_itself(self, lane: Lane) -> bool:
        """That keeps what it has loaded and compiled."""
        self.tell(None)
        deadline = time.monotonic() + _SECONDS_TO_STOP_BY_ITSELF[lane]
        with suppress(queue.Empty):
            while reply := self.news.get(timeout=max(0, deadline - time.monotonic())):
                if isinstance(reply, Reply):
                    return True
        return False

    def _listen(self) -> None:
        with suppress(OSError), self.process:
            for message in received(cast(IO[bytes], self.process.stdout)):
                self.news.put(message)
        self.news.put(None)


class _Workers:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.idle: list[_Worker] = []
        self.busy: dict[Lane, list[_Worker]] = {lane: [] for lane in MOST_AT_ONCE}

    def warm_up(self) -> None:
        with self._lock:
            if not self.idle:
                self.idle.append(_Worker())

    def cut_short(self, ticket: str) -> None:
        """That work replies with what it has so far."""
        with self._lock:
            for worker in self.busy["slow"]:
                if worker.ticket == ticket:
                    worker.tell(None)

    def run(
        self, job: ForwardedRequest, lane: Lane, has_left: Callable[[], bool], unfinished: Reply
    ) -> Iterator[ProgressReport | Reply]:
        """It ends with a reply. If nobody waits for that any more, the work ends too."""
        worker = self._take(lane)
        news = None
        try:
            worker.tell(job)
            worker.ticket = job.ticket
            while worker.is_wanted and not has_left() and not isinstance(news, Reply):
                with suppress(queue.Empty):
                    if (news := worker.news.get(timeout=_SECONDS_BETWEEN_LOOKS)) is None:
                        break
                    if isinstance(news, ProgressReport):
                        yield news
        finally:
            worker.is_wanted = False
            worker.ticket = None
            self._give_back(worker, lane, isinstance(news, Reply) or worker.stops_by_itself(lane))
        yield news if isinstance(news, Reply) else unfinished

    def _take(self, lane: Lane) -> _Worker:
        with self._lock:
            self.idle = [worker for worker in self.idle if worker.process.poll() is None]
            worker = self.idle.pop() if self.idle else _Worker()
            worker.is_wanted = True
            self.busy[lane].append(worker)
            for oldest in [worker for worker in self.busy[lane] if worker.is_wanted][
                : -MOST_AT_ONCE[lane]
            ]:
                oldest.is_wanted = False
            return worker

    def _give_back(self, worker: _Worker, lane: Lane, is_free: bool) -> None:
        with self._lock:
            self.busy[lane].remove(worker)
            if is_free and len(self.idle) < _MOST_IDLE:
                self.idle.append(worker)
            else:
                worker.process.kill()


WORKERS = _Workers()


def begin(kind: str) -> threading.Event:
    """Gives the event that stops it. Only the latest of a kind goes on, to keep threads free."""
    with _lock:
        if kind in _under_way:
            _under_way[kind].set()
        stop = _under_way[kind] = threading.Event()
    return stop


def stop_all() -> None:
    with _lock:
        for stop in _under_way.values():
            stop.set()
