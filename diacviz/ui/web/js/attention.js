// Attention: a sentence at a time. Pointing at a letter needs no call to the server.

import { showDialect } from "./composer.js";
import { all, byId, html, keepingFocus, put, whenChanged } from "./dom.js";
import { centre, heatmap, scale, showRowsInSight } from "./heatmap.js";
import { t } from "./language.js";
import { drawLetter, sideName } from "./letter.js";
import { describeMap } from "./maps.js";
import { ARROW_STEPS, clusterOf, options, runningText } from "./parts.js";
import { follow } from "./server.js";
import { canUndo, passage, setup, state, undo, update } from "./state.js";
import { exportMenu } from "./transfer.js";

const MOST_LARGE_WORDS = 12;

let answer = null;
let pointed = null;
let awaitedHiding = null; // The request for the hidden-word test, which is slower and comes after the rest.

const request = () => ({ passage: passage(), anchor: state.anchor, compare: state.compare });
const sides = () => [answer.shown, answer.other].filter(Boolean);
const letterAt = (index) => answer.letters[index - answer.letters[0].index];
const chosenMap = () => (Object.hasOwn(answer.maps, state.map) ? state.map : Object.keys(answer.maps)[0]);
const firstWord = () => answer.anchors[answer.sentence];

/** The letter to come back to: the visitor's choice, else the ending of the chosen word, else the last. */
function chosenLetter() {
  const ofWord = answer.letters.findLast(({ word }) => word + firstWord() === state.word);
  return letterAt(state.letter) ?? ofWord ?? answer.letters.at(-1);
}

const choose = (letter) => update({ letter: letter.index, word: letter.word + firstWord() });

function lightWords(line, side, letter) {
  const weights = answer.maps[side === answer.shown ? "attention" : "other"]?.values[answer.letters.indexOf(letter)];
  all(".word", line).forEach((word, index) => {
    word.style.setProperty("--weight", weights?.[index] ?? 0);
    word.classList.toggle("own", index === letter.word);
  });
  line.querySelector(".chosen")?.classList.remove("chosen");
  const cluster = side.words[letter.word].clusters.indexOf(clusterOf(side.words, letter));
  line.querySelector(".own").children[cluster]?.classList.add("chosen");
}

function point(letter, { reveal }) {
  pointed = letter;
  all(".passage", byId("sentences")).forEach((line, index) => lightWords(line, sides()[index], letter));
  drawLetter(answer, letter);

  const map = byId("heatmap");
  map.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const row = map.querySelector(`[data-letter="${letter.index}"]`);
  row?.setAttribute("aria-current", "true");
  if (row && reveal) centre(map, all("td", row)[row.closest(".words") ? letter.word : 0]);
  showRowsInSight(map);
}

const drawSentences = whenChanged(() => {
  const line = (side) => [
    answer.other && html("p", { class: "note" }, sideName(side)),
    html("div", { class: "arabic passage", dir: "rtl", lang: "ar" }, runningText(side.words)),
  ];
  put(byId("sentences"), sides().map(line));
  put(byId("attention-help"), t(answer.maps.attention ? "attention.help" : "attention.helpWithout"));
  byId("sentences").classList.toggle("long", sides().length * answer.shown.words.length > MOST_LARGE_WORDS);
  byId("pager").hidden = answer.anchors.length < 2;
  byId("previous").disabled = answer.sentence === 0;
  byId("next").disabled = answer.sentence === answer.anchors.length - 1;
  put(byId("sentence-number"), t("attention.sentence", { number: answer.sentence + 1, count: answer.anchors.length }));
});

const drawMap = whenChanged((_, name) => {
  const label = (map) => (map === "other" ? sideName(answer.other) : t(`maps.${map}.name`));
  const choice = (value) =>
    html("label", {}, html("input", { type: "radio", name: "map", value, oninput: () => update({ map: value }) }), label(value));
  keepingFocus(byId("maps"), () => put(byId("maps"), Object.keys(answer.maps).map(choice)));

  const map = answer.maps[name] && describeMap(name, answer, state.endingsOnly);
  put(byId("heatmap"), map ? heatmap(map) : html("p", { class: "note", dir: "auto" }, t("working")));
  put(byId("scale"), map && scale(map));
  if (map) byId("map-and-letter").classList.toggle("wide-map", byId("heatmap").firstChild.matches(".wide"));
  put(byId("map-caption"), t(`maps.${name}.caption`));
  byId("endings-only").parentElement.hidden = name === "transitions";
});

function notice() {
  if (!answer) return null;
  if (answer.letters.length === 0) return t("reading.empty");
  if (!answer.maps.attention) return t("attention.none", { model: answer.shown.model });
  if (answer.shown.words.length === 1) return t("attention.loneWord");
  if (answer.other && !answer.maps.other) return t("attention.noneInOther", { model: answer.other.model });
  if (answer.other?.unhinted && !answer.hinted) return t("attention.noHints");
  if (answer.maps.difference?.values.flat().every((change) => !change)) return t("attention.same");
  return null;
}

function showLetter(letter) {
  drawMap(answer, chosenMap(), answer.maps[chosenMap()], state.endingsOnly, state.language);
  byId("maps").querySelector(`[value="${chosenMap()}"]`).checked = true;
  point(letter, { reveal: !byId("heatmap").matches(":hover") });
}

const followHiding = follow("hide_words", (map, asked) => {
  if (JSON.stringify(asked) !== JSON.stringify(awaitedHiding)) return;
  answer.maps.occlusion = map;
  showLetter(pointed);
});

const followSentence = follow("attend", (given, asked) => {
  answer = given;
  awaitedHiding = answer?.maps?.occlusion === null && { ...asked, compare: "" };
  showDialect(answer?.dialect);
  put(byId("attention-notice"), notice()).hidden = !notice();
  byId("attention-body").hidden = !answer?.letters.length;
  if (byId("attention-body").hidden) return;
  drawSentences(answer, state.language);
  showLetter(chosenLetter());
  if (awaitedHiding) followHiding(awaitedHiding);
});

function moveByKey(event) {
  const current = chosenLetter();
  const next = {
    ArrowDown: answer.letters.find(({ ending, word }) => ending && word > current.word),
    ArrowUp: answer.letters.findLast(({ ending, word }) => ending && word < current.word),
  };
  for (const [key, step] of Object.entries(ARROW_STEPS)) next[key] = letterAt(current.index + step);
  if (!(event.key in next)) return;
  event.preventDefault();
  choose(next[event.key] ?? current);
}

function followPointer(area, { reveal }) {
  const under = ({ target }) => letterAt(Number(target.closest("[data-letter]")?.dataset.letter));
  area.onpointerover = (event) => under(event) && under(event) !== pointed && point(under(event), { reveal });
  area.onpointerleave = () => answer?.letters.length && point(chosenLetter(), { reveal });
  area.onclick = (event) => under(event) && choose(under(event));
}

export function mount() {
  followPointer(byId("sentences"), { reveal: true });
  followPointer(byId("heatmap"), { reveal: false });
  byId("heatmap").onscroll = window.onresize = () => showRowsInSight(byId("heatmap"));
  byId("sentences").onkeydown = moveByKey;
  byId("previous").onclick = () => update({ anchor: answer.anchors[answer.sentence - 1] });
  byId("next").onclick = () => update({ anchor: answer.anchors[answer.sentence + 1] });
  byId("attention-undo").onclick = undo;

  const figure = (name) => ({ view: request(), figure: name, endings_only: state.endingsOnly, letter: chosenLetter().index });
  exportMenu("attention-export", "export_attention", () => figure(chosenMap()));
  exportMenu("probabilities-export", "export_attention", () => figure("probabilities"));
  exportMenu("influence-export", "export_attention", () => figure("influence"));
}

const drawComparisons = whenChanged(() => {
  const models = setup.models.map(({ name }) => [name, name]);
  put(byId("compare"), options([["", t("attention.nothing")], ["unhinted", t("attention.unhinted")], ...models]));
});

export function render() {
  drawComparisons(state.language);
  byId("attention-undo").hidden = !canUndo() || Object.keys(state.pins).length === 0;
  followSentence(request());
}
