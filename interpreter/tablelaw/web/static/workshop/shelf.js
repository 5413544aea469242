// Marks the GM's files that have faults. Checking takes a moment, so the list does not wait for it.

import "./dialogs.js";

const own = document.querySelector("#own");
const faults = own ? await fetch(own.dataset.address).then((it) => it.json()).catch(() => ({})) : {};
for (const link of document.querySelectorAll("[data-file]")) {
  const fault = faults[link.dataset.file];
  if (fault) Object.assign(link.querySelector("span"), { className: "failed", textContent: `Has a fault: ${fault}` });
}
