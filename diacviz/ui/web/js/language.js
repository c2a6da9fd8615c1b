// The interface's two languages. Static text is named by `data-t` attributes in the HTML.

import { all, byId } from "./dom.js";
import { setup, state } from "./state.js";

/** The translation of a key such as "tabs.reading", with its {placeholders} filled. */
export function t(key, values = {}) {
  const template = key.split(".").reduce((table, part) => table[part], setup.translations[state.language]);
  // Isolates keep a Latin name or a number from reordering the Arabic around it.
  const isolate = (value) => (state.language === "ar" ? `\u2068${value}\u2069` : value);
  return template.replace(/\{(\w+)\}/g, (_, name) => isolate(values[name]));
}

/** The name of something that has it in each language, such as an example. */
export const titleOf = (item) => item.title[state.language];

export const count = (number) => number.toLocaleString("en");

export function percent(share) {
  // Rounding must not make a model look certain.
  if (share < 0.005) return "<1%";
  if (share >= 0.995) return ">99%";
  return `${Math.round(share * 100)}%`;
}

/** A change in a probability, in percentage points. */
export function signed(change) {
  const points = Math.round(change * 100);
  return points === 0 ? "0" : `${points > 0 ? "+" : "−"}${Math.abs(points)}`;
}

export function translatePage() {
  Object.assign(byId("workbench"), { lang: state.language, dir: state.language === "ar" ? "rtl" : "ltr" });
  for (const element of all("[data-t]")) element.textContent = t(element.dataset.t);
  for (const name of ["aria-label", "placeholder"]) {
    for (const element of all(`[data-t-${name}]`)) element.setAttribute(name, t(element.getAttribute(`data-t-${name}`)));
  }
}
