// The grid of characters. The text stays the one truth: each change goes to the server, which
// sends back the new text and the grid for it.

import { show } from "./dialogs.js";
import { whenSettled } from "./saving.js";
import { announce, ask, form } from "./server.js";
import { swap } from "./swapping.js";
import { become, box } from "./text.js";

const [grid, textView, undo, pick] = ["grid", "text-view", "undo", "pick"].map((id) => document.getElementById(id));
const texts = [box.value];
let drawnFor = null;
let waiting = 0;
let refused = null;
let faultyPlaces = [];

export function markCells(faults = null) {
  faultyPlaces = faults?.map((it) => `${it.line}:${it.column}`) ?? faultyPlaces;
  for (const cell of grid.querySelectorAll("[data-place]")) cell.ariaInvalid = String(faultyPlaces.includes(cell.dataset.place));
}

export function showView(view) {
  form.elements.view.value = view;
  [grid.hidden, undo.hidden, textView.hidden] = [view !== "grid", view !== "grid", view === "grid"];
  if (view === "grid" && drawnFor !== box.value) change({});
}

function change(what) {
  waiting++;
  return whenSettled(async () => {
    const answer = await ask("characters", what);
    waiting--;
    if (!answer.grid && !what.do) return swap(grid, answer.notice);
    if (what.do) announce(answer.notice);
    if (what.do) refused = answer.grid ? null : what.do;
    if (!answer.grid) return void change({}); // Puts back what the cell held.
    drawnFor = answer.text;
    become(answer.text);
    if (waiting) return; // This grid lacks what has been typed since.
    swap(grid, answer.grid);
    markCells();
  });
}

async function offerNames() {
  const roster = pick.querySelector("select").value;
  const names = roster ? await ask("roster", { roster }) : [];
  if (names.notice) announce(names.notice);
  pick.querySelector("datalist").replaceChildren(...(names.notice ? [] : names).map((it) => new Option(it)));
}

grid.addEventListener("click", async ({ target }) => {
  if (!target.matches("button[data-do]")) return;
  const dialog = document.querySelector(`dialog#${target.dataset.do}`);
  if (refused !== target.dataset.do) dialog?.querySelector("form").reset(); // Or it is there to mend.
  if (dialog === pick) {
    const rosters = JSON.parse(grid.querySelector("[data-rosters]").dataset.rosters);
    pick.querySelector("select").replaceChildren(...rosters.map((it) => new Option(it.replace(/^(\.\.\/)+/, ""), it)));
    pick.querySelector("#no-rosters").hidden = rosters.length > 0;
    offerNames();
  }
  const what = { ...target.dataset };
  const answer = dialog ? await show(dialog) : { values: {} };
  if (answer) change({ ...what, ...answer.values });
});

grid.addEventListener("change", ({ target }) => {
  const { do: what, side } = target.dataset;
  if (!what) return;
  if (target.type !== "checkbox") change({ ...target.dataset, value: target.value });
  if (what === "rename-side") { // The next click may come before the new grid does.
    for (const it of grid.querySelectorAll("[data-side]")) if (it.dataset.side === side) it.dataset.side = target.value;
  }
  if (target.type !== "checkbox") return;
  const isRival = (it) => it !== target && it.dataset.group && it.dataset.group === target.dataset.group;
  for (const rival of [...grid.querySelectorAll(":checked")].filter(isRival)) change({ ...rival.dataset, value: "" });
  change({ ...target.dataset, value: target.checked ? "yes" : "" });
});

// Enter and the arrows go up and down a character's column, as in a spreadsheet.
grid.addEventListener("keydown", (event) => {
  const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  const { side, position } = event.target.dataset;
  if (!step || !position || !event.target.matches(event.key === "Enter" ? "input, select" : "input")) return;
  event.preventDefault();
  const column = [...grid.querySelectorAll("[data-do=set]")].filter((it) => it.dataset.side === side && it.dataset.position === position);
  const next = column[column.indexOf(event.target) + step];
  next ? next.focus() : event.target.blur();
  next?.select?.();
});

// `texts` ends with the text as it is. Typing has an undo of its own, so it starts the list anew.
undo.addEventListener("click", () => become(texts.splice(-2)[0]));
box.addEventListener("input", () => {
  if (grid.hidden) texts.length = 0;
  texts.push(box.value);
  undo.disabled = texts.length < 2;
  if (!grid.hidden && drawnFor !== box.value) change({});
});
pick.querySelector("select").addEventListener("change", offerNames);
document.querySelector("#views").addEventListener("change", ({ target }) => showView(target.value));
form.addEventListener("reconnected", () => change({}));
showView("grid");
