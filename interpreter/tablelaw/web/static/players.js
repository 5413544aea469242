// Follows the fight.

const MILLISECONDS_BETWEEN_LOOKS = 700;
const screen = document.querySelector("main");
let shown;

async function look() {
  const response = await fetch(screen.dataset.from).catch(() => null);
  const text = response?.ok && (await response.text().catch(() => null));
  document.querySelector("#lost").hidden = Boolean(text);
  if (text && text !== shown) screen.innerHTML = shown = text;
  setTimeout(look, MILLISECONDS_BETWEEN_LOOKS);
}

look();
