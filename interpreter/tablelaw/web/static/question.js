// The form of a question, at the table or when it is amended.

const form = document.querySelector("#question form, form#question");
const plans = [...document.querySelectorAll("fieldset[data-action]")];

// Browsers submit on Enter from every control but a list.
form?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.repeat || !event.target.matches("select")) return;
  event.preventDefault();
  form.querySelector("button").click();
});

// A roll that comes back filled in is typed over by its faces or by its score, not both.
form?.addEventListener("input", ({ target }) => {
  const other = form.elements[{ faces: "score", score: "faces" }[target.name]];
  if (other && target.value && other.value === other.defaultValue) other.value = "";
});

// "target:attack" and "option:attack:pulled" go by "target" and "option:pulled" in any action.
const roleOf = (control) => control.name.replace(/:[^:]*/, "");
const controlsOf = (plan) => [...plan.querySelectorAll("select, input:not([type=hidden])")];

function carryOver(from) {
  for (const control of plans.flatMap(controlsOf)) {
    if (roleOf(control) !== roleOf(from) || control.type !== from.type) continue;
    if (control.type === "checkbox") control.checked = from.checked;
    else if (!control.options || [...control.options].some((it) => it.value === from.value)) {
      control.value = from.value;
    }
  }
}

form?.addEventListener("change", ({ target }) => {
  if (target.closest("fieldset[data-action]")) carryOver(target);
  if (target.name !== "action") return;
  // A field that is merely hidden would still hold up the form if it is required.
  for (const plan of plans) plan.hidden = plan.disabled = plan.dataset.action !== target.value;
});

// What a refusal or an undo brought back goes with the GM to another action too.
for (const plan of plans.filter((it) => !it.hidden && form.dataset.filled)) {
  controlsOf(plan).forEach(carryOver);
}
