format: 1
house_rule: paid-first-strike
for: larp
summary: Each round, a character with Celerity may spend 1 blood to put their side first.

settings:
  first_strike_cost: {default: 1, min: 0, about: Blood for going first in one round.}

state:
  blood: {min: 0}
  paid_in_round: {hidden: yes, resets: fight}

formulas:
  side_paid: {formula: any(ally.paid_in_round == round for ally in self.side), hidden: yes}

changes:
  - after: order_of_sides
    in_words: >-
      Anyone standing who has Celerity may spend {first_strike_cost} blood. If only one side pays,
      it leads this round.
    steps:
      - for_each: actor
        in: everyone
        where: actor.celerity > 0 and actor.blood >= first_strike_cost and not actor.out
        steps:
          - choose: first_strike
            ask: "Spend {first_strike_cost} blood to go first?"
            default: yes
          - if: first_strike
            then:
              - subtract: {actor.blood: first_strike_cost}
              - tally: {blood_spent: first_strike_cost}
              - set: {actor.paid_in_round: round}
              - say: "{actor} spends {first_strike_cost} blood to go first."
                for_players: "{actor} spends blood to go first."
      - if: attacker.side_paid != defender.side_paid
        then:
          - set:
              leading_side: if attacker.side_paid then attacker.side else defender.side

examples:
  - name: Paying beats surprise
    fight: yes
    scene: {seconds_to_react: 1}
    actor: {hp: 0}
    target: {hp: 0, celerity: 1, blood: 2}
    expect: {winner: targets, length: 1}
    expect_state:
      target: {blood: 1}

  - name: When the blood runs out, the usual order is back for round 2
    fight: yes
    scene: {seconds_to_react: 1}
    actor: {hp: 1}
    target: {hp: 1, celerity: 1, blood: 1}
    expect: {winner: actors, length: 2}

  - name: When both pay, the usual order holds
    fight: yes
    actor: {hp: 0, celerity: 1, blood: 1}
    target: {hp: 0, celerity: 2, blood: 1}
    expect: {winner: targets}
    expect_state:
      actor: {blood: 0}
      target: {blood: 0}

  - name: Blood is no use without Celerity, and a character may decline
    fight: yes
    actor: {hp: 0, blood: 1}
    target: {hp: 0, celerity: 1, blood: 1}
    choices: {first_strike: no}
    expect: {winner: targets}
    expect_state:
      actor: {blood: 1}
      target: {blood: 1}
