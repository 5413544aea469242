// Before a fight: who is on which side, and the facts of the scene.

function showScene() {
  const scrolled = document.querySelector(".scene")?.scrollTop ?? 0;
  const form = new Form((kept.scene = texts(kept.scene)), namesOnThePhone(), { changed: save });
  const problem = element("p", { class: "problem", role: "alert" });
  const bench = membersOf(BENCH);
  const out = whoIsOut();
  const facts = form.fields(RULES.scene);
  const body = box(
    "scrolls scene",
    title("Who is fighting?"),
    whatChanged(),
    kept.beforeTheEnd?.fight.build === RULES.build && box("row", button("Back to the last fight", undoTheEnd, MINOR)),
    !kept.characters.length &&
      paragraph("quiet", "Point your phone's camera at each card, or type the sheets in."),
    kept.sides.map((_, side) => sidePanel(side, out)),
    box(
      "row",
      button("Swap the sides", swapSides, MINOR),
      !RULES.sides && button("One more side", addSide, MINOR),
    ),
    bench.length > 0 && [element("h2", {}, "Not fighting"), bench.map((it) => personRow(it, out))],
    facts.length > 0 && [element("h2", {}, "The scene"), facts],
    RULES.edition.house_rules.length > 0 &&
      paragraph("quiet", `House rules: ${RULES.edition.house_rules.join(", ")}.`),
    paragraph("quiet", "Sheets stay on this phone. Nothing is sent anywhere."),
  );

  function start() {
    const problems = problemsIn(RULES.scene, kept.scene);
    form.mark(problems);
    problem.textContent = whyNoFight() ?? [...problems.values()][0] ?? whoIsAllOut() ?? "";
    if (problem.textContent) return;
    kept.fight = newFight();
    goOn();
  }

  show("scene", body, box("thumbs", problem, button("Fight", start, PRIMARY)));
  body.scrollTop = scrolled;
}

function sidePanel(side, out) {
  const name = element("input", {
    value: kept.sides[side],
    placeholder: `Side ${side + 1}`,
    maxlength: RULES.limits.name,
    "aria-label": `Name of side ${side + 1}`,
    oninput: () => renameSide(side, cleaned(name.value)),
  });
  const canGo = !RULES.sides && kept.sides.length > 2 && !membersOf(side).length;
  const add = button("Type a sheet", () => newSheet(side));
  return element(
    "section",
    {},
    element("h2", { class: "row side" }, name, add, canGo && button("Remove side", () => removeSide(side), MINOR)),
    membersOf(side).map((it) => personRow(it, out)),
  );
}

// Showing the screen anew would close the keyboard, so the name is changed where it stands.
function renameSide(side, name) {
  const old = sideName(side);
  kept.sides[side] = name;
  for (const field of RULES.scene.filter((it) => it.kind === "side")) {
    if (kept.scene[field.name] === old) kept.scene[field.name] = sideName(side);
    const option = document.getElementsByName(field.name)[0]?.options[side + 1];
    if (option) option.value = option.text = sideName(side);
  }
  for (const picker of document.querySelectorAll(".person select"))
    picker.options[side].text = sideName(side);
  save();
}

function personRow(character, out) {
  const values = valuesOf(character);
  const picked = RULES.sheet
    .filter((field) => !field.hidden && ["entry", "word"].includes(field.kind))
    .filter((field) => (values[field.name] ?? field.usual) !== null)
    .map((field) => stateInWords(field, values[field.name] ?? field.usual));
  const soFar = RULES.state
    .filter((field) => Object.hasOwn(character.carried, field.name))
    .map((field) => stateInWords(field, character.carried[field.name]));
  const remark = problemsOf(character).size
    ? element("small", { class: "problem" }, "The sheet needs mending")
    : element("small", {}, [...(out.has(character.name) ? ["Out"] : []), ...soFar].join(", "));
  const side = sidePicker(sideNames(), character.side, {
    "aria-label": `Side of ${character.name}`,
    onchange() {
      moveToSide(character, Number(side.value));
      goOn();
    },
  });
  return [
    box("person row", button([character.name, remark], () => editSheet(character)), side),
    picked.length > 0 && paragraph("quiet picked", picked.join(", ")),
  ];
}

function stateInWords(field, text) {
  if (field.kind === "yes_no") return text === "yes" ? field.label : `${field.label}: no`;
  if (text === OWN_ENTRY) return `${field.label} of their own`;
  return `${field.label} ${field.choices ? spoken(text) : text}`;
}

// The first side goes last. The order can matter: in some rules the first side attacks.
function swapSides() {
  const count = kept.sides.length;
  for (const it of kept.characters) if (it.side !== BENCH) it.side = (it.side + count - 1) % count;
  const before = sideNames();
  kept.sides.push(kept.sides.shift());
  for (const { name, kind } of RULES.scene) {
    const side = kind === "side" ? before.indexOf(kept.scene[name]) : -1;
    if (side >= 0) kept.scene[name] = sideName((side + count - 1) % count);
  }
  goOn();
}

function undoTheEnd() {
  const { fight, characters } = kept.beforeTheEnd;
  Object.assign(kept, { fight, beforeTheEnd: null });
  for (const { name, carried, leftByRules } of characters) {
    Object.assign(characterCalled(name) ?? {}, { carried, leftByRules });
  }
  goOn();
}

function addSide() {
  kept.sides.push("");
  goOn();
}

function removeSide(side) {
  kept.sides.splice(side, 1);
  for (const it of kept.characters) if (it.side > side) it.side--;
  goOn();
}

// Only the compiled rules can say, so they are asked about a fight that is not kept.
function whoIsOut() {
  if (whyNoFight() || problemsIn(RULES.scene, kept.scene).size) return new Set();
  return new Set(replay(newFight()).outAtTheStart);
}

function whoIsAllOut() {
  const out = whoIsOut();
  const beaten = sidesInUse().find((side) => membersOf(side).every((it) => out.has(it.name)));
  return beaten === undefined ? null : `Everyone on ${sideName(beaten)} is out. Heal someone first.`;
}

const sidesInUse = () => [...kept.sides.keys()].filter((side) => membersOf(side).length);

function whyNoFight() {
  const fighters = sidesInUse().flatMap(membersOf);
  const faulty = fighters.find((it) => problemsOf(it).size);
  if (sidesInUse().length < (RULES.sides ?? 2)) return "Each side needs someone on it.";
  if (new Set(sidesInUse().map(sideName)).size < sidesInUse().length)
    return "Two sides have one name.";
  if (fighters.length > RULES.limits.characters)
    return `At most ${RULES.limits.characters} can fight.`;
  return faulty && `${faulty.name}: ${[...problemsOf(faulty).values()][0]}`;
}

// It has its own copy of everything, so that editing a sheet cannot change what has happened.
function newFight() {
  const sides = sidesInUse();
  const characters = sides.flatMap((side, index) =>
    membersOf(side).map((it) => ({ name: it.name, side: index, values: valuesOf(it) })),
  );
  const scene = { ...kept.scene };
  return {
    build: RULES.build,
    version: RULES.edition.version,
    sides: sides.map(sideName),
    characters,
    scene,
    seed: newSeed(),
    answers: [],
  };
}
