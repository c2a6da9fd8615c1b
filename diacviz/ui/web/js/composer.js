// The text box and its options, which the reading and attention views share.

import { byId, html, put, whenChanged } from "./dom.js";
import { t, titleOf } from "./language.js";
import { options } from "./parts.js";
import { call } from "./server.js";
import { chosenModel, edit, setup, state, update } from "./state.js";
import { onFile, opening, withEncoding } from "./transfer.js";

const TYPING_PAUSE_MILLISECONDS = 400;
const UNCHOSEN = { word: -1, letter: -1 };

let typing;

/** The state after an edit. Pins follow their letters, and those of the words that it touched are dropped. */
function edited(before, after) {
  const [old, now] = [[...before], [...after]];
  const shortest = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === now[head]) head += 1;
  while (tail < shortest - head && old.at(-1 - tail) === now.at(-1 - tail)) tail += 1;

  const inWord = (character = "") => /[\p{L}\p{M}]/u.test(character);
  if (inWord(old[head]) || inWord(now[head])) while (inWord(old[head - 1])) head -= 1;
  if (inWord(old.at(-1 - tail)) || inWord(now.at(-1 - tail))) while (inWord(old[old.length - tail])) tail -= 1;

  const moved = {};
  for (const [key, label] of Object.entries(state.pins)) {
    const offset = Number(key);
    if (offset < head) moved[offset] = label;
    else if (offset >= old.length - tail) moved[offset + now.length - old.length] = label;
  }
  const isNewText = 2 * (head + tail) < old.length;
  return { text: after, pins: moved, anchor: isNewText ? 0 : state.anchor, ...UNCHOSEN };
}

function submit() {
  clearTimeout(typing);
  const text = byId("text").value;
  if (text === state.text) update();
  else edit(edited(state.text, text));
}

/** Replace the text with another, such as an example or a file's. */
export function openText(text, changes = {}) {
  clearTimeout(typing);
  byId("text").value = text;
  edit({ text, pins: {}, anchor: 0, ...UNCHOSEN, ...changes });
}

/** The state that shows an example. The model changes only if it was not made for the example's variety. */
export function exampleState({ text, variety, word = -1, style = "modern" }) {
  const suited = setup.models.filter(({ varieties }) => varieties.includes(variety));
  const narrowest = suited.toSorted((a, b) => a.varieties.length - b.varieties.length)[0];
  return { text, word, anchor: Math.max(word, 0), style, model: (suited.includes(chosenModel()) ? chosenModel() : narrowest).name };
}

function showMoreOptions(shown) {
  byId("more-options").hidden = !shown;
  byId("more").ariaExpanded = shown;
}

async function openFile(file) {
  try {
    openText(await call("extract", opening(file)));
  } catch (error) {
    showMoreOptions(true); // The remedy is usually there: the encoding, or a column.
    throw error;
  }
}

export function mount() {
  byId("text").oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(submit, TYPING_PAUSE_MILLISECONDS);
  };
  byId("run").onclick = submit;
  byId("examples").onchange = ({ target }) => {
    const example = setup.examples[target.value];
    target.value = "";
    openText(example.text, exampleState(example));
  };
  byId("more").onclick = () => showMoreOptions(byId("more-options").hidden);
  onFile("text-file", setup.limits.upload, openFile);
  onFile("word-list-file", setup.limits.upload, async (file) =>
    update({ wordList: await call("read_word_list", { file: withEncoding(file) }) }),
  );
}

const drawExamples = whenChanged(() => {
  const groups = Map.groupBy(setup.examples.entries(), ([, example]) => example.group);
  put(
    byId("examples"),
    html("option", { value: "", hidden: "" }, t("composer.examples")),
    [...groups].map(([group, entries]) =>
      html("optgroup", { label: t(`examples.${group}`) }, options(entries.map(([index, one]) => [index, titleOf(one)]))),
    ),
  );
});

// Only a new text replaces the box's content, so that what is being typed survives other updates.
const drawText = whenChanged((text) => {
  if (byId("text").value !== text) byId("text").value = text;
});

export function render() {
  drawExamples(state.language);
  drawText(state.text);
  put(byId("min-confidence-shown"), `${state.minConfidence}%`);
}

/** Say so if the text looks like a dialect that the chosen model does not read. */
export function showDialect(dialect) {
  const shown = Boolean(dialect) && ["reading", "attention"].includes(state.tab);
  byId("dialect").hidden = !shown;
  if (!shown) return;
  const change = html("button", { onclick: () => update({ model: dialect }) }, t("dialect.use", { model: dialect }));
  put(byId("dialect"), html("span", {}, t(`dialect.${dialect}`)), change);
}
