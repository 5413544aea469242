// The text box, with an editor's usual habits.

import { boxAt, paint } from "./colours.js";
import { form } from "./server.js";

const INDENT = "  ";

export const box = form.elements.text;
let faults = [];
let isLeaving = false;

export function underline(found) {
  faults = found;
  paint(box.value, faults);
}

// As if typed, so that Ctrl+Z takes it back. Only `execCommand` does that, and only while in view.
export function type(text, start = box.selectionStart, end = box.selectionEnd) {
  box.focus({ preventScroll: true });
  box.setSelectionRange(start, end);
  if (document.activeElement === box && document.execCommand(text ? "insertText" : "delete", false, text)) return;
  box.setRangeText(text, start, end, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

// Changes only the part that differs, and gives where that now is.
export function become(text) {
  const old = box.value;
  if (text === old) return null;
  let start = 0;
  let fromEnd = 0;
  while (old[start] === text[start]) start++;
  start = start && old.lastIndexOf("\n", start - 1) + 1;
  const most = Math.min(old.length, text.length) - start;
  while (fromEnd < most && old.at(-1 - fromEnd) === text.at(-1 - fromEnd)) fromEnd++;
  if (/^[\udc00-\udfff]/.test(old.slice(old.length - fromEnd))) fromEnd--; // Half of one character.
  type(text.slice(start, text.length - fromEnd), start, old.length - fromEnd);
  return [start, text.length - fromEnd];
}

export function select(start, end = start) {
  box.focus({ preventScroll: true });
  box.setSelectionRange(start, end);
  const scroller = box.closest(".source");
  scroller.scrollTop += boxAt(box.value, start).top - scroller.getBoundingClientRect().top - 80;
  scroller.scrollIntoView({ block: "nearest" });
}

export function goTo(line, column) {
  const lines = box.value.split("\n");
  const above = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  select(above + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length);
}

const lineStart = (offset) => offset && box.value.lastIndexOf("\n", offset - 1) + 1;
const lineSoFar = () => box.value.slice(lineStart(box.selectionStart), box.selectionStart);

// Under the key above, and one level in if that key has nothing after it.
function newLine() {
  const line = lineSoFar();
  const indent = " ".repeat(/^ *(?:- +)*/.exec(line)[0].length);
  type(`\n${indent}${/:(\s+[>|][+-]?)?\s*$/.test(line.replace(/(^|\s)#.*/, "")) ? INDENT : ""}`);
}

// A dash under a finished `key: value` line can only start the next item of the list above.
function nextItem() {
  const start = lineStart(box.selectionStart);
  const above = box.value.slice(0, start).split("\n").filter((it) => /^\s*[^\s#]/.test(it));
  const item = above.findLast((it) => it.search(/\S/) < lineSoFar().length);
  const isFinished = /:\s+[^\s>|#]/.test(above.at(-1));
  type(`${isFinished && /^ *- /.test(item) ? /^ */.exec(item)[0] : lineSoFar()}-`, start);
}

function shiftLines(isOutward) {
  const [from, to] = [box.selectionStart, box.selectionEnd];
  if (from === to && !isOutward) return type(INDENT);
  const start = lineStart(from);
  const end = `${box.value}\n`.indexOf("\n", Math.max(from, to - 1));
  const old = box.value.slice(start, end);
  const shifted = isOutward ? old.replace(/^ {1,2}/gm, "") : old.replace(/^(?=.)/gm, INDENT);
  if (shifted === old) return;
  type(shifted, start, end);
  const cursor = Math.max(start, from + shifted.length - old.length);
  box.setSelectionRange(...(from === to ? [cursor, cursor] : [start, start + shifted.length]));
}

// On the document, so that the list of completions gets each key first.
document.addEventListener("keydown", (event) => {
  if (event.target !== box || event.defaultPrevented || event.isComposing || event.key === "Shift") return;
  const wasLeaving = isLeaving;
  isLeaving = event.key === "Escape";
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isInIndent = box.selectionStart === box.selectionEnd && /^(  )+$/.test(lineSoFar());
  if (event.key === "Enter") newLine();
  else if (event.key === "Tab" && !wasLeaving) shiftLines(event.shiftKey);
  else if (event.key === "Backspace" && isInIndent) type("", box.selectionStart - INDENT.length);
  else if (event.key === "-" && isInIndent) nextItem();
  else return;
  event.preventDefault();
});

// Until the next check, faults stay only on the lines above the typing.
box.addEventListener("input", () => {
  const line = box.value.slice(0, box.selectionStart).split("\n").length;
  underline(faults.filter((it) => it.line < line - 1));
});

underline([]);
