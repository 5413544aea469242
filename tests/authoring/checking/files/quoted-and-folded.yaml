format: 1
house_rule: quoted-and-folded
for: game
changes:
  - after: hurt
    steps:
      - let:
          double: "harm + bonsu"  # error at 'bonsu': Did you mean 'bonus'?
          single: 'harm + bonsu'  # error at 'bonsu': Did you mean 'bonus'?
          escaped: "harm\t+\x20bonsu"  # error at 'bonsu': Did you mean 'bonus'?
          typographic: harm × 2 − bonsu  # error at 'bonsu': Did you mean 'bonus'?
          folded: >  # error below at 'bonsu': Did you mean 'bonus'?
            harm + bonsu
            + 1
          plain: harm
            + 1
            + bonsu  # error at 'bonsu': Did you mean 'bonus'?
          broken: "harm
            + bonsu"  # error at 'bonsu': Did you mean 'bonus'?
          literal: |  # error below at '^': powers
            harm ^ 2
      - say: "{actor} hits {targt} hard."  # error at 'targt': Did you mean 'target'?
      - say: 'It''s {harm + bonsu}.'  # error at 'bonsu': Did you mean 'bonus'?
      - say: "{actor} hits {target"  # error at '{target': has no partner
