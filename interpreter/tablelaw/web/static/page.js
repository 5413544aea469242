// What every page shares.

export const SERVER_IS_GONE = "tablelaw does not answer. Start it again, then retry.";

// The server refuses a second post anyway. This spares the GM the message about it.
const DOUBLE_CLICK_MILLISECONDS = 1500;
let lastPost = -Infinity;
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method === "dialog") return;
  if (event.timeStamp - lastPost < DOUBLE_CLICK_MILLISECONDS) event.preventDefault();
  else lastPost = event.timeStamp;
});

// Of house rules that are alternatives, picking one drops the others.
document.addEventListener("change", ({ target }) => {
  if (!target.checked || !target.dataset.alternative) return;
  for (const other of document.querySelectorAll("[data-alternative]")) {
    if (other !== target && other.dataset.alternative === target.dataset.alternative) {
      other.checked = false;
    }
  }
});

// Picking a house rule picks those that it needs.
document.addEventListener("change", ({ target }) => {
  if (!target.checked || !target.dataset.requires) return;
  const needed = JSON.parse(target.dataset.requires);
  for (const other of document.querySelectorAll("[data-requires]:not(:checked)")) {
    if (needed.includes(other.dataset.row ?? other.value)) other.click();
  }
});

// Keeps `element` filled from the server. Each call drops the answer to any earlier one.
export function filler(element) {
  let underWay;
  return async (address, options = {}) => {
    underWay?.abort();
    underWay = new AbortController();
    element.ariaBusy = "true";
    try {
      const response = await fetch(address, { ...options, signal: underWay.signal });
      element.innerHTML = await response.text();
    } catch (failure) {
      if (failure.name === "AbortError") return;
      element.textContent = SERVER_IS_GONE;
    }
    element.ariaBusy = "false";
  };
}
