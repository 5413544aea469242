// Asking the server, and putting its answers into the page.

import { SERVER_IS_GONE } from "../page.js";

export const form = document.querySelector("#draft");
const toast = document.querySelector("#saved");
const SECONDS_OF_GOOD_NEWS = 6;
const SECONDS_BETWEEN_TRIES = 3;

function post(address, more, signal) {
  const body = new URLSearchParams(new FormData(form));
  for (const [name, value] of Object.entries(more)) body.set(name, value);
  return fetch(`${form.dataset.home}/${address}`, { method: "POST", body, signal });
}

// Gives the JSON that was sent, or else {notice} with the HTML. It is null if it was called off.
export async function ask(address, more = {}, signal = undefined) {
  try {
    const response = await post(address, more, signal);
    const isJson = response.headers.get("Content-Type").includes("json");
    return isJson ? await response.json() : { notice: withoutPage(await response.text()) };
  } catch (failure) {
    return unanswered(failure);
  }
}

// The same for slow work, which sends a line now and then to say how far it has come.
// `ticket` is the name by which it can be stopped.
export async function askWithProgress(address, ticket, more, onProgress, signal) {
  try {
    const response = await post(address, { ...more, progress: ticket }, signal);
    if (!response.ok) return { notice: withoutPage(await response.text()) };
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let unread = "", part; !(part = await reader.read()).done; ) {
      const lines = (unread + part.value).split("\n");
      unread = lines.pop();
      for (const news of lines.map((line) => JSON.parse(line))) {
        if ("html" in news) return { notice: withoutPage(news.html) };
        onProgress(news.done / news.wanted);
      }
    }
    throw new Error("The answer broke off.");
  } catch (failure) {
    return unanswered(failure);
  }
}

// A failure of the server's own comes as a whole page, of which only the message is wanted.
function withoutPage(html) {
  if (!html.startsWith("<!doctype")) return html;
  return new DOMParser().parseFromString(html, "text/html").querySelector(".notice")?.outerHTML ?? "";
}

let waitingForServer;
function unanswered(failure) {
  if (failure.name === "AbortError") return null;
  waitingForServer ??= setInterval(async () => {
    if (!(await fetch(import.meta.url, { method: "HEAD" }).catch(() => null))) return;
    waitingForServer = clearInterval(waitingForServer);
    for (const notice of document.querySelectorAll(".server-is-gone")) notice.remove();
    form.dispatchEvent(new Event("reconnected"));
  }, SECONDS_BETWEEN_TRIES * 1000);
  return { notice: `<p class="notice error server-is-gone" role="alert">${SERVER_IS_GONE}</p>` };
}

// Each call gives a new signal, and calls off whatever had the one before.
export function onlyTheLatest() {
  let underWay;
  return () => {
    underWay?.abort();
    underWay = new AbortController();
    return underWay.signal;
  };
}

// A message that stays in view wherever the page is scrolled. Bad news stays until it is clicked.
let fading;
export function announce(html, { stays = false } = {}) {
  toast.innerHTML = html ?? "";
  clearTimeout(fading);
  if (stays || toast.querySelector(".error, .warning")) return;
  fading = setTimeout(() => toast.replaceChildren(), SECONDS_OF_GOOD_NEWS * 1000);
}
toast.addEventListener("click", () => getSelection().isCollapsed && toast.replaceChildren());
