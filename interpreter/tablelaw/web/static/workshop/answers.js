// The panels that follow the draft: one action, who wins, and the longer questions.

import { announce, ask, askWithProgress, form, onlyTheLatest } from "./server.js";
import { swap } from "./swapping.js";
import { become, box, select } from "./text.js";

const PAUSE_WHILE_SLIDING = 120;
const SECONDS_TO_WIND_UP = 20;

const byId = (id) => document.getElementById(id);
const [trial, settings, glance, sweeping, answer, underWay] = ["trial", "settings", "glance", "sweeping", "comparison", "under-way"].map(byId);
const [following, weighing] = [onlyTheLatest(), onlyTheLatest()];
const lastSent = {};
let pause;
let ticket; // Of the long question, until it is told to stop.
let windingUp;

// One after the other, since they share the machine. The one being watched goes first.
export async function follow({ withControls = true, panels = [trial, glance] } = {}) {
  const signal = following();
  trial.ariaBusy = glance.ariaBusy = "true";
  if (withControls) renewControls((await ask("controls", {}, signal)) ?? {});
  for (const panel of panels) {
    const found = await ask(panel === trial ? "try" : "glance", {}, signal);
    if (!found) return;
    swap(panel, found.notice);
    panel.ariaBusy = "false";
  }
}

// The draft has a fault, so the figures stay as they were, dimmed.
export function hold() {
  following();
  trial.ariaBusy = glance.ariaBusy = "true";
  for (const panel of [trial, glance]) {
    if (!panel.children.length) panel.innerHTML = '<p class="quiet">This shows once the faults are mended.</p>';
  }
}

export function outdate() {
  answer.classList.toggle("out-of-date", answer.children.length > 0 || !underWay.hidden);
}

function renewControls(sent) {
  for (const element of [settings, sweeping]) {
    if (sent[element.id] === undefined || sent[element.id] === lastSent[element.id]) continue;
    const chosen = [...element.querySelectorAll("[id][name]")].map((it) => [it.id, it.value]);
    element.innerHTML = lastSent[element.id] = sent[element.id];
    for (const [id, value] of chosen) {
      const control = byId(id);
      if (!control.options || [...control.options].some((it) => it.value === value)) control.value = value;
    }
  }
  showFieldsOfQuestion();
}

function showFieldsOfQuestion() {
  for (const field of sweeping.children) field.hidden = !field.dataset.for.includes(form.elements.question.value);
  if (byId("whose")) byId("whose").hidden ||= !form.elements.vary.value.startsWith(".");
  // Each further fight is offered once the one before it has been picked.
  for (const field of sweeping.querySelectorAll(".then + .then")) {
    if (field.previousElementSibling.querySelector("select").value) continue;
    field.hidden = true;
    field.querySelector("select").value = "";
  }
}

function forget(...prefixes) {
  for (const prefix of prefixes) for (const it of trial.querySelectorAll(`[name^="${prefix}"]`)) it.value = "";
}

async function weigh() {
  const bar = underWay.querySelector("progress");
  bar.removeAttribute("value");
  ticket = String(Math.random());
  clearTimeout(windingUp);
  underWay.hidden = false;
  answer.replaceChildren();
  answer.classList.remove("out-of-date");
  if (!byId("charts")) {
    document.head.append(Object.assign(document.createElement("link"), { id: "charts", rel: "stylesheet", href: `${form.dataset.home}/charts.css` }));
  }
  const question = form.elements.question.value;
  const [address, more] = question === "edit" ? ["compare", {}] : [question, { before: "" }];
  const found = await askWithProgress(address, ticket, more, (share) => (bar.value = share), weighing());
  if (!found) return;
  clearTimeout(windingUp);
  underWay.hidden = true;
  answer.innerHTML = found.notice;
  follow({ withControls: false }); // A file that it reads may have changed since they were drawn.
  if (document.activeElement === byId("weigh")) answer.parentElement.scrollIntoView({ behavior: "smooth" });
}

// The fights that are finished are still shown. A second click does not wait for them.
function stop() {
  if (!ticket || !underWay.querySelector("progress").value) return abandon();
  ask("stop", { ticket });
  ticket = null;
  answer.innerHTML = '<p class="quiet" role="status">Stopping, and drawing what there is…</p>';
  windingUp = setTimeout(abandon, SECONDS_TO_WIND_UP * 1000);
}

function abandon() {
  weighing();
  clearTimeout(windingUp);
  underWay.hidden = true;
  answer.classList.remove("out-of-date");
  answer.innerHTML = '<p class="quiet" role="status">Stopped.</p>';
  byId("weigh").focus();
}

async function writeIntoRule(address) {
  const found = await ask(address);
  announce(found.notice, { stays: found.stays });
  const changed = found.text && become(found.text);
  if (changed) select(...changed);
  return found.stays;
}

function rollAgain() {
  form.elements.throw.value = Math.floor(Math.random() * 1e6);
  forget("roll:");
  follow({ withControls: false });
}

const buttons = {
  "weigh": weigh,
  "stop": stop,
  "roll-again": rollAgain,
  "keep-example": () => writeIntoRule("keep-example"),
  "meet-expectations": () => writeIntoRule("meet-expectations"),
  "set-in-encounter": async () => {
    announce((await ask("set-in-encounter")).notice);
    delete lastSent.settings;
    follow();
  },
  "keep-settings": () => {
    writeIntoRule("keep-settings").then((isOverridden) => {
      if (!isOverridden) delete lastSent.settings; // So that the sliders start again from the text.
    });
  },
};
document.addEventListener("click", ({ target }) => buttons[target.id]?.());

// After an edit, the likeliest question is what that edit does.
box.addEventListener("input", () => {
  const { question, before } = form.elements;
  if (before.value && question.value === "compare") question.value = "edit";
}, { once: true });

// A setting is sent only once it has been moved.
settings.addEventListener("input", ({ target }) => {
  target.name = `setting:${target.dataset.setting}`;
  if (target.type === "range") target.nextElementSibling.value = target.value;
  byId("keep-settings").parentElement.hidden = false;
  outdate();
  clearTimeout(pause);
  pause = setTimeout(() => follow({ withControls: false, panels: [glance, trial] }), PAUSE_WHILE_SLIDING);
});

form.addEventListener("change", ({ target }) => {
  if (["baseline", "action"].includes(target.name)) forget("option:", "choice:");
  if (["baseline", "action", "actor"].includes(target.name)) forget("roll:", "target");
  if (["baseline", "action", "actor", "target"].includes(target.name)) outdate();
  if (target.name === "baseline" || trial.contains(target)) follow({ withControls: target.name === "baseline" });
  showFieldsOfQuestion();
});
