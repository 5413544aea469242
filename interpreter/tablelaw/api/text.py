"""Names, values and traces put into words, so that every front end words them alike."""

from tablelaw.engine.run.fight import verdict
from tablelaw.explain.trace import Line, explain, log
from tablelaw.faults import printable
from tablelaw.language.program.encounter import stem_and_number
from tablelaw.language.program.vocabulary import Plain, plain_text
from tablelaw.names import counted, fold, from_to, listed, spoken, suggestion
from tablelaw.studies.wording import amount, interval, percent, points, shortened
