// Save, and the other buttons at the top.

import { fill, show } from "./dialogs.js";
import { announce, ask, form } from "./server.js";
import { become, box } from "./text.js";

const { file, seen } = form.elements;
const [title, standing, naming, conflict] = ["name", "standing", "naming", "conflict"].map((id) => document.getElementById(id));
let savedText = form.dataset.holdsWork ? null : box.value;
let pending = Promise.resolve();

// Changes that are on their way to the text. Saving waits for them.
export const whenSettled = (work) => (pending = pending.then(work, work));

function showStanding() {
  standing.textContent = !seen.value ? standing.dataset.unsaved : box.value === savedText ? `Saved as ${file.value}` : "Changed since it was saved";
  for (const button of form.querySelectorAll("#revert, [data-opens=delete]")) button.disabled = !seen.value;
}

// `sent` is the text as it was posted, since the GM may have typed on.
function adopt(answer, sent = box.value) {
  announce(answer.notice);
  if (!answer.seen) return false;
  [file.value, seen.value, savedText] = [answer.file, answer.seen, answer.text];
  if (box.value === sent) become(answer.text);
  title.textContent = answer.file.split("/").at(-1).replace(/\.ya?ml$/, "");
  document.title = `${title.textContent} · tablelaw`;
  history.replaceState(null, "", answer.address);
  showStanding();
  return true;
}

async function keep(address, more = {}) {
  const sent = box.value;
  const answer = await ask(address, more);
  if (!answer.conflict) return adopt(answer, sent);
  conflict.firstElementChild.innerHTML = answer.conflict;
  const showing = show(conflict);
  conflict.querySelector(".changes :is(ins, del)")?.scrollIntoView({ block: "center" });
  switch ((await showing)?.choice) {
    case "both": return keep("save-copy");
    case "mine": return keep("save", { file: answer.theirs.file, seen: answer.theirs.seen });
    case "theirs": adopt(answer.theirs); return false;
    default: announce(answer.notice); return false;
  }
}

function save() {
  if (document.activeElement.dataset.do) document.activeElement.blur(); // A cell counts once it is left.
  return whenSettled(() => keep("save"));
}

async function underNewName(heading, address) {
  fill(naming, heading, { name: title.textContent });
  const answer = await show(naming);
  if (answer) whenSettled(() => keep(address, answer.values));
}

async function startFight() {
  const baseline = form.elements.baseline;
  const encounter = baseline ? baseline.value || baseline.options[0].value : null;
  if (!(await save())) return;
  const choice = encounter ? { encounter, house_rule: title.textContent } : { encounter: file.value };
  location.assign(`${form.dataset.start}?${new URLSearchParams(choice)}`);
}

const buttons = {
  "save": save,
  "start-fight": startFight,
  "rename": () => underNewName("Rename", "rename"),
  "save-copy": () => underNewName("Save a copy", "save-copy"),
  "download": () => postTo("download", "_blank"),
  "own-rulebook": () => postTo("rulebook", "_blank"),
  "revert": async () => adopt(await ask("revert")),
};
form.addEventListener("click", ({ target }) => buttons[target.id]?.());

// For a page that opens elsewhere, or a file, with the text as it stands.
function postTo(address, target) {
  const sender = Object.assign(document.createElement("form"), { method: "post", action: `${form.dataset.home}/${address}`, target, hidden: true });
  for (const { name, value } of [file, box]) sender.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  document.body.append(sender);
  sender.submit();
  sender.remove();
}

document.querySelector("#delete").addEventListener("answered", async () => {
  const answer = await ask("delete");
  if (!answer.address) return announce(answer.notice);
  savedText = box.value;
  location.replace(answer.address);
});

document.querySelector("#publish")?.addEventListener("answered", async ({ detail }) => {
  announce('<p class="notice">Writing the pages…</p>');
  announce((await ask("publish", detail)).notice, { stays: true });
});

document.addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (!document.querySelector("dialog[open]")) save();
});

box.addEventListener("input", showStanding);
addEventListener("beforeunload", (event) => {
  const isBeingTyped = document.activeElement.typed && document.activeElement.dataset.do;
  if (box.value !== savedText || isBeingTyped) event.preventDefault();
});
showStanding();
