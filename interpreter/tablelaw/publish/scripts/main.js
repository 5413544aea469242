function goOn() {
  notify("");
  save();
  showWhatIsKept();
}

function showWhatIsKept() {
  if (kept.fight) showFight();
  else showScene();
}

function arrive() {
  const card = location.hash.slice(1);
  if (!card) return showWhatIsKept();
  // Otherwise the sheet would go along with the address, if that were shared.
  history.replaceState(null, "", location.pathname);
  openCard(card);
}

// A phone's camera opens each card in a new tab, and they must all agree.
addEventListener("storage", (event) => {
  if (event.key !== STORE) return;
  load();
  if (!document.querySelector("form.sheet")) showWhatIsKept();
});
addEventListener("hashchange", arrive);

const machine = await Machine.load();
load();
arrive();
if (location.protocol !== "file:") {
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}
