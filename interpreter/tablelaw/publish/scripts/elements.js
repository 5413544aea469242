// Everything on the screen is made here, and never from markup, so that text stays text.

const PRIMARY = { class: "primary" };
const MINOR = { class: "minor" };

function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value !== false && value !== undefined) made.setAttribute(name, value);
  }
  made.append(...present(children));
  return made;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);
const box = (kind, ...children) => element("div", { class: kind }, children);
const paragraph = (kind, ...children) => element("p", { class: kind }, children);
const title = (text) => element("h1", { tabindex: "-1" }, text);

function button(label, onclick, attributes = {}) {
  return element("button", { type: "button", onclick, ...attributes }, label);
}

function dropDown(options, chosen, attributes) {
  const items = options.map(([value, label]) =>
    element("option", { value, selected: value === chosen }, label),
  );
  return element("select", attributes, items);
}

// The second half of a double tap would land on whatever another kind of screen has in its place.
const DOUBLE_TAP_MILLISECONDS = 450;
let kindShown;
let settling;

function show(kind, ...parts) {
  if (kindShown && kind !== kindShown) {
    document.body.classList.add("settling");
    clearTimeout(settling);
    settling = setTimeout(() => document.body.classList.remove("settling"), DOUBLE_TAP_MILLISECONDS);
  }
  kindShown = kind;
  document.querySelector("main").replaceChildren(...present(parts));
}

function notify(text) {
  Object.assign(document.querySelector("#notice"), { textContent: text, hidden: !text });
}

const spoken = (name) => name.replaceAll("_", " ");
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
