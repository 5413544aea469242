format: 1
ruleset: tavern
summary: Dice games, played until someone has lost their purse.

sheet:
  skill: 8
  tricks: {list_of: [palming, bluffing]}
state:
  purse: 6
fight_state:
  round: 0

tables:
  stakes:
    rows:
      0: {coins: 0, shouts: no}
      4: {coins: 1, shouts: no}
      8: {coins: 3, shouts: yes}

formulas:
  out: purse <= 0
  raises(total, needed): max(0, round_down((total - needed) / 4))

dice:
  ace: {explode: face == sides}
  fate: {faces: [-1, -1, 0, 0, 1, 1]}
  omen: {faces: [blank, coin, [coin, coin], [coin, skull]]}
  sharp:
    sides: 6
    inputs: {needed: 5}
    reroll_once: face == 1
    score: if face >= needed then 1 else 0

actions:
  wager:
    results: {won: 0, raised: 0}
    tallies: {wagers: 1}
    steps:
      - roll: throw
        pool:
          - {die: ace, sides: actor.skill}
          - {die: ace, sides: 6}
        keep_highest: 1
      - set:
          won: stakes(rolled(throw)).coins
          raised: min(3, raises(rolled(throw), 4))
      - add: {target.purse: -won}
      - say: "{actor} wins {won} from {target}."
  match:
    results: {largest_set: 0, second: 0}
    steps:
      - {roll: cup, dice: 3, sides: 4}
      - set:
          largest_set: highest(showing(cup, n) for n in 1 to 4)
          second: highest_die(cup, 2)
  divine:
    targets: nobody
    offered_when: actor.purse > 1
    results: {luck: 0, coins: 0, sharps: 0}
    steps:
      - {roll: fortune, dice: 4, die: fate}
      - {roll: omens, dice: 2, die: omen}
      - roll: palm
        dice: 2
        die: sharp
        with:
          needed: if has(actor.tricks, palming) then 3 else 5
      - {choose: offering, min: 0, max: actor.purse, default: 1, hint: "{offering} more luck"}
      - set:
          luck: rolled(fortune) + offering
          coins: showing(omens, coin)
          sharps: rolled(palm)

fight:
  sides: 2
  clock: {unit: round, now: round}
  health: {left: "max(0, purse)", full: 6}
  fates:
    penniless: out
  turn:
    - add: {round: 1}
    - for_each: actor
      in: everyone
      steps:
        - {act: actor, target: first(foe in actor.enemies)}
        - if: all(foe.out for foe in actor.enemies)
          then: [{end: victory, winner: actor.side}]
