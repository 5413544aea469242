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
  show(board(now), log, box("thumbs", rolled, whatComesNext(now), stepButtons(now)));
  document.querySelector(".board").scrollTop = scrolled;
  log.scrollTop = log.scrollHeight;
  document.querySelector("main h1")?.focus({ preventScroll: true });
}

function board({ fighters }) {
  return box(
    "board",
    kept.fight.sides.map((name, side) =>
      box("", element("h2", {}, name), fighters.filter((it) => it.side === side).map(fighter)),
    ),
  );
}

function fighter({ name, health, position, isOut, fate, state }) {
  const figure =
    isOut || fate !== "standing" ? spoken(fate) : health && `${health.left} / ${health.full}`;
  const changes = state
    .filter(({ field }) => field.lasts && !field.hidden)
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
  );
}

// Such as wounds brought to the fight. A weapon in hand is worth a mention only once it changes.
const isCounted = (field) => field.usual !== null && !field.catalogue;

function logLines({ log, alreadySeen }) {
  const first = Math.max(0, log.length - LINES_SHOWN);
  return log
    .slice(first)
    .map(({ text, houseRule, isHeading }, index) =>
      element(
        isHeading ? "h2" : "p",
        { class: first + index >= alreadySeen && "new" },
        text,
        houseRule && element("i", {}, ` (house rule ${houseRule})`),
      ),
    );
}

function whatComesNext(now) {
  if (now.fault) return [title("The rules cannot go on"), paragraph("problem", now.fault)];
  if (now.question) return QUESTIONS[now.question.kind](now.question);
  return [title(now.verdict), button("Keep the damage", () => endFight(now.fighters), PRIMARY)];
}

function stepButtons(now) {
  const isFresh = !kept.fight.answers.length;
  return box(
    "row wraps",
    button("Step back", isFresh ? () => endFight([]) : stepBack, MINOR),
    now.question && button("Play it out", () => answer({ rest: newSeed() }), MINOR),
    now.question && !isFresh && button("Stop", showStopping, MINOR),
    !now.question && button("Forget this fight", () => endFight([]), MINOR),
  );
}

function showStopping() {
  document.querySelector(".thumbs").replaceChildren(
    title("Stop the fight here?"),
    button("Keep the damage", () => endFight(replay(kept.fight).brokenOff()), PRIMARY),
    box(
      "row",
      button("Forget this fight", () => endFight([])),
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
  goOn();
}

// Dice that were tapped in go back one at a time.
function stepBack() {
  const last = kept.fight.answers.at(-1);
  if (last.faces?.length > 1 && !last.seed) last.faces.pop();
  else kept.fight.answers.pop();
  goOn();
}

// A slip of the thumb can get here, so it can be undone until a sheet changes.
function endFight(fighters) {
  const { fight, characters } = kept;
  kept.beforeTheEnd = fight.answers.length ? structuredClone({ fight, characters }) : null;
  for (const { name, state } of fighters) {
    const character = characterCalled(name);
    for (const { field, values, hasChanged, isUsual } of character ? state : []) {
      if (!field.lasts || !hasChanged) continue;
      for (const key of Object.keys(character.carried)) {
        if (key.split(".")[0] === field.name) delete character.carried[key];
      }
      const isAsOnTheSheet =
        field.name in texts(character.sheet)
          ? !field.catalogue && values[field.name] === character.sheet[field.name]
          : isUsual;
      if (!isAsOnTheSheet) Object.assign(character.carried, values);
      character.leftByRules = { ...character.leftByRules, ...values };
    }
  }
  kept.fight = null;
  goOn();
}
