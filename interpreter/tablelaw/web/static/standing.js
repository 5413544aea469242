// Each side's chance of winning, and what would help most. Both come after the page is drawn.

import { filler } from "./page.js";

// For the odds of the action, which matter more, and for a GM who answers at once.
const HEAD_START_MILLISECONDS = 300;

const chances = document.querySelector("#chances");
if (chances) {
  chances.style.height = `${chances.getBoundingClientRect().height}px`;
  setTimeout(filler(chances), HEAD_START_MILLISECONDS, chances.dataset.from);
}

const advice = document.querySelector("#advice");
const fillAdvice = advice && filler(advice);
document.querySelector("#advise")?.addEventListener("click", () => {
  advice.textContent = "Trying each thing that could be done…";
  fillAdvice(advice.dataset.from);
});

const form = document.querySelector("#question form");

function set(name, value) {
  for (const control of form.querySelectorAll(`[name="${CSS.escape(name)}"]:not([type=hidden])`)) {
    if (control.type === "checkbox") control.checked = value;
    else if (control.type !== "radio") control.value = value;
    else if (control.value === value) control.checked = true;
    else continue;
    control.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

advice?.addEventListener("click", ({ target }) => {
  if (!target.dataset.pick) return;
  const pick = JSON.parse(target.dataset.pick);
  set("answer", pick.options[pick.action]);
  set("action", pick.action);
  set(`target:${pick.action}`, pick.target);
  for (const [name, value] of Object.entries(pick.options)) set(`option:${pick.action}:${name}`, value);
  form.querySelector(".primary").focus();
});
