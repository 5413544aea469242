// The table's keys, and the odds of whatever action is picked.

import { filler } from "./page.js";

document.addEventListener("keydown", (event) => {
  const isWriting = event.target.matches("select, input:not([type], [data-digits-only])");
  if (isWriting || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const buttons = [...document.querySelectorAll("[aria-keyshortcuts]")];
  const button = buttons.find((each) => each.ariaKeyShortcuts === event.key.toLowerCase());
  if (button) {
    event.preventDefault();
    button.click();
  }
});

// Browsers submit on Enter from every control but a list.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.repeat || !event.target.matches("#question select")) return;
  event.preventDefault();
  event.target.form.querySelector(".primary").click();
});

// A refused step is shown at the address that it was posted to, which cannot be opened again.
history.replaceState(null, "", document.querySelector("[data-fight]").dataset.fight);

// The second half of a double click can land on the next question, if that loads fast enough.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("#question button")) event.preventDefault();
});

const odds = document.querySelector("#odds");
if (odds) {
  const form = odds.closest("form");
  const fillOdds = filler(odds);
  const showPlan = () => {
    const action = new FormData(form).get("action");
    for (const plan of form.querySelectorAll("[data-action]")) {
      // A field that is merely hidden would still hold up the form if it is required.
      plan.hidden = plan.disabled = plan.dataset.action !== action;
    }
    fillOdds(`${odds.dataset.from}?${new URLSearchParams(new FormData(form))}`);
  };
  form.addEventListener("change", ({ target }) => target.name === "dice" || showPlan());
  showPlan();
}
