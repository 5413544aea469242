// A button with `data-opens` shows that dialog, with its `data-title` and `data-values` put in.

export function fill(dialog, title, values = {}) {
  if (title) dialog.querySelector("h2").textContent = title;
  for (const [name, value] of Object.entries(values)) dialog.querySelector("form").elements[name].value = value;
}

// Gives the value of the button that closed it, and what was filled in. Null if it was cancelled.
export function show(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  const first = dialog.querySelector("input:not([type=hidden]), textarea, select");
  first?.focus();
  first?.select?.();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    const values = Object.fromEntries(new FormData(dialog.querySelector("form")));
    resolve(dialog.returnValue ? { choice: dialog.returnValue, values } : null);
  }, { once: true }));
}

document.addEventListener("click", async ({ target }) => {
  target.closest("[data-closes]")?.closest("dialog").close();
  const opener = target.closest("[data-opens]");
  if (!opener) return;
  const dialog = document.getElementById(opener.dataset.opens);
  fill(dialog, opener.dataset.title, JSON.parse(opener.dataset.values ?? "{}"));
  const answer = await show(dialog);
  if (answer) dialog.dispatchEvent(new CustomEvent("answered", { detail: answer.values }));
});

// A page that the browser kept for Back would show files as they were.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
