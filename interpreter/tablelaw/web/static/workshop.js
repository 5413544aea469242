// The editor: checks as the GM types, and saves or compares without leaving the page.

import { filler, SERVER_IS_GONE } from "./page.js";

const PAUSE_BEFORE_CHECKING = 400;

const form = document.querySelector("#draft");
const { text, file, seen } = form.elements;
const [checked, saved, comparison, lineNumbers] = ["checked", "saved", "comparison", "line-numbers"]
  .map((id) => document.getElementById(id));
const fillChecked = filler(checked);
const fillComparison = filler(comparison);
const posting = () => ({ method: "POST", body: new URLSearchParams(new FormData(form)) });

let savedText = text.value;
let pause;

function numberLines() {
  lineNumbers.textContent = text.value.split("\n").map((_, index) => index + 1).join("\n");
  lineNumbers.scrollTop = text.scrollTop;
}

function goTo(line, column) {
  const above = text.value.split("\n").slice(0, line - 1);
  const offset = above.reduce((sum, each) => sum + each.length + 1, column - 1);
  text.setSelectionRange(offset, offset);
  text.focus();
  text.scrollTop = (line - 4) * parseFloat(getComputedStyle(text).lineHeight);
}

function linkPlaces() {
  for (const place of checked.querySelectorAll(".place")) {
    const { line, column } = place.dataset;
    if (place.dataset.file !== file.value.trim()) continue;
    const link = document.createElement("button");
    Object.assign(link, { type: "button", className: "plain", textContent: `Go to line ${line}` });
    link.addEventListener("click", () => goTo(line, column));
    place.replaceChildren(link);
  }
}

async function save(address) {
  const sent = { text: text.value, file: file.value.trim() };
  try {
    const answer = await (await fetch(address, posting())).json();
    saved.innerHTML = answer.notice;
    if (!answer.seen) return;
    [seen.value, savedText] = [answer.seen, sent.text];
    history.replaceState(null, "", `${form.dataset.edit}?${new URLSearchParams({ file: sent.file })}`);
  } catch {
    saved.textContent = `Not saved. ${SERVER_IS_GONE}`;
  }
}

async function compare(address) {
  Object.assign(comparison, { hidden: false, textContent: "Playing the fights…" });
  comparison.classList.remove("out-of-date");
  comparison.scrollIntoView({ block: "nearest" });
  await fillComparison(address, posting());
  if (document.activeElement === text) return;
  comparison.focus({ preventScroll: true });
  comparison.scrollIntoView();
}

form.addEventListener("input", ({ target }) => {
  if (target !== text && target !== file) return;
  numberLines();
  saved.replaceChildren();
  if (target === text) comparison.classList.add("out-of-date");
  clearTimeout(pause);
  pause = setTimeout(() => fillChecked(form.dataset.check, posting()).then(linkPlaces), PAUSE_BEFORE_CHECKING);
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = event.submitter;
  if (button.ariaBusy === "true") return;
  button.ariaBusy = "true";
  await (button.id === "save" ? save : compare)(button.formAction);
  button.ariaBusy = "false";
});

document.addEventListener("keydown", (event) => {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.elements.save.click();
  }
});

text.addEventListener("scroll", () => (lineNumbers.scrollTop = text.scrollTop));
window.addEventListener("beforeunload", (event) => text.value === savedText || event.preventDefault());

numberLines();
linkPlaces();
