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
  showSheet({ name: "", side, sheet: {}, carried: {} });
}

function openCard(fragment) {
  const {
    name = "",
    side = "",
    ...sheet
  } = Object.fromEntries(
    [...new URLSearchParams(fragment)].map(([key, text]) => [key, cleaned(text)]),
  );
  const known = new Set(withColumns(CHARACTER_FIELDS, texts(sheet)).map((field) => field.name));
  // An entry of a list can have a name beside its columns.
  const isKnown = (key) => known.has(key.replace(/\.name$/, ""));
  const unknown = Object.keys(sheet).filter((key) => !isKnown(key));
  for (const key of unknown) delete sheet[key];
  const old = characterCalled(name);
  const sideOnCard = side.slice(0, RULES.limits.name);
  const character = { side: BENCH, carried: {}, ...old, name, sheet };
  if (character.side === BENCH) character.side = sideFor(sideOnCard);
  const named = unknown
    .slice(0, 5)
    .map((key) => `“${cleaned(key).slice(0, 40)}”`)
    .join(", ");
  const remarks = [
    named &&
      paragraph("problem", `These rules know nothing of ${named}. Is the card for other rules?`),
    // A card's link ends with its side.
    !side && paragraph("problem", "This link may have been cut short. Check it against the card."),
    old && paragraph("quiet", "Already on this phone. What they have taken so far is kept."),
    kept.fight && paragraph("quiet", "A fight is under way. This sheet counts from the next one."),
  ];
  showSheet(character, old, remarks, sideOnCard).check();
}

function showSheet(character, old, remarks = [], sideOnCard = "") {
  const sheet = texts(character.sheet, { name: character.name });
  const carried = texts(character.carried);
  const sheetForm = new Form(sheet, namesOnThePhone());
  const stateForm = new Form(carried, namesOnThePhone(), { beneath: character.sheet });
  const unplaced = paragraph("problem");
  const sides = sideNames();
  const namesTheSide = sideOnCard && character.side !== BENCH && !membersOf(character.side).length;
  if (namesTheSide) sides[character.side] = sideOnCard;
  const side = sidePicker(sides, character.side, { name: "side" });

  function check() {
    const problems = problemsIn(
      [NAME, ...CHARACTER_FIELDS],
      texts(sheet, carried),
      character.leftByRules,
    );
    if (sheet.name?.length > RULES.limits.name) problems.set("name", "This name is too long.");
    if (sheet.name !== old?.name && characterCalled(sheet.name)) {
      problems.set("name", "Someone on this phone has that name already.");
    }
    unplaced.textContent = [...sheetForm.mark(stateForm.mark(problems)).values()].join(" ");
    return problems.size === 0;
  }

  function keep(event) {
    event.preventDefault();
    if (!check()) return;
    const { name, ...values } = sheet;
    if (namesTheSide && Number(side.value) === character.side)
      kept.sides[character.side] = sideOnCard;
    keepCharacter({ ...character, name, side: Number(side.value), sheet: values, carried }, old);
    goOn();
  }

  function remove() {
    if (!confirm(`Remove ${old.name} from this phone?`)) return;
    kept.characters = kept.characters.filter((it) => it.name !== old.name);
    goOn();
  }

  function heal() {
    const { name = "", ...values } = sheet;
    showSheet({ name, side: Number(side.value), sheet: values, carried: {} }, old, [], sideOnCard);
  }

  const state = stateForm.fields(RULES.state);
  const body = box(
    "scrolls",
    title(character.name.slice(0, RULES.limits.name) || "A new character"),
    remarks,
    unplaced,
    sheetForm.field(NAME),
    element("label", { class: "field" }, "Side", side),
    sheetForm.fields(RULES.sheet),
    state.length > 0 && [element("h2", {}, "So far"), state],
    box(
      "row",
      Object.keys(carried).length > 0 && button("Heal and reset", heal),
      old && button("Remove", remove),
    ),
  );
  const buttons = box(
    "row",
    button("Cancel", goOn),
    element("button", PRIMARY, old ? "Save" : "Add"),
  );
  show(
    element(
      "form",
      { class: "sheet", onsubmit: keep, novalidate: true },
      body,
      box("thumbs", buttons),
    ),
  );
  return { check };
}

function sidePicker(sides, chosen, attributes) {
  const options = [...sides.map((name, side) => [side, name]), [BENCH, "not fighting"]];
  return dropDown(options, chosen, attributes);
}
