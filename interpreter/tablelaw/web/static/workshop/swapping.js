// Puts new HTML in place of old, keeping the elements that are still there. So nobody who is
// typing, clicking or scrolling in it is disturbed.

export function swap(element, html) {
  const focused = document.activeElement;
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html });
  matchChildren(element, fresh.content);
  if (!focused.isConnected) document.getElementById(focused.id)?.focus({ preventScroll: true });
}

function matchChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  while (old.childNodes.length > wanted.length) old.lastChild.remove();
  wanted.forEach((node, index) => {
    const there = old.childNodes[index];
    if (!there) old.append(node);
    else if (there.nodeName !== node.nodeName || there.id !== node.id) there.replaceWith(node);
    else if (node instanceof Element) match(there, node);
    else there.nodeValue = node.nodeValue;
  });
}

function match(old, fresh) {
  const { value, checked } = fresh;
  const isBeingTyped = old === document.activeElement && "typed" in old;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    fresh.hasAttribute(name) ? old.setAttribute(name, fresh.getAttribute(name)) : old.removeAttribute(name);
  }
  matchChildren(old, fresh);
  if (!old.matches("input, select") || isBeingTyped) return;
  if (old.value !== value) old.value = value;
  if (old.type === "checkbox") old.checked = checked;
}

document.addEventListener("input", ({ target }) => (target.typed = true), { capture: true });
document.addEventListener("change", ({ target }) => delete target.typed, { capture: true });
