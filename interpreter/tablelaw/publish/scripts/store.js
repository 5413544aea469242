// What stays on the phone: the characters, the scene, and the fight that is under way.

// One host can hold several games, and they all share its storage.
const STORE = `tablelaw:${new URL(".", location).pathname}:${RULES.edition.ruleset}`;
const BENCH = -1;
const UNDECIDED = -2;

let kept;
let olderPagesFight;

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
  // Pages of release 1.1.0 throw away a `fight` of any other build, so it is stored out of their way.
  olderPagesFight = kept.fight;
  kept.fight = kept.underWay ?? null;
}

// Only as the page opens. Another tab's change is never answered with a change.
function takeOver() {
  const hadRules = kept.characters.length > 0 && kept.version !== RULES.edition.version;
  if (olderPagesFight) notify("The rules have changed, so the fight that was under way must start again.");
  olderPagesFight = null;
  Object.assign(kept, { version: RULES.edition.version, hasNews: kept.hasNews || hadRules });
  if (RULES.given && kept.given !== JSON.stringify(RULES.given)) takeWhatTheGmGave();
  if (kept.characters.length || hadRules) save();
}

function save() {
  try {
    localStorage.setItem(STORE, JSON.stringify({ ...kept, fight: olderPagesFight, underWay: kept.fight }));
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
}

const characterCalled = (name = "") =>
  kept.characters.find((it) => it.name === name) ??
  kept.characters.find((it) => it.name.toLowerCase() === name.toLowerCase());
const sideName = (side) => kept.sides[side] || `Side ${side + 1}`;
const sideNames = () => kept.sides.map((_, side) => sideName(side));
const membersOf = (side) => kept.characters.filter((it) => it.side === side);

function keepCharacter(character, inPlaceOf) {
  kept.beforeTheEnd = null;
  const index = kept.characters.findIndex((it) => it.name === inPlaceOf?.name);
  kept.characters[index < 0 ? kept.characters.length : index] = character;
  if (inPlaceOf) rename(inPlaceOf.name, character.name);
}

function rename(old, name) {
  const follow = (fields, values) => {
    for (const field of fields) if (field.kind === "character" && values[field.name] === old) values[field.name] = name;
  };
  follow(RULES.scene, kept.scene);
  for (const it of kept.characters) for (const values of [it.sheet, it.carried]) follow(CHARACTER_FIELDS, values);
}

// What a side shares is kept on each of them.
const SHARED_FIELDS = RULES.state.filter((it) => it.isShared);
const SHARED = SHARED_FIELDS.map((it) => it.name);
const matesOf = ({ name, side }) => (side === BENCH ? [] : membersOf(side).filter((it) => it.name !== name));

const sharedBy = (characters) => texts(...characters.map(valuesOf).reverse());

function takeWhatTheSideShares(character) {
  const mates = matesOf(character);
  if (!mates.length) return;
  const shares = sharedBy(mates);
  for (const name of SHARED) carry(character, name, shares[name]);
}

// What each side shared when its last member left, so that a slip can be put right.
const LEFT_BEHIND = new Map();

// Each side keeps what it shares, whoever's sheet gave that.
function moveToSide(character, side) {
  const key = (number) => `${number} ${sideName(number)}`;
  if (character.side !== BENCH) {
    const shares = sharedBy(membersOf(character.side));
    for (const { name } of SHARED_FIELDS.filter((it) => shares[it.name] !== it.usual)) {
      for (const mate of matesOf(character)) carry(mate, name, shares[name]);
    }
    if (!matesOf(character).length) LEFT_BEHIND.set(key(character.side), shares);
  }
  character.side = side;
  const shares = matesOf(character).length ? sharedBy(matesOf(character)) : LEFT_BEHIND.get(key(side));
  LEFT_BEHIND.delete(key(side));
  for (const { name, usual } of shares ? SHARED_FIELDS : []) {
    carry(character, name, shares[name] ?? (name in character.sheet && usual !== null ? usual : undefined));
  }
}

function shareWithTheSide(character, name) {
  for (const mate of matesOf(character)) carry(mate, name, valuesOf(character)[name]);
}

function carry(character, name, text) {
  if (text === undefined || text === character.sheet[name]) delete character.carried[name];
  else character.carried[name] = text;
}

// The side of this name, or else an empty one that can take the name. If someone was typed in
// on a side with no name, only the player knows whether this is theirs.
function sideFor(name) {
  if (name && kept.sides.includes(name)) return kept.sides.indexOf(name);
  if (name && kept.sides.some((called, side) => !called && membersOf(side).length)) return UNDECIDED;
  const empty = kept.sides.findIndex((_, side) => !membersOf(side).length);
  return empty < 0 && name && !RULES.sides ? kept.sides.length : empty;
}

// A sheet that is half typed, or scanned and not yet added, lasts as long as its tab.
function rememberOpenSheet(open) {
  try {
    sessionStorage.setItem(STORE, JSON.stringify(open));
  } catch {
    // Saving says so, if this browser keeps nothing.
  }
}

function openSheet() {
  try {
    return JSON.parse(sessionStorage.getItem(STORE));
  } catch {
    return null;
  }
}
