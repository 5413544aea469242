// Draws the text, in colour and with its faults underlined, behind the see-through text box.

const TOKEN = /(?<comment>(?<=^|\s)#.*)|(?<key>[\p{L}\d_.()\-]+(?: [\p{L}\d_.()\-]+){0,5}(?=:(?:\s|$)))|(?<quoted>"(?:[^"\\]|\\.)*"?|(?<![\p{L}\d])'[^']*')|(?<number>\b\d+(?:\.\d+)?\b)|(?<word>[\p{L}_][\p{L}\d_]*)/gu;
const PROSE = /^\s*(?:- )?(?:summary|about|name|title|in_words):/;
const PLAIN_VALUES = ["yes", "no", "true", "false", "nobody"];
const LONGEST_COLOURED = 1000;

const layer = document.querySelector("#coloured");
const keywords = layer.closest(".source").dataset.keywords.split(" ");
let drawn = [];

// Each fault has a line, a column and a severity. Only lines that differ are drawn again.
export function paint(text, faults) {
  const lines = text.split("\n").map((line, index) => {
    const own = faults.filter((it) => it.line === index + 1);
    return { line, own, key: JSON.stringify([line, own]) };
  });
  let first = 0;
  let fromEnd = 0;
  const most = Math.min(lines.length, drawn.length);
  while (first < most && lines[first].key === drawn[first]) first++;
  while (first + fromEnd < most && lines.at(-1 - fromEnd).key === drawn.at(-1 - fromEnd)) fromEnd++;
  const stale = [...layer.children].slice(first, drawn.length - fromEnd);
  const next = layer.children[drawn.length - fromEnd] ?? null;
  for (const row of stale) row.remove();
  for (const { line, own } of lines.slice(first, lines.length - fromEnd)) layer.insertBefore(rowOf(line, own), next);
  drawn = lines.map((it) => it.key);
}

function rowOf(line, faults) {
  const classes = new Array(line.length).fill("");
  const isProse = PROSE.test(line);
  for (const found of line.slice(0, LONGEST_COLOURED).matchAll(TOKEN)) {
    let kind = Object.keys(found.groups).find((name) => found.groups[name]);
    if (kind === "word") kind = keywords.includes(found[0]) ? "keyword" : PLAIN_VALUES.includes(found[0]) ? "number" : "";
    if (isProse && (kind === "keyword" || kind === "number")) kind = "";
    classes.fill(kind, found.index, found.index + found[0].length);
  }
  for (const { column, severity } of faults) {
    const start = Math.min([...line].slice(0, column - 1).join("").length, Math.max(0, line.length - 1));
    const length = /^[\p{L}\d_]+|^.*/u.exec(line.slice(start))[0].length;
    for (let at = start; at < start + length; at++) classes[at] += ` ${severity}`;
  }
  const row = document.createElement("div");
  row.className = faults.map((it) => `has-${it.severity}`).join(" ");
  for (let start = 0, end = 1; start < line.length; start = end++) {
    while (classes[end] === classes[start]) end++;
    row.append(Object.assign(document.createElement("span"), { className: classes[start], textContent: line.slice(start, end) }));
  }
  return row;
}

// Where on the screen a place in the text is.
export function boxAt(text, offset) {
  const above = text.slice(0, offset).split("\n");
  const row = layer.children[above.length - 1];
  let left = above.at(-1).length;
  for (const span of row.children) {
    if (left <= span.textContent.length) {
      const range = new Range();
      range.setStart(span.firstChild, left);
      return range.getClientRects()[0] ?? row.getBoundingClientRect();
    }
    left -= span.textContent.length;
  }
  return row.getBoundingClientRect();
}
