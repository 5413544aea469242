// What stays on the phone: the characters, the scene, and the fight that is under way.

// One host can hold several games, and they all share its storage.
const STORE = `tablelaw:${new URL(".", location).pathname}:${RULES.edition.ruleset}`;
const BENCH = -1;

let kept;

function load() {
  const sides = Array.from({ length: RULES.sides ?? 2 }, () => "");
  kept = { characters: [], sides, scene: {}, fight: null, beforeTheEnd: null, given: "" };
  try {
    Object.assign(kept, JSON.parse(localStorage.getItem(STORE)));
  } catch {
    // With nothing that can be read, it starts empty. Saving will say if nothing can be kept.
  }
  if (RULES.sides && kept.sides.length !== RULES.sides) {
    kept.sides = sides.map((_, side) => kept.sides[side] ?? "");
    for (const it of kept.characters) if (it.side >= RULES.sides) it.side = BENCH;
  }
  if (kept.beforeTheEnd?.fight.build !== RULES.build) kept.beforeTheEnd = null;
  if (kept.fight && kept.fight.build !== RULES.build) {
    kept.fight = null;
    save();
    notify("The rules have changed, so the fight that was under way must start again.");
  }
  if (RULES.given && kept.given !== JSON.stringify(RULES.given)) takeWhatTheGmGave();
}

function save() {
  try {
    localStorage.setItem(STORE, JSON.stringify(kept));
  } catch {
    notify("This browser keeps nothing, so the sheets will be lost when the page closes.");
  }
}

function takeWhatTheGmGave() {
  for (const it of kept.characters) it.side = BENCH;
  kept.sides = [...RULES.given.sides];
  kept.scene = { ...RULES.given.scene };
  for (const { name, side, ...sheet } of RULES.given.sheets) {
    const old = characterCalled(name);
    keepCharacter({ carried: {}, ...old, name, side: kept.sides.indexOf(side), sheet }, old);
  }
  kept.given = JSON.stringify(RULES.given);
  save();
}

const characterCalled = (name) => kept.characters.find((it) => it.name === name);
const sideName = (side) => kept.sides[side] || `Side ${side + 1}`;
const sideNames = () => kept.sides.map((_, side) => sideName(side));
const membersOf = (side) => kept.characters.filter((it) => it.side === side);

function keepCharacter(character, inPlaceOf) {
  kept.beforeTheEnd = null;
  const index = kept.characters.findIndex((it) => it.name === inPlaceOf?.name);
  kept.characters[index < 0 ? kept.characters.length : index] = character;
}

// The side of this name, or else an empty one that can take the name.
function sideFor(name) {
  if (name && kept.sides.includes(name)) return kept.sides.indexOf(name);
  const empty = kept.sides.findIndex((_, side) => !membersOf(side).length);
  return empty < 0 && name && !RULES.sides ? kept.sides.length : empty;
}
