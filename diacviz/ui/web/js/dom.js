// Building the page. Text enters only as text nodes and attributes, so a visitor's text is never markup.

export const byId = (id) => document.getElementById(id);
export const all = (selector, within = byId("workbench")) => [...within.querySelectorAll(selector)];

const isPresent = (value) => value !== null && value !== undefined && value !== false;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  return put(element, children);
}

/** Replace an element's children; nested lists are flattened, and null or false is left out. */
export function put(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Wrap a costly drawing function, so that it runs only when an argument has changed. */
export function whenChanged(draw) {
  let last = null;
  return (...given) => {
    if (last?.every((value, index) => value === given[index])) return;
    last = given;
    draw(...given);
  };
}

/** Redraw a list of buttons, and keep the keyboard's focus at the same place in it. */
export function keepingFocus(container, draw) {
  const place = all("button, input", container).indexOf(document.activeElement);
  draw();
  const controls = all("button, input", container);
  if (place >= 0) controls[Math.min(place, controls.length - 1)]?.focus({ preventScroll: true });
}
