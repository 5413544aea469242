// When the compiled rules ask: the reply from a kept answer, or else the question for the players.
// The order of the slots is that of wasm/compiler/questions.py.

const LEAVE_IT = 0;
const NOT_YET_JUDGED = -2;
const SLOTS_OF_A_HANDFUL = 5;

const nameInSlot = (index) =>
  machine.slot(index, SMALL) < 0 ? "" : machine.slotText(index, CHARACTER);
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

class Roll {
  #shown = [];

  constructor(step, played) {
    Object.assign(this, { step, played, who: nameInSlot(0), keep: machine.slot(1, WHOLE) });
    this.handfuls = step.dice.map((die, index) => {
      const at = (slot, type) => machine.slot(2 + index * SLOTS_OF_A_HANDFUL + slot, type);
      const [count, sides, lowest, highest] = [0, 1, 2, 3].map((slot) => at(slot, WHOLE));
      return { ...die, count, sides, lowest, highest, explodes: at(4, SMALL) };
    });
    this.thrown = this.handfuls.filter((it) => it.count);
  }

  reply() {
    this.given = this.thrown.length
      ? this.played.answerTo(() => this.#question(this.thrown[0]))
      : null;
    this.dice = this.given ? this.given.seed && diceFrom(this.given.seed) : this.played.ownDice;
    if (this.given?.score === undefined) return LEAVE_IT;
    const field = {
      name: "score",
      label: "The score",
      kind: "whole",
      required: true,
      ...this.#range(),
    };
    const [problem] = problemsIn([field], { score: this.given.score }).values();
    if (problem) throw new WrongAnswer(problem);
    return machine.reply([WHOLE, fractionIn(this.given.score)], [SMALL, held(1)]);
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

  #question(handful) {
    const called = (it) => (it.faces.length ? ` ${it.name}` : `d${it.sides}`);
    const count = total(this.thrown.map((it) => it.count));
    const keeping = `, keeping the ${this.step.keepsLowest ? "lowest" : "highest"} ${this.keep},`;
    const isCoin = count === 1 && handful.sides === 2 && !handful.faces.length;
    const which =
      this.thrown.length > 1
        ? `the next ${called(handful).trim()} die`
        : count > 1
          ? "each die"
          : "the die";
    const again = handful.isPlain ? "" : " If it is to be rolled again, tap that next.";
    return {
      kind: "roll",
      who: this.who,
      name: this.step.name,
      isCoin,
      pool:
        this.thrown.map((it) => it.count + called(it)).join(" and ") +
        (this.keep < count ? keeping : ""),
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

// The rules ask again after each answer that is only tried, and say whether it is allowed.
class Choice {
  isTrying = false;
  #tried = 0;
  #given;

  constructor(step, played) {
    const { answer, ends } = step;
    Object.assign(this, { step, played, usual: machine.slotText(1, answer), who: nameInSlot(2) });
    this.range = ends.map((end, index) => `${end} ${machine.slot(3 + index, WHOLE)}.`).join(" ");
    this.text = machine.filledIn(step.text, 3 + ends.length);
    const named = { side: machine.memory.sides, character: machine.memory.names };
    this.offers = (named[answer.kind] ?? answer.choices)?.map((value) => ({
      value,
      isOffered: true,
    }));
  }

  reply() {
    if (this.#given) throw new WrongAnswer(`That is not allowed just now. ${this.range}`);
    if (this.isTrying) this.#hearVerdict();
    const isWaiting = this.played.triesAnswers && !this.played.hasAnswersLeft;
    const next = isWaiting ? this.offers?.[this.#tried] : undefined;
    this.isTrying = next !== undefined;
    if (this.isTrying) return this.#replyOf(next.value);
    this.#given = this.played.answerTo(() => this.#question());
    if (!this.#given || this.#given.choice === this.usual) return LEAVE_IT;
    const problem = problemWith(this.step.answer, this.#given.choice);
    if (problem) throw new WrongAnswer(`The answer ${problem}.`);
    return this.#replyOf(this.#given.choice);
  }

  #hearVerdict() {
    const { ends, text, hint, isSometimesOffered } = this.step;
    const offer = this.offers[this.#tried++];
    const slot = 3 + ends.length + text.filter((it) => it.kind).length;
    if (!machine.slot(0, SMALL)) {
      offer.isOffered = offer.value === this.usual;
    } else {
      offer.isOffered = !isSometimesOffered || machine.slot(slot, SMALL);
      offer.hint = machine.filledIn(hint, slot + isSometimesOffered);
    }
  }

  #replyOf(text) {
    const { answer } = this.step;
    return machine.reply(
      [answer, machine.memory.valueCalled(text, answer)],
      [SMALL, held(this.isTrying)],
    );
  }

  #question() {
    const { who, text, usual, range, offers } = this;
    const offered = offers?.filter((it) => it.isOffered);
    if (offered && (!offered.length || !offers.some((it) => it.value === usual)))
      offered.push({ value: usual });
    const label = (value) => (this.step.answer.choices ? capitalised(spoken(value)) : value);
    const answers = offered?.map((it) => ({ ...it, label: label(it.value) }));
    return { kind: "choice", who, text, usual, range, answers };
  }
}

function replyAboutAction(played) {
  const [actor, usualTarget] = [0, 2].map((slot) => characterAt(machine.slot(slot, SMALL)));
  const usualAction = machine.slotText(1, SMALL);
  const everyone = machine.memory.names.map((name, index) => ({
    name,
    index,
    side: machine.value(RULES.side, SMALL, index),
    isOut: machine.value(RULES.out, SMALL, index),
  }));
  const offers = RULES.actions
    .filter(
      (it) =>
        it.name === usualAction || it.offered === null || machine.value(it.offered, SMALL, actor),
    )
    .map((action) => ({
      action,
      targets: targetsOf(action, everyone[actor], everyone, usualTarget),
    }))
    .filter(({ action, targets }) => action.targets === "nobody" || targets.length);
  if (isForegone(offers, usualAction, usualTarget)) return LEAVE_IT;
  const given = played.answerTo(() => ({
    kind: "action",
    who: everyone[actor].name,
    offers,
    usualAction,
  }));
  if (!given) return LEAVE_IT;
  machine.memory.clear(AT.options, AT.directory);
  const { options } = RULES.actions.find((it) => it.name === given.action);
  machine.memory.writeFields(AT.options, options, texts(given.options));
  const reply = [WORDS.get(given.action), addressOf(given.target ?? -1), AT.options];
  return machine.reply(...reply.map((number) => [SMALL, held(number)]));
}

// The usual target comes first, and those who are out last.
function targetsOf(action, actor, everyone, usualTarget) {
  if (action.targets === "nobody") return [];
  const fits = (it) =>
    action.targets === "anyone" || (it.side === actor.side) === (action.targets === "ally");
  const rank = (it) => (it.index === usualTarget ? 0 : it === actor ? 2 : 1 + 2 * it.isOut);
  const ranked = everyone.filter(fits).sort((one, other) => rank(one) - rank(other));
  return ranked.filter(
    (it) => !action.wholeSides || it === ranked.find(({ side }) => side === it.side),
  );
}

// Nobody is asked to choose when there is only one thing to do.
function isForegone([offer, ...others], usualAction, usualTarget) {
  if (!offer) return true;
  if (others.length || offer.action.name !== usualAction || offer.action.options.length)
    return false;
  return offer.targets.every((it) => it.index === usualTarget || it.isOut);
}
