// Follows the fight.

const MILLISECONDS_BETWEEN_LOOKS = 700;
const screen = document.querySelector("main");
let shown;

async function look() {
  const response = await fetch(screen.dataset.from).catch(() => null);
  if (response?.status === 403) return location.reload(); // The link was renewed, and the page will say so.
  const text = response?.ok && (await response.text().catch(() => null));
  document.querySelector("#lost").hidden = Boolean(text);
  if (text && text !== shown) screen.innerHTML = shown = text;
  setTimeout(look, MILLISECONDS_BETWEEN_LOOKS);
}

look();
