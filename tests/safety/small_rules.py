"""The smallest files that run, with room for a test to add its own lines."""

ENCOUNTER = "ruleset: rules.yaml\nsides:\n  a: {name: Ann}\n  b: {name: Bob}\n"
A_REAL_TURN = "[{act: first(one in everyone), target: first(one in side(2))}, {end: draw}]"


def ruleset(steps="[stop]", more="", formulas="", turn=A_REAL_TURN):
    """The main action's `steps` are inside a step called `trouble`."""
    return f"""\
format: 1
ruleset: small
state: {{hp: 5}}
formulas:
  out: hp <= 0
{formulas}
actions:
  strike:
    results: {{harm: 0}}
    steps:
      - step: trouble
        steps: {steps}
fight:
  clock: {{unit: round, now: 1}}
  turn: {turn}
{more}
"""


def lines(template, count):
    """One for each number from 0, which stands for `#`. The number after it stands for `@`."""
    return "".join(
        template.replace("#", str(number)).replace("@", str(number + 1)) + "\n"
        for number in range(count)
    )
