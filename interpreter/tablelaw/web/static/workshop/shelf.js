// Brings in a file, and marks the GM's own that have faults. The list does not wait for that check.

import "./dialogs.js";

const bring = document.querySelector("#bring");
function send(file) {
  if (!file) return;
  const reader = new FileReader();
  reader.addEventListener("load", () => {
    bring.elements.name.value = file.name;
    bring.elements.data.value = reader.result.split(",")[1] ?? "";
    bring.submit();
  });
  reader.readAsDataURL(file);
}
bring.addEventListener("change", ({ target }) => send(target.files[0]));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  send(event.dataTransfer.files[0]);
});

const own = document.querySelector("#own");
const faults = own ? await fetch(own.dataset.address).then((it) => it.json()).catch(() => ({})) : {};
for (const link of document.querySelectorAll("[data-file]")) {
  const fault = faults[link.dataset.file];
  if (fault) Object.assign(link.querySelector("span"), { className: "failed", textContent: `Has a fault: ${fault}` });
}
