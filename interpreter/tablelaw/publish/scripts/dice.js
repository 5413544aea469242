// Rolls: the phone's own dice, the faces that were tapped in, and a score that was typed.

const SLOTS_OF_A_HANDFUL = 6;
// Listing every score of a pool must not hold up a tap.
const MOST_SUMS = 1e6;

const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0] || 1;

// The same seed throws the same dice at every replay. This is the generator SplitMix32.
function diceFrom(seed) {
  return (sides) => {
    seed = (seed + 0x9e3779b9) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return Math.floor((((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32) * sides);
  };
}

class Roll {
  #shown = [];

  constructor(step, played) {
    Object.assign(this, { step, played, who: nameInSlot(0), keep: machine.slot(1, WHOLE) });
    this.handfuls = step.dice.map((die, index) => {
      const at = (slot, type) => machine.slot(2 + index * SLOTS_OF_A_HANDFUL + slot, type);
      const [count, sides, lowest, highest] = [0, 1, 2, 3].map((slot) => at(slot, WHOLE));
      const [explodes, table] = [4, 5].map((slot) => at(slot, SMALL));
      return { ...die, count, sides, lowest, highest, explodes, table };
    });
    this.thrown = this.handfuls.filter((it) => it.count);
  }

  reply() {
    this.given = this.thrown.length
      ? this.played.answerTo(() => this.#question(this.thrown[0]))
      : null;
    this.dice = this.given ? this.given.seed && diceFrom(this.given.seed) : this.played.ownDice;
    if (this.given?.score === undefined) return LEAVE_IT;
    const problem = problemWith({ ...WHOLE, required: true, ...this.#range() }, this.given.score);
    if (problem) throw new WrongAnswer(`The score ${problem}.`);
    const score = fractionIn(this.given.score);
    if (this.#everyScore()?.has(Number(score[0])) === false) {
      throw new WrongAnswer(`These dice cannot score ${score[0]}.`);
    }
    return machine.reply([WHOLE, score], [SMALL, held(1)]);
  }

  nextSide(sides, ofHandful) {
    const handful = this.handfuls[ofHandful];
    const tapped = this.given?.faces[this.#shown.length];
    if (tapped === undefined && !this.dice) {
      // This waits, unless the rest of the fight was left to the phone in the middle of the roll.
      this.played.answerTo(() => this.#question(handful));
      this.dice = this.played.ownDice;
    }
    const side = tapped ?? this.dice(sides);
    this.#shown.push(handful.faces[side] ?? side + 1);
    return side;
  }

  get faces() {
    return this.#shown.join(", ");
  }

  #range() {
    const each = (end) =>
      this.thrown.flatMap((it) => Array(it.count).fill(it[end])).sort((a, b) => a - b);
    const explodes = this.thrown.some((it) => it.explodes);
    const least = total(each("lowest").slice(0, this.keep));
    const most = total(each("highest").reverse().slice(0, this.keep));
    return {
      least: explodes && each("lowest")[0] < 0 ? null : least,
      most: explodes ? null : most,
    };
  }

  // Null for mixed, exploding or very many dice, which are held only to their range.
  #everyScore() {
    const [handful, ...others] = this.thrown;
    const work = this.keep ** 2 * (handful.highest - handful.lowest) * handful.sides;
    if (others.length || handful.explodes || work > MOST_SUMS) return null;
    const scores = scoresOf(handful);
    let sums = new Set([0]);
    for (let die = 0; die < this.keep; die++) {
      sums = new Set([...sums].flatMap((sum) => scores.map((score) => sum + score)));
    }
    return sums;
  }

  #question(handful) {
    const count = total(this.thrown.map((it) => it.count));
    const keeping = `, keeping the ${this.step.keepsLowest ? "lowest" : "highest"} ${this.keep},`;
    const isCoin = count === 1 && handful.sides === 2 && !handful.faces.length;
    const ofOneKind = count > 1 ? "each die" : "the die";
    const which = this.thrown.length > 1 ? `the next ${dieCalled(handful)}` : ofOneKind;
    const again = handful.isPlain ? "" : " If it is to be rolled again, tap that next.";
    return {
      kind: "roll",
      who: this.who,
      name: this.step.name,
      isCoin,
      pool: this.thrown.map(handfulCalled).join(" and ") + (this.keep < count ? keeping : ""),
      faces: this.given?.faces ?? [],
      shown: this.#shown,
      takesAScore: !this.step.readsFaces && count > 1,
      die: {
        isListed: handful.faces.length > 0,
        labels: Array.from(
          { length: handful.sides },
          (_, side) => handful.faces[side] ?? String(side + 1),
        ),
        prompt: isCoin ? "Heads is 1 and tails is 2." : `Tap what ${which} shows.${again}`,
      },
    };
  }
}

const dieCalled = ({ faces, name, sides }) => (faces.length ? `${name} die` : `d${sides}`);

function handfulCalled({ count, faces, name, sides }) {
  return faces.length ? `${count} ${name} ${count > 1 ? "dice" : "die"}` : `${count}d${sides}`;
}

// What the sides of a die can score, from its table in the module.
function scoresOf({ table, sides }) {
  const { rowBytes, rows, isRerolled, score } = AT.dieTable;
  const read = (address, type) => machine.memory.read(address, type);
  const rowAt = (side) => table + rows + side * read(table + rowBytes, SMALL);
  const standing = Array.from({ length: sides }, (_, side) => rowAt(side)).filter(
    (row) => !machine.memory.byteAt(row + isRerolled),
  );
  return [...new Set(standing.map((row) => read(row + score, WHOLE)))];
}
