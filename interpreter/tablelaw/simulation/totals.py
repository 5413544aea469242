"""The fights of one scenario so far, counted up."""

from collections import Counter

from tablelaw.faults import Fault
from tablelaw.program.steps import Step
from tablelaw.simulation.histograms import Histograms
from tablelaw.simulation.measures import Measure
from tablelaw.simulation.notable import FirstFights, first_of_each_kind
from tablelaw.wasm.records import Recorded, Records, recorded_in
from tablelaw.wasm.scenario import Scenario


class Totals:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.fights = 0
        self.is_exact = False
        """Whether no dice are thrown, so that every fight is the same."""
        self.histograms = Histograms[Recorded](recorded_in(scenario))
        self.differences: Histograms[Measure] | None = None
        """From a baseline, fight by fight."""
        self.first_of: FirstFights = {}
        self.steps_run = Counter[Step]()
        self.answers_used = Counter[int]()
        self._warnings: dict[str, Fault] = {}

    def add(self, records: Records) -> None:
        """Fights of the scenario that come after those added so far."""
        self.fights += records.fights
        self.is_exact = not records[Recorded("dice")][0]
        self.histograms.add(records.table)
        self.first_of = first_of_each_kind(records) | self.first_of
        self.steps_run.update(records.steps_run)
        self.answers_used.update(records.answers_used)
        self._warnings |= {str(it): it for it in records.warnings}

    def merge(self, other: "Totals") -> None:
        self.fights += other.fights
        self.is_exact |= other.is_exact
        self.histograms.merge(other.histograms)
        if self.differences and other.differences:
            self.differences.merge(other.differences)
        self.differences = self.differences or other.differences
        self.first_of = other.first_of | self.first_of
        self.steps_run.update(other.steps_run)
        self.answers_used.update(other.answers_used)
        self._warnings |= other._warnings

    @property
    def warnings(self) -> tuple[Fault, ...]:
        unused = self.scenario.unused(self.answers_used) if self.fights else []
        return (*(self._warnings[key] for key in sorted(self._warnings)), *unused)
