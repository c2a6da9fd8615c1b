// Read and correct: the marked text, a word's other readings, and what a pin changed.

import { showDialect } from "./composer.js";
import { all, byId, html, keepingFocus, put, whenChanged } from "./dom.js";
import { t } from "./language.js";
import { ARROW_STEPS, arabic, change, meter, runningText } from "./parts.js";
import { follow } from "./server.js";
import { canUndo, edit, passage, state, undo, update } from "./state.js";
import { copy, download } from "./transfer.js";

let shown = { answer: null, request: null, changes: [] };

const wordElement = (index) => byId("marked").querySelector(`[data-word="${index}"]`);
const choose = (word) => update({ word, letter: -1, anchor: word });

/** The word whose readings are shown: the visitor's choice, or else the least sure. */
const chosenWord = () => (shown.answer.words[state.word]?.offsets.length ? state.word : shown.answer.least_sure);

function pinWord(pins) {
  const word = chosenWord();
  const { offsets } = shown.answer.words[word];
  const others = Object.entries(state.pins).filter(([offset]) => !offsets.includes(Number(offset)));
  edit({ word, pins: { ...Object.fromEntries(others), ...pins } });
}

/** The words that differ from the answer before, if nothing but the pins differs between the requests. */
function changesSince(before, answer, request) {
  const apartFromPins = (asked) => JSON.stringify({ ...asked, pins: null });
  if (!before.answer || !answer || apartFromPins(before.request) !== apartFromPins(request)) return null;
  return answer.words
    .map((word, index) => ({ index, from: before.answer.words[index].text, to: word.text }))
    .filter(({ from, to }) => from !== to);
}

const drawText = whenChanged((answer) => {
  const asButton = (word) => (word.offsets.length && !word.repeat ? { role: "button", tabindex: -1 } : {});
  put(byId("marked"), answer && [runningText(answer.words, asButton), answer.after]);
  put(byId("buckwalter"), answer?.buckwalter);
  for (const { index } of shown.changes ?? []) wordElement(index).classList.add("changed");
});

function drawChanges(changes) {
  byId("changes").hidden = !changes;
  if (!changes) return;
  const title = html("span", { class: "note" }, t(changes.length ? "reading.changed" : "reading.unchanged"));
  put(byId("changes"), title, changes.map(({ from, to }) => change(from, to)));
}

const followReadings = follow("readings", (readings) => {
  const button = ({ text, probability, pins, chosen }) =>
    html("button", { "aria-pressed": `${chosen}`, onclick: () => pinWord(pins) }, arabic(text), meter(probability));
  keepingFocus(byId("readings"), () => put(byId("readings"), readings?.map(button)));
});

function drawChosenWord(request) {
  const word = shown.answer ? chosenWord() : null;
  byId("word").hidden = word === null;
  byId("reading-empty").hidden = word !== null || !shown.answer;
  if (word === null) return;
  byId("word").classList.toggle("following", word === state.word);
  for (const element of all("[aria-current]", byId("marked"))) Object.assign(element, { ariaCurrent: null, tabIndex: -1 });
  Object.assign(wordElement(word), { ariaCurrent: "true", tabIndex: 0 });
  byId("unpin").hidden = !shown.answer.words[word].offsets.some((offset) => offset in state.pins);
  followReadings({ passage: request, offset: shown.answer.words[word].offsets[0] });
}

const followText = follow("read", (answer, request) => {
  if (answer !== shown.answer) shown = { answer, request, changes: changesSince(shown, answer, request) };
  drawText(answer);
  drawChanges(shown.changes);
  drawChosenWord(request);
  showDialect(answer?.dialect);
  byId("copy").disabled = !answer;
});

function moveByKey(event) {
  const words = all('[role="button"]', byId("marked"));
  const place = words.indexOf(event.target);
  if (event.key === "Enter" || event.key === " ") {
    byId("readings").querySelector("button")?.focus();
  } else if (event.key in ARROW_STEPS) {
    const next = words[place + ARROW_STEPS[event.key]] ?? event.target;
    choose(Number(next.dataset.word));
    next.focus();
  } else return;
  event.preventDefault();
}

export function mount() {
  byId("marked").onclick = ({ target }) => {
    const word = target.closest('[role="button"]');
    if (!word) return;
    choose(Number(word.dataset.word));
    word.scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  byId("marked").onkeydown = moveByKey;
  byId("readings").onkeydown = ({ key }) => key === "Escape" && wordElement(chosenWord()).focus();
  byId("copy").onclick = () => copy(shown.answer.text, t("copy.done"));
  byId("undo").onclick = undo;
  byId("unpin").onclick = () => pinWord({});
  byId("clear-pins").onclick = () => edit({ pins: {} });
  byId("explain").onclick = () => {
    const word = chosenWord();
    update({ tab: "attention", word, letter: -1, anchor: word });
    byId("tab-attention").focus();
  };
  for (const button of all("button", byId("download"))) {
    button.onclick = () => download("export_text", { passage: passage(), format: button.value });
  }
}

export function render() {
  byId("undo").disabled = !canUndo();
  byId("clear-pins").hidden = Object.keys(state.pins).length === 0;
  byId("buckwalter").hidden = !state.buckwalter;
  followText(passage());
}
