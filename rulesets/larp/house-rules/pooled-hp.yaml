format: 1
house_rule: pooled-hp
for: larp
written_for: 1.1.0
added_in: {1.1.0: [hp_is_pooled]}
summary: A side is one body with summed hp, and falls together when its damage exceeds that.

sheet:
  hp: {about: Goes into the pool of the character's side.}

formulas:
  full_hp:
    title: Full HP
    in_words: The HP of everyone on the side, added up.
    formula: sum(ally.hp for ally in self.side)
  hp_left:
    in_words: The side's full HP, less all the damage that the side has taken.
    formula: full_hp - sum(ally.damage_taken for ally in self.side)
  hp_is_pooled:
    hidden: yes
    formula: yes

changes:
  - after: take_damage
    when: hp_is_pooled and share > 0
    steps:
      - if: target.out
        then:
          - say: "The pool of {target.side} is spent, and all of them are out."
        else:
          - say: "The pool of {target.side} has {target.hp_left} of {target.full_hp} hp left."

examples:
  - name: Six damage is all of a pool of 1 + 5, and both still stand
    sides:
      vampires: [{name: Otto, hp: 9, potence: 5}]
      hunters: [{name: Ines, hp: 1}, {name: Joss, hp: 5}]
    expect: {share: 3, victory: no}
    expect_state:
      Ines: {damage_taken: 3, out: no}

  - name: Eight damage fells both, though Joss took only 4 of 5
    sides:
      vampires: [{name: Otto, hp: 9, potence: 7}]
      hunters: [{name: Ines, hp: 1}, {name: Joss, hp: 5}]
    expect: {share: 4, victory: yes}
    expect_state:
      Joss: {damage_taken: 4, out: yes}
