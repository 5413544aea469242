// Puts the values that a Change button stands for into the dialog, before that opens.

import "./dialogs.js";

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.opens) return;
  const parts = target.parentElement.querySelector(":scope > template")?.content.cloneNode(true);
  document.querySelector("#parts").replaceChildren(parts ?? "");
}, { capture: true });
