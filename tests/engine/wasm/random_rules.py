"""Seeded rulesets that mean nothing, but use every step and function.

Whatever they work out goes into `ledger`, so that no wrong value can pass unseen.
"""

import json
from dataclasses import replace
from itertools import count
from random import Random

import yaml

import tablelaw
from engine.wasm.random_formulas import Formulas

DECLARED = """
format: 1
ruleset: random
settings: {bonus: 2, ratio: 1.5, windy: no, usual: {type: harm, default: hurt}}
words: {harm: [hurt, worst, latest]}
catalogues:
  tool:
    fields: {weight: 1}
    entries: {stick: {}, anvil: {weight: 5}}
tables:
  near: {rows: {-1: 3, 0: 1, 2: -2, 5: 4}}
  far: {rows: {-1: 0, 1: 2, 3: 1, 900: 7, 5000: 9}}
  parts: {rows: {0: 0.25, 2: 1, 3: 2.5}}
  worth: {rows: {hurt: 1, worst: 4, latest: -3}}
dice:
  plain: {sides: 10, score: near(face - 4 * round_down(face / 4))}
  wild: {sides: 6, explode: face == sides, reroll_once: face == 1, score: "min(face, 5)"}
  tuned:
    inputs: {low: 1, scale: 0.5}
    reroll: face <= min(low, sides - 1)
    score: round(face * scale)
  marked:
    faces: [0, skull, [2, skull, skull], -1, 3]
    score: face + skull
    explode: face == 3
sheet:
  might: 1
  reach: {type: number, default: might * 2 + bonus}
  luck: 0.75
  grit: {type: number, default: might + 1}
  tool: {type: tool, default: stick}
  rival: {type: character}
  gifts: {list_of: [parry], default: parry}
state:
  hp: {type: number, default: 1 + reach - might}
  hurt: {deferred: add}
  worst: {deferred: max}
  latest: {deferred: last}
  dazed: {default: no, deferred: any}
  mood: {type: harm, default: worst}
  grudge: {type: character, deferred: last}
  vigor: {default: 2, resets: own_turn}
  breath: {default: 1, resets: round}
  morale: {default: 3, min: 0, shared_by: side}
  met: {type: characters, deferred: any}
costs:
  strain: {steps: [add: {actor.worst: amount}]}
  effort: {paid_from: [vigor, breath]}
conditions:
  slow: {lasts: {turns: 1}, skips_turn: yes, forbids: [parry, morale]}
  keen:
    lasts: {time: 2}
    stacks: 2
    adds: {might: 1, luck: 0.5, grit: 2}
    every: {time: 1, steps: [add: {ledger: holder.list_position}]}
  spotted: {one_per_giver: yes, adds: {reach: spotted}, on_end: [add: {ledger: 7}]}
  bound: {lasts: until_next_turn, counted_by: giver, sets: {reach: 1}, ends_when: giver.hurt > 1}
  wary: {adds: {might: 1}, changes: [{after: strike, steps: [{lift: wary, from: holder}]}]}
  sore:
    lasts: until_lifted
    givers: 2
    each_turn: [add: {actor.hurt: 1, ledger: giver.list_position}]
fight_state: {round: 0, ledger: 0, pot: {deferred: add}}
formulas:
  out: hurt >= hp
  wrapped(n): n - 9973 * round_down(n / 9973)
  place_of(who): if who == nobody then 0 else who.list_position
"""
DURATIONS = ({"turns": 2}, {"turns": 0}, {"time": 1}, "until_lifted")
LASTS = ({}, {}, *({"lasts": duration} for duration in DURATIONS))
SIDES = """
red: [{name: Ann, might: 3, rival: Cy, tool: anvil}, {name: Bo, luck: 2.5, tool: {weight: 3}}]
blue: [{name: Cy, might: 2, rival: Ann, reach: 1}, {name: Imp, count: 2, mood: latest}]
"""


def random_encounter(folder, seed):
    random = Random(seed)
    ruleset, rule = yaml.safe_load(DECLARED), {"format": 1, "house_rule": "hooks", "for": "random"}
    own = Formulas(random, ("self",), groups=1, depth=2)
    ruleset["formulas"] |= {
        "score": own.whole(),
        "scaled(by)": f"round(by * 2) + {own.having(decimals='by').whole()}",
        "long": " + ".join(own.whole() for _ in range(6)),
    }
    steps = _Steps(random)
    outside = Formulas(random, named=("score", "scaled({})", "long"), groups=1 + seed % 2)
    inside = outside.having(characters="actor").having(characters="target")
    ruleset["procedures"] = {
        "echo": steps.routine("echo", inside),
        "helper": steps.routine("helper", inside),
    }
    ruleset["actions"] = {
        "strike": steps.routine("strike", inside)
        | {"tallies": {"strikes": 1, "total": "x", "big": "x > 2"}},
        "rest": {"targets": "nobody", "costs": {"effort": 1}, "steps": [{"add": {"actor.hp": 1}}]},
    }
    ruleset["powers"] = {
        "parry": {
            "listed_under": "gifts",
            "before": "strike_first",
            "as": "target",
            "costs": {"vigor": 1, "strain": 1},
            "use_when": inside.test(),
            "gives": {"guarded": {"lasts": {"turns": 2}, "adds": {"might": "morale"}}},
        },
        "spot": {
            "held_when": "might > 1",
            "after": "start_of_turn",
            "targets": "enemy",
            "when": "target.spotted == 0",
            "use_when": "target.hurt < round",
            "uses": {"per_fight": 2},
            "steps": [{"give": "spotted", "to": "target", "amount": "round"}],
        },
        "flinch": {
            "held_when": "might > 1",
            "as_soon_as": "hurt > 1 or vigor < 2",
            "steps": [_noted("holder.vigor"), {"give": "wary", "to": "holder"}],
        },
        "rally": {
            "held_when": "might > 1",
            "targets": "ally",
            "costs": {"morale": "min(2, target.list_position)"},
            "use_when": "target.hurt > 0",
            "steps": [{"subtract": {"target.hurt": 1}}, {"put_off": "actor"}],
        },
    }
    ruleset["fight"] = steps.fight(outside)
    rule["state"] = {"grit": {"resets": "own_turn"}}
    rule["changes"] = [
        {"after": "strike", "steps": [{"add": {"target.grit": 1}}, _noted("target.grit")]},
        {"after": "strike", "steps": [_noted("x")]},
        {"before": "strike_first", "when": inside.test(), "steps": [{"add": {"x": 1}}]},
        {"before_roll": "a", "when": "round > 1", "steps": [{"add": {"dice": 1}}]},
        {"after_roll": "a", "when": "score < 2", "steps": [{"redo": "this_roll"}]},
        {
            "after": "is_hurt",
            "steps": [_noted("amount + actor.breath + place_of(actor.last_hurt_by)")],
        },
        {"after": "goes_out", "steps": [{"add": {"actor.breath": 1}}, _noted("actor.might")]},
        {"after": "is_healed", "steps": [_noted("amount + (if actor.in_own_turn then 1 else 0)")]},
        {
            "after": "strike",
            "when": "target.sore_by(actor)",
            "steps": [_noted("1"), {"lift": "sore", "from": "everyone", "by": "actor"}],
        },
        {"after": "gets_up", "steps": [_noted("actor.hurt")]},
        {"after": "end_of_turn", "steps": [_noted("place_of(actor.last_target) + actor.met")]},
        {
            "after": "whose_turn",
            "when": "round == 2 and actor.last_action != rest and actor.can_take(rest)",
            "steps": [{"set": {"next_up": "with_lowest(it.luck for it in everyone)"}}],
        },
        {"replace_roll": "a", "when": "round == 3", "with": "dice + 1"},
    ]
    if seed == 5:  # So that some fight surely meets a fault.
        rule["changes"].append({"after": "end_of_turn", "steps": [{"refuse": "No."}]})
    encounter = {
        "ruleset": "rules.yaml",
        "house_rules": ["hooks.yaml"],
        "sides": yaml.safe_load(SIDES),
    }
    if seed % 4 == 1:  # A duel has a module of its own.
        encounter["sides"] = {
            "red": [{"name": "Bo", "might": 3}],
            "blue": [{"name": "Cy", "rival": "Bo"}],
        }
    if seed % 3:
        encounter["tactics"] = {"Bo": {"target": "first(foe in actor.enemies where not foe.out)"}}
    for name, content in (("rules", ruleset), ("hooks", rule), ("fight", encounter)):
        (folder / f"{name}.yaml").write_text(json.dumps(content, indent=1), encoding="utf-8")
    values = {"windy": seed % 3 == 0} | ({"hard": True} if seed % 2 else {})
    return tablelaw.Encounter(folder / "fight.yaml", values=values)


def _noted(value):
    return {"set": {"ledger": f"wrapped(3 * ledger + {value})"}}


class _Steps:
    def __init__(self, random):
        self._random, self._numbers = random, count()

    def routine(self, name, at_hand):
        declared = {
            "options": {"hard": False},
            "values": {"left": 0, "start": {"type": "number", "default": at_hand.whole()}},
            "results": {"x": 0},
        }
        at_hand = replace(
            at_hand, wholes=("x", "start", "(if hard then 1 else 0)"), rolls=("a", "b")
        )
        first = {"step": f"{name}_first", "when": f"left == 0 or {at_hand.test()}"}
        first["steps"] = [self._roll(it, at_hand) for it in "ab"] + self._block(at_hand, 1, name)
        steps = [first, {"set": {"x": f"wrapped({at_hand.whole()})"}}]
        if name == "echo":
            again = self._do("echo") | {"with": {"left": "left - 1"}, "as": "inner"}
            steps.append({"if": "left > 0", "then": [again, {"add": {"x": "inner_x"}}]})
        if name == "strike":
            steps.append({"add": {"target.hurt": "min(3, abs(x))"}})
        steps.append({"if": at_hand.test(), "then": [{"redo": f"{name}_first"}]})
        return declared | {
            "steps": steps + self._block(at_hand, 2, name) + [_noted("rolled(a) + rolled(b)")]
        }

    def fight(self, at_hand):
        own = at_hand.having(characters="actor")
        act = {"act": "actor", "action": f"if {own.test()} and round > 1 then rest else strike"}
        order = self._random.choice(("highest_first", "lowest_first"))
        loop = {
            "for_each": "actor",
            "in": "everyone",
            "where": "not actor.out",
            order: own.decimal(),
        }
        turn = [
            {"add": {"round": 1}},
            loop
            | {
                "steps": [
                    act | {"target": "with_lowest(it.hp for it in actor.enemies where not it.out)"}
                ]
            },
            {"if": at_hand.test(), "then": ["settle"]},
            {
                "if": "all(it.out for it in side(1))",
                "then": [{"end": "victory", "winner": "side(2)"}],
            },
            {"if": "round >= 3", "then": [{"end": "stalemate"}]},
        ]
        clock, health = {"unit": "round", "now": "round"}, {"left": "hp - hurt", "full": "hp"}
        setup = [{"roll": "c", "sides": 100}, _noted(f"rolled(c) + {at_hand.whole()}")]
        return {"clock": clock, "health": health, "setup": setup, "turn": turn}

    def _block(self, at_hand, depth, routine):
        steps = []
        for _ in range(self._random.randint(1, 2 + depth)):
            name, kind = (
                f"v{next(self._numbers)}",
                self._random.choice(("whole", "decimal", None, None, None, None)),
            )
            if kind:
                steps += [{"let": {name: getattr(at_hand, kind)()}}, _noted(f"round(12 * {name})")]
                at_hand = at_hand.having(**{f"{kind}s": name})
            else:
                steps += self._random.choice(self._ways(at_hand, depth, routine, name))()
        return steps

    def _ways(self, at_hand, depth, routine, name):
        pick, who, small = (
            self._random.choice,
            at_hand.who(),
            lambda: f"min(4, max(-1, {at_hand.whole()}))",
        )
        at_once = {"at_once": pick((True, False, False))}

        condition = pick(("slow", "keen", "bound", "sore"))

        def seldom(step):
            return [{"if": f"ledger > {pick((5000, 9000))}", "then": [step]}]

        def inner(hand=at_hand):
            return self._block(hand, depth - 1, routine)

        ways = [
            lambda: [{"add": {f"{who}.({at_hand.word()})": small()}} | at_once],
            lambda: [{"set": {f"{who}.{pick(('hurt', 'worst', 'latest'))}": small()}} | at_once],
            lambda: [
                {"set": {f"{who}.dazed": at_hand.test(), f"{who}.mood": at_hand.word()}} | at_once
            ],
            lambda: [
                {"set": {f"{who}.grudge": at_hand.maybe_nobody()}},
                {"add": {"pot": small()}} | at_once,
            ],
            lambda: [self._roll(pick("ab"), at_hand), _noted(at_hand.whole())],
            lambda: [{"choose": name, "default": at_hand.whole(), "min": 0}, _noted(name)],
            lambda: [{"tally": {"marks": at_hand.whole()}, "for": at_hand.maybe_nobody()}],
            lambda: [{"give": condition, "to": who} | pick(LASTS) | at_once],
            lambda: [
                {"give": ["keen", "bound"], "to": who},
                {"lift": condition, "from": who} | at_once,
            ],
            lambda: [
                {pick(("add", "add", "subtract", "set")): {f"{who}.met": at_hand.who()}} | at_once,
                {"subtract": {f"{who}.side.morale": small()}},
                _noted(f"sum(remainder(it.might, 3) for it in {who}.met)"),
            ],
            lambda: [{"say": "{actor} has {x}."}, "settle"],
            lambda: seldom(
                pick(("stop", "stop", {"end": "draw"}, {"leave": who}, *[{"refuse": "No."}] * 2))
            ),
        ]
        if depth:
            order = pick(({}, {"highest_first": f"{name}.hp"}, {"lowest_first": f"{name}.luck"}))
            each = at_hand.having(characters=name)
            loop = {"for_each": name, "in": at_hand.group(), **order}
            ways += [
                lambda: [{"if": at_hand.test(), "then": inner(), "else": inner()}],
                lambda: [
                    loop
                    | {
                        "where": each.test(),
                        "steps": [*inner(each), _noted(f"{name}.list_position")],
                    }
                ],
                lambda: [
                    {
                        "repeat": inner(),
                        "times": f"min(2, {at_hand.whole()})",
                        "until": at_hand.test(),
                    }
                ],
            ]
        if depth == 2 and (
            called := {"strike": pick(("helper", "echo")), "helper": "echo"}.get(routine)
        ):
            given = {"with": {"left": pick("012"), "start": at_hand.whole()}, "as": name}
            ways += [lambda: [self._do(called) | given, _noted(f"{name}_x")]] * 5
        return ways

    def _do(self, called):
        extras = {
            "skip": f"{called}_first",
            "same_roll": self._random.choice(("a", ["a", "b"])),
            "at_once": self._random.choice(("harm", "dazed")),
            "same_options": True,
            "actor": "target",
        }
        return {"do": called} | {
            key: it for key, it in extras.items() if self._random.random() < 0.35
        }

    def _roll(self, name, at_hand):
        pick = self._random.choice

        def handful():
            dice = {"dice": pick((f"min(30, {at_hand.whole()})", "2", "3 + round * 6"))}
            sides = {"sides": pick(("2", "8", "20", "100", f"min(40, 1 + abs({at_hand.whole()}))"))}
            inputs = {"with": {"low": at_hand.whole(), "scale": f"{at_hand.who()}.luck"}}
            return dice | pick(
                (
                    sides,
                    {"die": pick(("plain", "wild", "marked"))},
                    {"die": "tuned"} | sides | inputs,
                )
            )

        keep = pick(({}, {}, {}, {"keep_highest": at_hand.whole()}, {"keep_lowest": 2}))
        is_mixed = name == "b" and self._random.random() < 0.3
        return {"roll": name} | ({"pool": [handful(), handful()]} if is_mixed else handful()) | keep
