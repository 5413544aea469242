// The warnings follow what is picked, and house rules bring their settings with them.

import "./page.js";
import { pageFrom, redraw } from "./parts.js";

const form = document.querySelector("#start");
let rulesChanged = false;

// On the document, so that a rule's alternatives have been unticked by the time that this runs.
document.addEventListener("change", async ({ target }) => {
  if (["name", "dice", "asks_less", "left_to_rules"].includes(target.name) || target.closest("#party")) return;
  rulesChanged ||= target.name === "house_rule";
  const body = new URLSearchParams(new FormData(form)); // As multipart, a large form is refused.
  body.set("preview", "yes");
  const page = await pageFrom(location.href, { method: "POST", body });
  if (!page) return;
  redraw("#notices", page);
  redraw("#notice-count", page);
  const names = (it) => [...it.querySelectorAll("#scene [name], #scene option")].map(idOf).join();
  // Rules that do not load give no fields, and what was typed must not go with them.
  if (rulesChanged && names(page) && names(page) !== names(document)) redraw("#scene", page);
  rulesChanged = false;
});

// A house rule can change a default as well as add a setting.
const idOf = (control) => (control.name ?? control.value) + (control.type === "hidden" ? control.value : "");
