"""The `checks` of a ruleset and its house rules, each to an `EncounterCheck`."""

from tablelaw.build.scope import Scope
from tablelaw.build.templates import build_template
from tablelaw.faults import Faults, error
from tablelaw.formulas.types import YES_NO
from tablelaw.program.checks import EncounterCheck
from tablelaw.read.nodes import Mapping, Scalar, as_mapping


def declare_checks(merged: Mapping, about_self: Scope, faults: Faults) -> list[EncounterCheck]:
    checks = []
    for name, node in merged.mapping("checks").entries:
        with faults.collecting():
            checks.append(_check(name, as_mapping(node), about_self))
    return checks


def _check(name: Scalar, declared: Mapping, about_self: Scope) -> EncounterCheck:
    """`refuse` wins over `warn`, so that a house rule can make a check stricter."""
    refusal = declared.optional("refuse")
    text = refusal or declared.optional("warn")
    if text is None:
        raise error(name.place, f"The check '{name.text}' needs its text, as 'warn' or 'refuse'.")
    return EncounterCheck(
        about_self.check(declared.scalar("when"), YES_NO),
        build_template(text, about_self),
        "error" if refusal else "warning",
    )
