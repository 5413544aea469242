"""What an encounter's first side was given, in a form that is easy to compare."""

D20 = ("hp", "armor_class", "initiative_bonus", "attack_bonus")
DAMAGE = ("damage_dice", "damage_sides", "damage_bonus")


class Taken:
    def __init__(self, rules):
        self.sheets = {it.name: it for it in rules.sheets if it.side == rules.sheets[0].side}
        self.warnings = [it.message for it in rules.warnings]

    @property
    def given(self):
        return {
            name: {field: it for field, it in sheet.values.items() if field not in sheet.defaults}
            for name, sheet in self.sheets.items()
        }

    def playing(self, *fields):
        return {name: tuple(it.values[each] for each in fields) for name, it in self.sheets.items()}
