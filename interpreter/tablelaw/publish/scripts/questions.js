// Each kind of question that a fight can wait at, as what to show for it.

const MOST_FACE_BUTTONS = 20;
const COIN = ["Heads", "Tails"];

const QUESTIONS = {
  turn: ({ label }) => button(label, () => answer({}), PRIMARY),
  choice: askForChoice,
  roll: askForRoll,
  action: askForAction,
};

function numberBox(label, placeholder, onNumber, inputmode) {
  const input = element("input", {
    "aria-label": label,
    placeholder,
    inputmode,
    autocomplete: "off",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    onNumber(cleaned(input.value));
  };
  return element("form", { onsubmit }, box("row", input, element("button", {}, "Enter")));
}

function askForChoice({ who, text, usual, answers, range }) {
  const asked = [who && paragraph("quiet", `${who} chooses`), title(text)];
  if (!answers) {
    return [
      asked,
      range && paragraph("quiet", range),
      numberBox(text, usual, (typed) => answer({ choice: typed || usual })),
    ];
  }
  return [
    asked,
    box(
      "row wraps",
      answers.map(({ value, label, hint }) =>
        button(
          [label, hint && element("small", {}, hint)],
          () => answer({ choice: value }),
          value === usual ? PRIMARY : {},
        ),
      ),
    ),
  ];
}

function askForRoll({ who, name, isCoin, pool, faces, shown, die, takesAScore }) {
  const addFace = (side) => answer({ faces: [...faces, side] }, faces.length ? 1 : 0);
  const typeFace = (typed) => {
    const face = Number(typed);
    if (Number.isInteger(face) && face >= 1 && face <= die.labels.length) addFace(face - 1);
    else notify(`This die shows 1 to ${die.labels.length}.`);
  };
  const distinct = [...new Set(die.labels)];
  const pad =
    distinct.length > MOST_FACE_BUTTONS && !die.isListed
      ? numberBox("Face", `1 to ${die.labels.length}`, typeFace, "numeric")
      : box(
          die.isListed ? "faces listed" : "faces",
          distinct.map((label) => button(isCoin ? `${COIN[die.labels.indexOf(label)]} (${label})` : label, () => addFace(die.labels.indexOf(label)))),
        );
  const hint = paragraph("quiet", shown.length ? `So far: ${shown.join(", ")}. ${die.prompt}` : die.prompt);
  const asksForScore = () => {
    hint.textContent = "Type what the dice came to, before any bonus.";
    pad.replaceWith(numberBox("Score", "What the dice came to", (score) => answer({ score })));
  };
  return [
    title(isCoin ? "Flip a coin" : `${who ? `${who} rolls` : "Roll"} ${pool} for ${spoken(name)}`),
    hint,
    pad,
    box(
      "row",
      button(isCoin ? "Flip for me" : "Roll for me", () =>
        answer({ faces, seed: newSeed() }, faces.length ? 1 : 0),
      ),
      takesAScore && !faces.length && button("Just the score", asksForScore),
    ),
  ];
}

function askForAction({ who, offers, usualAction }) {
  const plan = box("");
  const picks = offers.map((offer) => button(offer.action.label, () => pick(offer)));
  const everyone = {
    side: kept.fight.sides,
    character: kept.fight.characters.map((it) => it.name),
  };
  let take;

  function pick({ action, targets }) {
    offers.forEach((it, index) => picks[index].setAttribute("aria-pressed", it.action === action));
    const options = texts();
    const form = new Form(options, everyone);
    const target = dropDown(
      targets.map((it) => [it.index, calledFor([action], it) + (it.isOut ? " (out)" : "")]),
      targets[0]?.index,
      { name: "target" },
    );
    plan.replaceChildren(
      ...present([
        targets.length > 0 && element("label", { class: "field" }, "Target", target),
        form.fields(action.options),
      ]),
    );
    take = () => {
      const problems = problemsIn(action.options, options);
      form.mark(problems);
      if (!problems.size)
        answer({
          action: action.name,
          target: targets.length ? Number(target.value) : null,
          options,
        });
    };
  }

  const usual = offers.find((it) => it.action.name === usualAction);
  pick(usual ?? offers[0]);
  return [
    title(`${who} acts`),
    RULES.actions.length > 1 && box("row wraps", picks),
    plan,
    box(
      "row",
      button("Take the action", () => take(), PRIMARY),
      !usual && button("No action", () => answer({})),
    ),
  ];
}
