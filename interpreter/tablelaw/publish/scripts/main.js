function goOn() {
  notify("");
  save();
  showWhatIsKept();
}

function showWhatIsKept() {
  rememberOpenSheet(null);
  if (!kept.fight) showScene();
  else if (kept.fight.build === RULES.build) showFight();
  else showFightOfOtherRules();
}

function arrive() {
  const card = location.hash.slice(1);
  const open = openSheet();
  if (!card) return open ? showSheet(open) : showWhatIsKept();
  // Otherwise the sheet would go along with the address, if that were shared.
  history.replaceState(null, "", location.pathname);
  openCard(card);
}

// A phone's camera opens each card in a new tab, and they must all agree.
function catchUp() {
  load();
  compareWithOtherTabs();
  if (!document.querySelector("form.sheet")) showWhatIsKept();
}
addEventListener("storage", (event) => event.key === STORE && catchUp());
addEventListener("pageshow", (event) => event.persisted && catchUp());
addEventListener("hashchange", arrive);

const machine = await Machine.load();
load();
takeOver();
arrive();
if (navigator.standalone) notify("A scanned card opens in Safari, and never reaches this Home Screen copy.");
if (location.protocol !== "file:") {
  navigator.serviceWorker?.register("offline.js").then(compareWithTheHost, () => {});
}
