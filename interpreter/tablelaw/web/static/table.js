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

// The second half of a double click can land on the next question, if that loads fast enough.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("#question button")) event.preventDefault();
});

const odds = document.querySelector("#odds");
if (odds) {
  const form = odds.closest("form");
  const fillOdds = filler(odds);
  const showPlan = () => {
    const answers = new FormData(form);
    for (const plan of form.querySelectorAll("[data-action]")) {
      plan.hidden = plan.dataset.action !== answers.get("action");
    }
    fillOdds(`${odds.dataset.from}?${new URLSearchParams(answers)}`);
  };
  form.addEventListener("change", ({ target }) => target.name === "dice" || showPlan());
  showPlan();
}
