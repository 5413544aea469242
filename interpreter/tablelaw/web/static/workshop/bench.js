// The editor's page: checks the text as it changes, and tells the panels that follow it.

import "./completion.js";
import "./saving.js";
import { ask, form, onlyTheLatest } from "./server.js";
import { box, goTo, underline } from "./text.js";

const PAUSE_BEFORE_CHECKING = 400;

const checked = document.querySelector("#checked");
const answers = document.querySelector("#follows") && (await import("./answers.js"));
const grid = document.querySelector("#grid") && (await import("./grid.js"));
const builder = document.querySelector("#builder") && (await import("./builder.js"));
const signal = onlyTheLatest();
let pause;

async function check() {
  const answer = await ask("check", {}, signal());
  if (!answer) return;
  checked.innerHTML = answer.notice;
  checked.ariaBusy = "false";
  const places = [...checked.querySelectorAll(".place")].filter((it) => it.dataset.file === form.elements.file.value);
  const faults = places.map(linked);
  underline(faults);
  grid?.markCells(faults);
  builder?.follow();
  // An example that fails does not keep the rule from being tried.
  const canRun = checked.querySelector(".verdict, .examples");
  canRun ? answers?.follow() : answers?.hold();
}

function linked(place) {
  const [line, column] = [Number(place.dataset.line), Number(place.dataset.column)];
  const link = Object.assign(document.createElement("button"), { type: "button", className: "plain", textContent: `Go to line ${line}` });
  link.addEventListener("click", () => {
    grid?.showView("text");
    goTo(line, column);
  });
  place.replaceChildren(link);
  if (place.nextElementSibling?.matches("pre")) place.nextElementSibling.remove(); // It is underlined.
  return { line, column, severity: place.closest(".error") ? "error" : "warning" };
}

box.addEventListener("input", () => {
  signal();
  checked.ariaBusy = "true";
  answers?.outdate();
  clearTimeout(pause);
  pause = setTimeout(check, PAUSE_BEFORE_CHECKING);
});
form.addEventListener("reconnected", check);
form.addEventListener("change", ({ target }) => target.name === "baseline" && check());
// A roster or another rule may have been changed in some other program meanwhile.
addEventListener("focus", check);
form.addEventListener("submit", (event) => event.preventDefault());
check();
