// Draws parts of a page afresh from the server. Each call drops the answer to any earlier one.

let underWay;

export async function pageFrom(address, options = {}) {
  underWay?.abort();
  underWay = new AbortController();
  try {
    const response = await fetch(address, { ...options, signal: underWay.signal });
    const text = await response.text();
    return response.ok ? new DOMParser().parseFromString(text, "text/html") : null;
  } catch {
    return null; // The form still works, and the server reads it the same way.
  }
}

export function redraw(selector, page) {
  document.querySelector(selector).replaceWith(page.querySelector(selector));
}
