// The panel beside the heatmap: one letter's classes, and what each other word means to it.

import { byId, html, keepingFocus, put } from "./dom.js";
import { percent, signed, t } from "./language.js";
import { arabic, clusterOf, markName, markSample, meter, number, row, table } from "./parts.js";
import { edit, state } from "./state.js";

const CLASSES_SHOWN = 4;

export const sideName = (side) => (side.unhinted ? t("attention.unhinted") : side.model);

function drawClasses({ shown, other }, letter, place) {
  const probabilities = shown.probabilities[place];
  const weight = (label) => Math.max(probabilities[label], other?.probabilities[place][label] ?? 0);
  const likeliest = [...probabilities.keys()].sort((a, b) => weight(b) - weight(a)).slice(0, CLASSES_SHOWN);
  const pin = (label) => edit({ letter: letter.index, pins: { ...state.pins, [letter.offset]: label } });
  const button = (label) =>
    html(
      "button",
      {
        "aria-pressed": `${label === shown.labels[place]}`,
        title: t("attention.pin"),
        disabled: !letter.open && "",
        onclick: () => pin(label),
      },
      markSample(label),
      html("span", {}, markName(label)),
      html("span", {}, meter(probabilities[label]), other && meter(other.probabilities[place][label], { kind: "second" })),
    );
  keepingFocus(byId("probabilities"), () => put(byId("probabilities"), likeliest.map(button)));
}

function drawInfluence({ shown, other, maps }, letter, place) {
  const change = (value) => meter(value, { text: signed(value), kind: value < 0 ? "negative" : "" });
  const columns = [
    [other ? sideName(shown) : t("attention.weight"), maps.attention, meter],
    [other && sideName(other), maps.other, (value) => meter(value, { kind: "second" })],
    [t("attention.whenHidden"), maps.occlusion, change],
  ].filter(([, map]) => map !== undefined);
  const cell = (value, draw) => (value === null || value === undefined ? "–" : draw(value));
  const cells = (word) => columns.map(([, map, draw]) => (map ? cell(map.values[place][word], draw) : "…"));
  const importance = (word) => Math.max(...columns.map(([, map]) => Math.abs(map?.values[place][word] ?? 0)));
  const rows = [...shown.words.keys()]
    .filter((word) => word !== letter.word)
    .sort((a, b) => importance(b) - importance(a))
    .map((word) => row([arabic(shown.words[word].text), ...cells(word)]));
  if (maps.attention?.columns.includes(null)) {
    rows.unshift(row([html("span", { class: "note" }, t("attention.elsewhere")), ...cells(shown.words.length)]));
  }
  byId("influence-part").hidden = maps.occlusion === undefined || shown.words.length === 1;
  put(byId("influence"), table([t("word"), ...columns.map(([heading]) => heading)], rows));
}

export function drawLetter(answer, letter) {
  const place = answer.letters.indexOf(letter);
  const label = answer.shown.labels[place];
  const { words } = answer.shown;
  const span = (cluster) => html("span", { class: cluster === clusterOf(words, letter) && "chosen" }, cluster.text);
  const verdict = [html("h2", {}, markName(label)), number(percent(answer.shown.probabilities[place][label]))];
  put(byId("letter"), arabic(words[letter.word].clusters.map(span)), html("div", {}, verdict));
  drawClasses(answer, letter, place);
  drawInfluence(answer, letter, place);
}
