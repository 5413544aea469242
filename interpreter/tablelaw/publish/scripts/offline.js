// Keeps the referee and the rules on the phone. A browser takes this only as a file of its own.

const PAGES = ["index.html", "rules.html"].map((name) => new URL(name, location).href);
const CACHE = `tablelaw:${registration.scope}`;
// A venue's signal is more often feeble than absent.
const PATIENCE_MILLISECONDS = 2000;

async function refreshed() {
  // Asked only whether a page has changed, a host goes by its date, which a new page can share.
  const pages = await Promise.all(PAGES.map((page) => fetch(page, { cache: "reload" })));
  const texts = await Promise.all(pages.map((page) => page.text()));
  // A network's sign-in page, or a host's error, must not take the place of the real ones.
  if (!texts.every((text) => text.includes("Written by tablelaw publish"))) throw new Error();
  const cache = await caches.open(CACHE);
  const headers = { "Content-Type": "text/html; charset=utf-8" };
  await Promise.all(
    PAGES.map((page, index) => cache.put(page, new Response(texts[index], { headers }))),
  );
  return JSON.parse(/id="memo">(.*?)<\/script>/s.exec(texts[1])[1]).version;
}

async function answer(request, page, refreshing) {
  await Promise.race([refreshing, new Promise((done) => setTimeout(done, PATIENCE_MILLISECONDS))]);
  return (await caches.match(page, { cacheName: CACHE })) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(refreshed().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("message", (event) => {
  const newest = refreshed().catch(() => null);
  event.waitUntil(newest.then((version) => event.source.postMessage(version)));
});

addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const page = origin + pathname.replace(/\/$/, "/index.html").replace(/\/rules$/, "/rules.html");
  if (!PAGES.includes(page)) return;
  const refreshing = refreshed().catch(() => {});
  event.waitUntil(refreshing);
  event.respondWith(answer(event.request, page, refreshing));
});
