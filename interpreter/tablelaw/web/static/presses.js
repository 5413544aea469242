// One press makes one step, even when the next page loads while the press is still going on.

const DOUBLE_CLICK_MILLISECONDS = 550;
const LAST_CLICK = "tablelaw-last-click";

// The second half of a double click would land on whatever the new page has in that place.
const clickedAt = Number(sessionStorage.getItem(LAST_CLICK));
function settle() {
  const left = DOUBLE_CLICK_MILLISECONDS - Math.abs(Date.now() - clickedAt);
  if (document.documentElement.classList.toggle("settling", left > 0)) setTimeout(settle, left);
}
settle();

document.addEventListener("click", (event) => {
  if (!event.detail || !event.target.closest("button")) return; // A key makes a click of no detail.
  if (event.detail > 1) event.preventDefault();
  else sessionStorage.setItem(LAST_CLICK, Date.now());
});

// A held key would answer question after question.
document.addEventListener("keydown", (event) => {
  const presses = event.key === "Enter" || (event.key === " " && event.target.matches("button"));
  if (event.repeat && presses) event.preventDefault();
});
