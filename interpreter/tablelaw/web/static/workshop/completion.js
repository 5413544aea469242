// The list of what can go at the cursor. The server says what is in it.

import { boxAt } from "./colours.js";
import { ask, onlyTheLatest } from "./server.js";
import { box, type } from "./text.js";

const PAUSE_BEFORE_ASKING = 120;
const WORD = /[\p{L}\d_]*$/u;

const popup = document.querySelector("#completions");
const [list, help] = popup.children;
const signal = onlyTheLatest();
let offered = null; // What the server sent, with the text before and after the word that it is for.
let shown = [];
let chosen = 0;
let pause;

const fold = (name) => name.toLowerCase().replace(/[\s_-]/g, "");

async function open() {
  const [text, cursor] = [box.value, box.selectionStart];
  const found = await ask("complete", { offset: [...text.slice(0, cursor)].length }, signal());
  if (!Array.isArray(found)) return;
  if (!found.length) return close();
  const letters = [...text];
  offered = { found, before: letters.slice(0, found[0].start).join(""), after: text.slice(cursor) };
  offered.typed = text.slice(offered.before.length, cursor);
  offered.rest = letters.slice(0, found[0].end).join("").length - cursor;
  narrow();
}

// Says whether what was sent still serves, as it does while more of the same word is typed.
function narrow() {
  const typed = offered && box.value.slice(offered.before.length, box.selectionStart);
  const serves = offered && document.activeElement === box && box.value === offered.before + typed + offered.after
    && typed.startsWith(offered.typed) && /^[\p{L}\d_]*$/u.test(typed.slice(offered.typed.length));
  const starts = (it) => it.name.split(".").some((part) => fold(part).startsWith(fold(typed)));
  const rank = (it) => (it.name === typed ? 0 : starts(it) ? 1 : 2);
  shown = serves ? offered.found.filter((it) => fold(it.name).includes(fold(typed))).sort((a, b) => rank(a) - rank(b)) : [];
  if (/^\d/.test(typed) || (shown.length === 1 && shown[0].text === typed)) shown = [];
  popup.hidden = !shown.length;
  if (shown.length) draw();
  return serves;
}

function draw() {
  list.replaceChildren(...shown.map((it, index) => {
    const item = Object.assign(document.createElement("li"), { id: `completion-${index}`, role: "option", textContent: it.name });
    item.append(Object.assign(document.createElement("small"), { textContent: it.kind.replaceAll("_", " ") }));
    return item;
  }));
  choose(0);
  const at = boxAt(box.value, offered.before.length);
  const hasRoomBelow = at.top + 300 < innerHeight;
  popup.style.left = `${Math.max(0, Math.min(at.left - 8, innerWidth - popup.offsetWidth - 8))}px`;
  popup.style.top = hasRoomBelow ? `${at.top + 22}px` : "";
  popup.style.bottom = hasRoomBelow ? "" : `${innerHeight - at.top + 2}px`;
}

function choose(index) {
  chosen = (index + shown.length) % shown.length;
  for (const item of list.children) item.ariaSelected = String(item === list.children[chosen]);
  list.children[chosen].scrollIntoView({ block: "nearest" });
  box.setAttribute("aria-activedescendant", list.children[chosen].id);
  help.textContent = shown[chosen].help;
}

function accept(index) {
  const { text } = shown[index];
  const [start, end] = [offered.before.length, box.selectionStart + offered.rest];
  type(text, start, end);
  close();
  if (text.endsWith(" ")) open(); // A key leads on to what goes under it.
}

function close() {
  signal();
  clearTimeout(pause);
  [offered, shown, popup.hidden] = [null, [], true];
  box.removeAttribute("aria-activedescendant");
}

box.addEventListener("input", ({ inputType, data }) => {
  if (narrow()) return;
  const soFar = box.value.slice(Math.max(0, box.selectionStart - 60), box.selectionStart);
  const isNaming = /\p{L}/u.test(WORD.exec(soFar)[0]) || /[\p{L})]\.$/u.test(soFar);
  const isNewItem = /\n *- $/.test(soFar);
  if (inputType !== "insertText" || data?.length !== 1 || !(isNaming || isNewItem)) return close();
  clearTimeout(pause);
  pause = setTimeout(open, PAUSE_BEFORE_ASKING);
});

box.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const isWhole = shown.length && box.value.slice(0, box.selectionStart) === offered.before + shown[chosen].name;
  if (event.key === " " && event.ctrlKey) open();
  else if (event.isComposing) return;
  else if (popup.hidden) return void (/^(Arrow|Escape|Home|End|Page)/.test(event.key) && close());
  else if (step) choose(chosen + step);
  // Enter after a name that is typed in full starts a new line, as it would with no list.
  else if (event.key === "Tab" || (event.key === "Enter" && !isWhole)) accept(chosen);
  else if (event.key === "Escape") close();
  else return void (/^(Arrow|Enter|Home|End|Page)/.test(event.key) && close());
  event.preventDefault();
});

list.addEventListener("mousedown", (event) => {
  event.preventDefault();
  const item = event.target.closest("li");
  if (item) accept([...list.children].indexOf(item));
});
// For a phone, and wherever the system keeps Ctrl+Space for itself.
document.querySelector("#what-can-go-here").addEventListener("click", () => {
  box.focus();
  open();
});
for (const name of ["blur", "mousedown"]) box.addEventListener(name, close);
box.closest(".source").addEventListener("wheel", close, { passive: true });
