// Picking a sheet fills in the latecomer's form, and keeps a name that has been typed.

import { pageFrom, redraw } from "./parts.js";

const form = document.querySelector("#latecomer");
const { like, name, side } = Object.fromEntries([...form.elements].map((it) => [it.name, it]));
let suggestedName = name.value;
let isSidePicked = false;

side.addEventListener("change", () => (isSidePicked = true));
like.addEventListener("change", async () => {
  const page = await pageFrom(`${form.action}?${new URLSearchParams({ like: like.value })}`);
  if (!page) return;
  redraw("#sheet", page);
  if (!isSidePicked) side.value = page.querySelector("[name=side]").value;
  if (name.value === suggestedName || !name.value) {
    name.value = suggestedName = page.querySelector("#latecomer [name=name]").value;
  }
});
