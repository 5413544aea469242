"""Names, values and traces put into words, so that every front end words them alike."""

from tablelaw.faults import printable
from tablelaw.names import counted, fold, listed, spoken, suggestion
from tablelaw.program.vocabulary import Plain, plain_text
from tablelaw.run.snapshot import verdict
from tablelaw.run.trace_lines import Line, explain, log
from tablelaw.studies.wording import amount, percent, shortened

__all__ = [
    "Line",
    "Plain",
    "amount",
    "counted",
    "explain",
    "fold",
    "listed",
    "log",
    "percent",
    "plain_text",
    "printable",
    "shortened",
    "spoken",
    "suggestion",
    "verdict",
]
