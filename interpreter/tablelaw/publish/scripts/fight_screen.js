// A fight: how everyone stands, what has happened, and under the thumbs what comes next.

const LINES_SHOWN = 1000;

function showFight() {
  const now = replay(kept.fight);
  const scrolled = document.querySelector(".board")?.scrollTop ?? 0;
  const log = box(
    "scrolls log",
    now.warnings.map((it) => paragraph("problem", it)),
    logLines(now),
  );
  const rolled = now.rolledForThem && paragraph("quiet", `The phone rolled ${now.rolledForThem}.`);
  show(now.question ? "fight" : "end", board(now), log, box("thumbs", rolled, whatComesNext(now), stepButtons(now)));
  document.querySelector(".board").scrollTop = scrolled;
  log.scrollTop = log.scrollHeight;
  document.querySelector("main h1")?.focus({ preventScroll: true });
}

// Its answers mean nothing to these rules, but what it has come to so far was kept with it.
function showFightOfOtherRules() {
  const { version, verdict, soFar = [] } = kept.fight;
  const where = `It was begun under version ${version} of the rules, and this is ${RULES.edition.version}.`;
  show(
    "other rules",
    box(
      "scrolls",
      title(verdict || "A fight is under way"),
      paragraph("quiet", where, " A tab that still has those rules can go on with it."),
      whatChanged(),
    ),
    box(
      "thumbs",
      button("Keep the damage", () => endFight(soFar), PRIMARY),
      box("row", button("Forget this fight", () => endFight(null), MINOR)),
    ),
  );
}

// Any other rules can keep the damage from this, so it is stored with each answer.
function noteHowItStands() {
  const now = replay(kept.fight);
  kept.fight.verdict = now.question ? "" : now.verdict;
  kept.fight.soFar = changesIn(now.question ? now.brokenOff() : now.fighters);
}

const changesIn = (fighters) =>
  fighters.flatMap((fighter, who) =>
    stateTakenOn(fighters, who)
      .filter(({ field, hasChanged }) => field.lasts && hasChanged)
      .map(({ field, values, isUsual }) => ({ name: fighter.name, field: field.name, isEntry: Boolean(field.catalogue), values, isUsual })),
  );

// Someone who changed sides goes back to their own, and to what it shares.
function stateTakenOn(fighters, who) {
  const { side } = kept.fight.characters[who];
  const mate = [fighters[who], ...fighters].find((it) => it.side === side);
  const ofTheSide = (index) => (mate ? { ...mate.state[index], hasChanged: true } : []);
  return fighters[who].state.flatMap((own, index) =>
    own.field.isShared && mate !== fighters[who] ? ofTheSide(index) : own,
  );
}

function board({ fighters }) {
  return box(
    "board",
    kept.fight.sides.map((name, side) =>
      box("", element("h2", {}, name), fighters.filter((it) => it.side === side).map(fighter)),
    ),
  );
}

function fighter({ name, health, position, isOut, fate, state, effects }) {
  const figure =
    isOut || fate !== "standing" ? spoken(fate) : health && `${health.left} / ${health.full}`;
  const changes = state
    .filter(({ field }) => field.isOnTheBoard)
    .filter(({ field, hasChanged, isUsual }) => !isUsual && (hasChanged || isCounted(field)))
    .map(({ field, values }) => stateInWords(field, values[field.name]));
  if (position !== null) changes.unshift(`At ${position} ${RULES.positionUnit}`.trim());
  const bar = box("");
  if (health)
    bar.style.width = `${Math.min(100, Math.max(0, (100 * health.left) / (health.full || 1)))}%`;
  return box(
    isOut ? "fighter out" : "fighter",
    paragraph("", element("b", {}, name), element("span", {}, figure)),
    health && box("bar", bar),
    element("small", {}, changes.join(", ")),
    effects.map((it) => effect(it, state)),
  );
}

function effect({ name, title, does, isCondition, remaining }, state) {
  const amount = state.find(({ field }) => isCondition && field.name === name && field.kind === "whole");
  const named = element(isCondition ? "strong" : "span", {}, amount ? `${title} ${amount.values[name]}` : title);
  const label = [named, remaining && `, ${remaining}`];
  return does ? element("details", {}, element("summary", {}, label), does) : box("", element("small", {}, label));
}

// Such as wounds brought to the fight. A weapon in hand is worth a mention only once it changes.
const isCounted = (field) => field.usual !== null && !field.catalogue;

function logLines({ log, alreadySeen }) {
  const first = Math.max(0, log.length - LINES_SHOWN);
  return log
    .slice(first)
    .map(({ text, condition, houseRule, isHeading }, index) => {
      const credit = [condition, houseRule && `house rule ${houseRule}`].filter(Boolean).join(", ");
      return element(
        isHeading ? "h2" : "p",
        { class: first + index >= alreadySeen && "new" },
        text,
        credit && element("i", {}, ` (${credit})`),
      );
    });
}

function whatComesNext(now) {
  if (now.fault) return [title("The rules cannot go on"), paragraph("problem", now.fault)];
  if (now.question) return QUESTIONS[now.question.kind](now.question);
  return [title(now.verdict), button("Keep the damage", () => endFight(changesIn(now.fighters)), PRIMARY)];
}

function stepButtons(now) {
  const isFresh = !kept.fight.answers.length;
  return box(
    "row wraps",
    button("Step back", isFresh ? () => endFight(null) : stepBack, MINOR),
    now.question && button("Play it out", () => answer({ rest: newSeed() }), MINOR),
    now.question && !isFresh && button("Stop", showStopping, MINOR),
    !now.question && button("Forget this fight", () => endFight(null), MINOR),
  );
}

function showStopping() {
  document.querySelector(".thumbs").replaceChildren(
    title("Stop the fight here?"),
    button("Keep the damage", () => endFight(changesIn(replay(kept.fight).brokenOff())), PRIMARY),
    box(
      "row",
      button("Forget this fight", () => endFight(null)),
      button("Fight on", showFight),
    ),
  );
}

// An answer that the rules do not allow is taken back, and the question stays as it is.
function answer(given, replacing = 0) {
  const before = kept.fight.answers;
  const answers = [...before.slice(0, before.length - replacing), given];
  const { refusal } = replay({ ...kept.fight, answers });
  if (refusal) return notify(refusal);
  kept.fight.answers = answers;
  noteHowItStands();
  goOn();
}

// Dice that were tapped in go back one at a time.
function stepBack() {
  const last = kept.fight.answers.at(-1);
  if (last.faces?.length > 1 && !last.seed) last.faces.pop();
  else kept.fight.answers.pop();
  noteHowItStands();
  goOn();
}

// A slip of the thumb can get here, so it can be undone until a sheet changes.
// With no `changes` it is forgotten, and its scene is still there to fight again.
function endFight(changes) {
  const { fight, characters } = kept;
  kept.beforeTheEnd = fight.answers.length ? structuredClone({ fight, characters }) : null;
  for (const { name, field, isEntry, values, isUsual } of changes ?? []) {
    const character = characterCalled(name);
    if (!character || !RULES.state.some((it) => it.name === field)) continue;
    for (const key of Object.keys(character.carried)) {
      if (key.split(".")[0] === field) delete character.carried[key];
    }
    const isAsOnTheSheet =
      field in texts(character.sheet) ? !isEntry && values[field] === character.sheet[field] : isUsual;
    if (!isAsOnTheSheet) Object.assign(character.carried, values);
    character.leftByRules = { ...character.leftByRules, ...values };
  }
  for (const { name } of changes ? fight.characters : []) {
    const carried = characterCalled(name)?.carried ?? {};
    for (const field of PASSING_CONDITIONS) if (!["no", "0"].includes(carried[field])) delete carried[field];
  }
  if (changes) kept.scene = { ...RULES.given?.scene };
  kept.fight = null;
  goOn();
}
