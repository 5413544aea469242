// The table's keys, the odds of whatever action is picked, and keeping up with the fight.

import { SERVER_IS_GONE, filler } from "./page.js";
import "./question.js";
import "./standing.js";

const table = document.querySelector("[data-fight]");

document.addEventListener("keydown", (event) => {
  const isWriting = event.target.matches("select, input:not([type])");
  if ((isWriting && !event.altKey) || event.repeat || event.ctrlKey || event.metaKey) return;
  // With Alt held, some keyboards give another sign in place of the letter.
  const letter = (event.altKey ? event.code.replace("Key", "") : event.key).toLowerCase();
  const buttons = [...document.querySelectorAll("[aria-keyshortcuts]")];
  const button = buttons.find((each) => each.ariaKeyShortcuts === letter);
  if (button) {
    event.preventDefault();
    button.click();
  }
});

// A refused step is shown at the address that it was posted to, which cannot be opened again.
history.replaceState(null, "", table.dataset.fight);

// Back can bring a page out of the browser's cache, with a question that was answered long ago.
addEventListener("pageshow", async ({ persisted }) => {
  if (!persisted && performance.getEntriesByType("navigation")[0]?.type !== "back_forward") return;
  const moment = await fetch(`${table.dataset.fight}/moment`).then((it) => it.text(), () => null);
  if (moment !== null && moment !== table.dataset.moment) location.reload();
});

// Faces that are half typed are still there after a correction, a latecomer or a look at the log.
const HALF_TYPED = "tablelaw-half-typed";
const boxes = [...document.querySelectorAll("#question :is([name=faces], [name=score])")];
const textOf = (selector) => document.querySelector(selector).textContent;
const asked = [table.dataset.fight, ...[".eyebrow", "#asked"].map(textOf)].join();
const [askedThen, ...typedThen] = JSON.parse(sessionStorage.getItem(HALF_TYPED) ?? "[]");
boxes.forEach((box, index) => {
  if (asked === askedThen && boxes.every((it) => !it.defaultValue)) box.value = typedThen[index];
  box.addEventListener("input", () => {
    sessionStorage.setItem(HALF_TYPED, JSON.stringify([asked, ...boxes.map((it) => it.value)]));
  });
});

// Typed dice are sent from here, so that a lost connection leaves them on the page to send again.
// A refusal changes nothing, so it is posted once more in the usual way to show its page.
let isRefused = false;
boxes[0]?.form.addEventListener("submit", async (event) => {
  if (isRefused) return;
  event.preventDefault();
  const { target: form, submitter } = event;
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const post = { method: "POST", body: new FormData(form, submitter), redirect: "manual" };
  const response = await fetch(form.getAttribute("action"), post).catch(() => null);
  const unsent = document.querySelector("#unsent");
  unsent.hidden = Boolean(response);
  if (!response) {
    form.ariaBusy = null;
    unsent.textContent = SERVER_IS_GONE;
    return;
  }
  sessionStorage.removeItem(HALF_TYPED);
  isRefused = response.type !== "opaqueredirect";
  if (isRefused) form.requestSubmit(submitter);
  else location.reload();
});

const odds = document.querySelector("#odds");
if (odds) {
  const form = odds.closest("form");
  const fillOdds = filler(odds);
  const showOdds = () => {
    const plan = new FormData(form);
    const blanks = [...form.querySelectorAll("template")];
    odds.innerHTML = blanks.find((it) => it.dataset.action === plan.get("action")).innerHTML;
    // A refusal in place of the tiles takes up the same room.
    odds.style.minHeight = "";
    odds.style.minHeight = `${odds.getBoundingClientRect().height}px`;
    fillOdds(`${odds.dataset.from}?${new URLSearchParams(plan)}`);
  };
  form.addEventListener("change", ({ target }) => {
    // A box for spending is inside the odds, and must stay there until they come back.
    if (target.name === "spend") fillOdds(`${odds.dataset.from}?${new URLSearchParams(new FormData(form))}`);
    else if (!["dice", "always"].includes(target.name)) showOdds();
  });
  showOdds();
}
