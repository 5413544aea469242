// One character's sheet: new, kept on the phone, or just scanned from a card.

const NAME = {
  name: "name",
  label: "Name",
  kind: "name",
  required: true,
  usual: null,
  least: null,
};

function newSheet(side) {
  showSheet({ character: { name: "", side, sheet: {}, carried: {} } });
}

function editSheet(character) {
  showSheet({ character, oldName: character.name, carriedBefore: character.carried }).check();
}

function openCard(fragment) {
  const {
    name = "",
    side = "",
    ...card
  } = Object.fromEntries(
    [...new URLSearchParams(fragment)].map(([key, text]) => [key, cleaned(text)]),
  );
  const known = new Set(withColumns(CHARACTER_FIELDS, texts(card)).map((field) => field.name));
  // An entry of a list can have a name beside its columns.
  const isKnown = (key) => known.has(key.replace(/\.name$/, ""));
  const unknown = Object.keys(card).filter((key) => !isKnown(key));
  for (const key of unknown) delete card[key];
  const old = characterCalled(name);
  const sideOnCard = side.slice(0, RULES.limits.name);
  const sheet = { ...card, ...setByHand(old, card) };
  const character = { side: BENCH, carried: {}, ...old, name, sheet, card };
  if (character.side === BENCH) character.side = sideFor(sideOnCard);
  const named = unknown
    .slice(0, 5)
    .map((key) => `“${cleaned(key).slice(0, 40)}”`)
    .join(", ");
  const remarks = [
    named && ["problem", `These rules know nothing of ${named}. Is the card for other rules?`],
    // A card's link ends with its side.
    !side && ["problem", "This link may have been cut short. Check it against the card."],
    old && ["quiet", "Already on this phone. What they have taken so far is kept."],
    kept.fight && ["quiet", "A fight is under way. This sheet counts from the next one."],
  ].filter(Boolean);
  showSheet({ character, oldName: old?.name, carriedBefore: old?.carried, remarks, sideOnCard }).check();
}

// What the player set, such as a range, stays unless the card itself has changed there.
function setByHand(old, card) {
  if (!old?.card) return {};
  const isTheirs = ([key, text]) => text !== old.card[key] && card[key] === old.card[key];
  return Object.fromEntries(Object.entries(old.sheet).filter(isTheirs));
}

// `open` is plain data, so that it can be shown again after a reload.
function showSheet(open) {
  const { character, oldName, remarks = [], sideOnCard = "" } = open;
  const carriedBefore = { ...open.carriedBefore };
  const sheet = texts(character.sheet, { name: character.name });
  const carried = texts(character.carried);
  const sheetForm = new Form(sheet, namesOnThePhone(), { changed: remember });
  const stateForm = new Form(carried, namesOnThePhone(), { beneath: character.sheet, changed: remember });
  const unplaced = paragraph("problem");
  const sides = sideNames();
  const takesTheName = (side) => sideOnCard && side >= 0 && (!kept.sides[side] || !membersOf(side).length);
  if (takesTheName(character.side) && !membersOf(character.side).length) sides[character.side] = sideOnCard;
  const side = sidePicker(sides, character.side, { name: "side", onchange: remember });

  function asTyped() {
    const { name = "", ...values } = sheet;
    return { ...character, name, side: Number(side.value), sheet: values, carried };
  }

  function remember() {
    rememberOpenSheet({ ...open, character: asTyped() });
  }

  function check() {
    const problems = problemsIn(
      [NAME, ...CHARACTER_FIELDS],
      texts(sheet, carried),
      character.leftByRules,
    );
    if (sheet.name?.length > RULES.limits.name) problems.set("name", "This name is too long.");
    if (![undefined, oldName].includes(characterCalled(sheet.name)?.name)) {
      problems.set("name", "Someone on this phone has that name already.");
    }
    if (Number(side.value) === UNDECIDED) problems.set("side", "Say which side they are on.");
    unplaced.textContent = [...sheetForm.mark(stateForm.mark(problems)).values()].join(" ");
    return problems.size === 0;
  }

  // Another tab may have kept damage since this form was opened. Only what was edited counts.
  function keep(event) {
    event.preventDefault();
    if (!check()) return;
    const typed = asTyped();
    const latest = oldName ? characterCalled(oldName) : undefined;
    if (latest && latest.side !== typed.side) moveToSide(latest, typed.side);
    const merged = open.isHealed ? {} : { ...latest?.carried };
    const began = { ...latest?.began };
    for (const key of Object.keys({ ...carriedBefore, ...carried })) {
      if (!open.isHealed && carried[key] === carriedBefore[key]) continue;
      if (key in carried) merged[key] = carried[key];
      else delete merged[key];
      const isTheirOwn = !(key in (latest?.leftByRules ?? {})) && !PASSING_CONDITIONS.includes(key);
      if (key in carried && isTheirOwn) began[key] = carried[key];
    }
    if (takesTheName(typed.side) && !kept.sides.includes(sideOnCard)) kept.sides[typed.side] = sideOnCard;
    const saved = { ...typed, carried: merged, began, leftByRules: latest?.leftByRules };
    keepCharacter(saved, latest);
    for (const name of SHARED.filter((it) => carried[it] !== carriedBefore[it])) shareWithTheSide(saved, name);
    takeWhatTheSideShares(saved);
    goOn();
  }

  function remove() {
    if (!confirm(`Remove ${oldName} from this phone?`)) return;
    kept.characters = kept.characters.filter((it) => it.name !== oldName);
    goOn();
  }

  // Full health, and otherwise what they began with. What their side shares stays as it is.
  function heal() {
    const healed = { ...character.began };
    for (const field of RULES.state.filter((it) => RULES.harm.includes(it.name))) {
      if (field.name in sheet) healed[field.name] = field.usual;
      else delete healed[field.name];
    }
    for (const name of SHARED) {
      if (name in carried) healed[name] = carried[name];
      else delete healed[name];
    }
    showSheet({ ...open, character: { ...asTyped(), carried: healed }, remarks: [], isHealed: true });
  }

  const state = stateForm.fields(RULES.state);
  const canBeHealed = Object.keys(carried).length > 0 || RULES.harm.some((name) => name in sheet);
  const body = box(
    "scrolls",
    title(character.name.slice(0, RULES.limits.name) || "A new character"),
    remarks.map(([kind, text]) => paragraph(kind, text)),
    unplaced,
    sheetForm.field(NAME),
    element("label", { class: "field" }, "Side", side),
    sheetForm.fields(RULES.sheet),
    state.length > 0 && [element("h2", {}, "So far"), state],
    box("row", canBeHealed && button("Heal and reset", heal), oldName && button("Remove", remove)),
  );
  const buttons = box(
    "row",
    button("Cancel", goOn),
    element("button", PRIMARY, oldName ? "Save" : "Add"),
  );
  const form = element("form", { class: "sheet", onsubmit: keep, novalidate: true }, body, box("thumbs", buttons));
  show("sheet", form);
  remember();
  return { check };
}

function sidePicker(sides, chosen, attributes) {
  const options = [...sides.map((name, side) => [side, name]), [BENCH, "not fighting"]];
  if (chosen === UNDECIDED) options.unshift([UNDECIDED, "which side?"]);
  return dropDown(options, chosen, attributes);
}
