// Whether these are the newest rules, and what changed in them.

const SECONDS_OF_PATIENCE = 3;

function sayHowFresh(text, offersReload = false) {
  const line = document.querySelector("#freshness");
  line.replaceChildren(...present([text, offersReload && button("Load them", () => location.reload(), MINOR)]));
  line.hidden = !text;
}

// Another tab may have brought newer rules to this phone.
function compareWithOtherTabs() {
  const isBehind = kept.version && kept.version !== RULES.edition.version;
  if (isBehind) sayHowFresh("This tab has old rules. Newer ones are on this phone.", true);
}

// With a slow host the page comes from the phone's own copy, while the worker goes on asking.
async function compareWithTheHost() {
  const { active } = await navigator.serviceWorker.ready;
  const mayBeOld = () => sayHowFresh("The host does not answer, so these rules may be out of date.");
  const patience = setTimeout(mayBeOld, SECONDS_OF_PATIENCE * 1000);
  navigator.serviceWorker.onmessage = ({ data: newest }) => {
    clearTimeout(patience);
    if (!newest) mayBeOld();
    else if (newest === RULES.edition.version) sayHowFresh("");
    else sayHowFresh("Newer rules have arrived.", true);
  };
  active.postMessage("Which version is the newest?");
}

function whatChanged() {
  if (!kept.hasNews || kept.version !== RULES.edition.version) return null;
  const dismiss = () => {
    kept.hasNews = false;
    goOn();
  };
  return element(
    "section",
    { class: "news" },
    element("h2", {}, "The rules are new"),
    RULES.changes && [
      paragraph("quiet", `Since version ${RULES.changes.since}:`),
      element("pre", {}, RULES.changes.text),
    ],
    box("row", button("Got it", dismiss, MINOR)),
  );
}
