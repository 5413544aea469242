// The rule as sentences. The text stays the one truth: each pick goes to the server, which sends
// back the new text and the sentences for it.

import { whenSettled } from "./saving.js";
import { announce, ask, form } from "./server.js";
import { swap } from "./swapping.js";
import { become, box } from "./text.js";

const builder = document.querySelector("#builder");
let drawnFor = null;

function change(what) {
  builder.ariaBusy = "true";
  return whenSettled(async () => {
    const answer = await ask("build", what);
    if (what.do) announce(answer.notice);
    if (answer.shown === undefined) return what.do ? void change({}) : swap(builder, answer.notice);
    drawnFor = answer.text;
    if (what.do) {
      const focused = document.activeElement;
      become(answer.text);
      focused.focus({ preventScroll: true });
    }
    swap(builder, answer.shown);
    builder.ariaBusy = "false";
  });
}

export function follow() {
  if (drawnFor !== box.value) change({});
}

builder.addEventListener("change", ({ target }) => change({ ...target.dataset, value: target.value }));
builder.addEventListener("click", ({ target }) => target.matches("button[data-do]") && change({ ...target.dataset }));
form.addEventListener("reconnected", () => change({}));
follow();
