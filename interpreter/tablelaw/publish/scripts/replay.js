// A fight is kept as its answers, and played again from the start after each tap. So stepping back
// is just dropping an answer.

const MOST_LINES = 50000;
const UNEXPLAINED = "A number or a roll grew too large for a phone. Tell the GM.";

// Thrown out through the compiled rules, to leave them where they stand.
class Waiting extends Error {
  constructor(question) {
    super();
    this.question = question;
  }
}
class WrongAnswer extends Error {}

// A hint that cannot be worked out must not stop the fight, so then it goes without.
function replay(fight) {
  const played = new Replay(fight, true);
  return played.brokeWhileTrying ? new Replay(fight, false) : played;
}

class Replay {
  log = [];
  alreadySeen = 0;
  warnings = [];
  fighters = [];
  #said = [];
  #credits = [{}];
  #answersUsed = 0;
  #turns = 0;
  #heading;
  #rolls = [];
  #choice = null;

  constructor(fight, triesAnswers) {
    Object.assign(this, { fight, triesAnswers, ownDice: diceFrom(fight.seed) });
    try {
      machine.start(fight, this);
      this.atStart = fight.characters.map((_, who) => stateOf(who));
      const isOut = (_, who) => machine.value(RULES.out, SMALL, who);
      this.outAtTheStart = fight.characters.filter(isOut).map((it) => it.name);
      this.#check();
      this.#play();
    } catch (stopped) {
      this.#note(stopped);
    }
    try {
      if (this.atStart) this.fighters = this.#everyone();
    } catch (stopped) {
      this.#note(stopped);
    }
  }

  // A blow that has landed counts, even if the rules were holding it back until the turn's end.
  brokenOff() {
    machine.exports.settle();
    return this.#everyone();
  }

  // The next answer. Once the rest is left to the phone, there is only null.
  answerTo(question) {
    if (this.isUnattended) return null;
    if (this.#answersUsed === this.fight.answers.length) throw new Waiting(question());
    const given = this.fight.answers[this.#answersUsed++];
    this.alreadySeen = this.log.length + this.#said.length;
    if (!given.rest) return given;
    Object.assign(this, { isUnattended: true, ownDice: diceFrom(given.rest) });
    return null;
  }

  // What the dice showed, if the last tap left a roll to the phone.
  get rolledForThem() {
    const last = this.fight.answers.at(-1);
    return last?.seed && this.#rolls.findLast((it) => it.given === last)?.faces;
  }

  get hasAnswersLeft() {
    return this.isUnattended || this.#answersUsed < this.fight.answers.length;
  }

  #check() {
    for (const check of RULES.checks) {
      for (const who of this.fight.characters.keys()) {
        if (!machine.value(check.when, SMALL, who)) continue;
        const message = inWords(check, who);
        if (check.refuses) throw new Fault(message);
        if (!this.warnings.includes(message)) this.warnings.push(message);
      }
    }
  }

  // The start, and a turn that asks nothing, wait to be read. Or a fight could pass all at once.
  #play() {
    while (!machine.ending) {
      const [answersBefore, linesBefore] = [this.#answersUsed, this.log.length];
      try {
        machine.exports.advance();
      } finally {
        this.#writeDown();
      }
      const isStart = this.#turns === 1;
      const isUnread =
        this.log.length > linesBefore && (isStart || this.#answersUsed === answersBefore);
      if (isUnread && !machine.ending) {
        this.answerTo(() => ({
          kind: "turn",
          label: `${isStart ? "First" : "Next"} ${RULES.unit}`,
        }));
      }
    }
    const ending =
      machine.ending === "victory" ? `Victory for ${machine.winner}` : `A ${machine.ending}`;
    this.verdict = `${ending}, at ${RULES.unit} ${machine.value(RULES.now, WHOLE)}.`;
  }

  #writeDown() {
    const isStart = this.#turns++ === 0;
    if (!this.#said.length) return;
    const heading = isStart
      ? "Start"
      : `${capitalised(RULES.unit)} ${machine.value(RULES.now, WHOLE)}`;
    if (heading !== this.#heading) this.log.push({ text: heading, isHeading: true });
    this.#heading = heading;
    this.log.push(...this.#said.splice(0));
  }

  #note(stopped) {
    if (stopped instanceof Waiting) this.question = stopped.question;
    else if (stopped instanceof WrongAnswer) this.refusal = stopped.message;
    else if (stopped instanceof Fault) this.fault ??= stopped.message;
    else if (stopped instanceof WebAssembly.RuntimeError) this.fault ??= UNEXPLAINED;
    else throw stopped;
    this.brokeWhileTrying = this.triesAnswers && this.fault && this.#choice?.isTrying;
  }

  #everyone() {
    return this.fight.characters.map((_, who) => this.#fighter(who));
  }

  #fighter(who) {
    const holds = (formula) => Boolean(machine.value(formula, SMALL, who));
    const [left, full] = RULES.health?.map((it) => machine.value(it, WHOLE, who)) ?? [];
    const state = stateOf(who).map((values, index) => ({
      field: RULES.state[index],
      values,
      hasChanged: JSON.stringify(values) !== JSON.stringify(this.atStart[who][index]),
      isUsual: values[RULES.state[index].name] === RULES.state[index].usual,
    }));
    const { name, side } = this.fight.characters[who];
    const leftOf = (dose) => inWords(dose.find(({ when }) => holds(when)), who);
    return {
      name,
      side: [machine.value(RULES.side, SMALL, who), side].find((it) => it >= 0),
      health: RULES.health && { left, full },
      position: RULES.position === null ? null : machine.value(RULES.position, WHOLE, who),
      isOut: holds(RULES.out),
      fate: RULES.fates.find(([, test]) => holds(test))[0],
      state,
      effects: RULES.effects
        .filter((it) => holds(it.held))
        .map((it) => ({ ...it, remaining: it.timeLeft.map(leftOf).filter(Boolean).join("; ") })),
    };
  }

  // The compiled rules call the rest.

  say(number) {
    const step = RULES.steps[number];
    const text = machine.filledIn(step.text);
    if (step.kind === "refuse") throw new Fault(text);
    this.#said.push({ text, ...this.#credits.at(-1), ...step.credit });
    if (this.log.length + this.#said.length > MOST_LINES) {
      throw new Fault("The fight goes on far past any real one. Tell the GM.");
    }
  }

  ask(number) {
    const step = RULES.steps[number];
    if (step.kind === "action") return replyAboutAction(this);
    if (step.kind === "roll") {
      this.#rolls.push(new Roll(step, this));
      return this.#rolls.at(-1).reply();
    }
    if (machine.slot(0, SMALL) === NOT_YET_JUDGED) this.#choice = new Choice(step, this);
    return this.#choice.reply();
  }

  side(sides, handful) {
    return handful < 0 ? this.ownDice(sides) : this.#rolls.at(-1).nextSide(sides, handful);
  }

  // What a procedure says is credited as the step that called it is. An action starts afresh.
  calling(number) {
    const { kind, credit } = RULES.steps[number];
    this.#credits.push(kind === "action" ? {} : { ...this.#credits.at(-1), ...credit });
  }

  returned() {
    this.#credits.pop();
  }
}

function inWords({ text = [], values = [] } = {}, who) {
  const formulas = values.values();
  const filledIn = (part) => {
    machine.value(formulas.next().value, part, who);
    return machine.slotText(0, part);
  };
  return text.map((part) => (part.kind ? filledIn(part) : part)).join("");
}

const stateOf = (who) => RULES.state.map((field) => machine.memory.valuesAt(addressOf(who), field));
