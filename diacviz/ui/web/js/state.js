// Everything a visitor has typed or chosen. It lives here in the browser; the server keeps nothing between calls.

import { all, byId } from "./dom.js";

/** What the server says once: models, examples, limits, marks and translations. */
export const setup = {};

export const state = {
  tab: "reading",
  language: "en",
  model: "",

  text: "",
  pins: {}, // A letter's offset in the text, in code points -> its class.
  style: "modern",
  endings: "full",
  minConfidence: 0,
  onlyAmbiguous: false,
  wordList: "",
  buckwalter: false,

  word: -1, // Indices in the whole text; -1 leaves the choice to the view.
  letter: -1,
  anchor: 0, // A word of the sentence that the attention view shows.
  compare: "",
  map: "attention",
  endingsOnly: false,

  passage: "",
  gold: "",
  rate: 30,
  route: "encoder",

  source: "benchmark",
  scoring: "",
  errorsOnly: true,
  rates: false,
  cell: "",

  encoding: "utf-8",
  kind: "",
  columns: "",
  output: "same",
};

const listeners = [];
const earlier = [];

export const onUpdate = (listener) => listeners.push(listener);

export function update(changes = {}) {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
}

/** An update of the text or its pins, which Undo can take back. */
export function edit(changes) {
  const { text, pins, word, letter, anchor } = state;
  earlier.push({ text, pins, word, letter, anchor });
  update(changes);
}

export const canUndo = () => earlier.length > 0;
export const undo = () => update(earlier.pop());

export const chosenModel = () => setup.models.find(({ name }) => name === state.model);

/** The model's options, under the server's names. */
export const options = () => ({
  model: state.model,
  style: state.style,
  endings: state.endings,
  min_confidence: state.minConfidence / 100,
  only_ambiguous: state.onlyAmbiguous,
  word_list: state.wordList,
});

export const passage = () => ({ text: state.text, pins: state.pins, options: options() });

function valueOf(control) {
  if (control.type === "checkbox") return control.checked;
  return control.type === "range" ? Number(control.value) : control.value;
}

/** Let each control with a `data-state` attribute set the field that it names. */
export function bindControls() {
  byId("workbench").addEventListener("input", ({ target }) => {
    if (target.dataset.state) update({ [target.dataset.state]: valueOf(target) });
  });
}

export function showControls() {
  for (const control of all("[data-state]")) {
    const value = state[control.dataset.state];
    if (control.type === "checkbox") control.checked = value;
    else if (control.type === "radio") control.checked = control.value === value;
    else if (valueOf(control) !== value) control.value = value;
  }
}
