// When the compiled rules ask: the reply from a kept answer, or else the question for the players.
// The order of the slots is that of wasm/compiler/questions.py.

const LEAVE_IT = 0;
const NOT_YET_JUDGED = -2;

const nameInSlot = (index) =>
  machine.slot(index, SMALL) < 0 ? "" : machine.slotText(index, CHARACTER);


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
    .filter((it) => {
      const test = it.name === usualAction ? it.possible : it.offered;
      return test === null || machine.value(test, SMALL, actor);
    })
    .map((action) => ({
      action,
      targets: targetsOf(action, everyone[actor], everyone, usualTarget),
    }))
    .filter(({ action, targets }) => action.targets === "nobody" || targets.length);
  if (isForegone(offers, usualAction, usualTarget)) return LEAVE_IT;
  const given = played.answerTo(() => ({
    kind: "action",
    who: calledFor(offers.map((it) => it.action), everyone[actor]),
    offers,
    usualAction,
  }));
  if (!given?.action) return LEAVE_IT;
  machine.memory.clear(AT.options, AT.directory);
  const { options } = RULES.actions.find((it) => it.name === given.action);
  machine.memory.writeFields(AT.options, options, texts(given.options));
  const reply = [WORDS.get(given.action), addressOf(given.target ?? -1), AT.options];
  return machine.reply(...reply.map((number) => [SMALL, held(number)]));
}

const calledFor = (actions, { name, side }) =>
  actions.every((it) => it.wholeSides) ? machine.memory.sides[side] : name;

// The usual target comes first, and those who are out last.
function targetsOf(action, actor, everyone, usualTarget) {
  const fits = (it) => machine.value(action.canTarget, SMALL, actor.index, it.index);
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
