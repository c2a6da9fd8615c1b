// Small pieces that several views draw.

import { html } from "./dom.js";
import { percent, t } from "./language.js";
import { setup } from "./state.js";

const DOTTED_CIRCLE = "\u25cc";
const SHADDA = 8;

/** From this share of a colour scale on, a cell needs figures in the colour of the page. */
export const LEAST_STRONG = 0.55;

/** Arabic set apart from the direction of the text around it. */
export const arabic = (...children) => html("bdi", { class: "arabic", dir: "rtl", lang: "ar" }, children);

/** One form of a word, and what it becomes. */
export const change = (from, to) => html("span", { class: "change", dir: "rtl" }, arabic(from), " ← ", arabic(to));

export const number = (text) => html("bdi", { class: "number", dir: "ltr" }, text);

/** A class of marks, on a circle that stands for any letter. */
export const markSample = (label) => arabic(html("span", { class: "mark" }, DOTTED_CIRCLE + setup.marks[label]));

export const markName = (label) =>
  label > SHADDA ? t("marks.withShadda", { mark: t(`marks.${label - SHADDA}`) }) : t(`marks.${label}`);

export function meter(value, { text = percent(value), kind = "" } = {}) {
  const bar = html("span", { class: `bar ${kind}`, style: `--value: ${Math.abs(value)}` });
  return html("span", { class: "meter" }, bar, number(text));
}

export const legendItem = (sample, ...text) => html("li", {}, sample, html("span", {}, text));

export const options = (pairs) => pairs.map(([value, label]) => html("option", { value }, label));

/** A word's letters with their marks, a span each. Spans that differ only in colour stay joined. */
export const clusters = (word) =>
  word.clusters.map(({ text, kind, letters }) => html("span", { class: kind, "data-letter": letters?.at(-1) }, text));

/** The cluster that holds a letter: the letter with its marks, or a whole ligature. */
export const clusterOf = (words, letter) => words[letter.word].clusters.find(({ letters }) => letters.includes(letter.index));

/** Running text. Tokens stay inline, so that the browser orders Latin, digits and brackets as usual. */
export const runningText = (words, attributes = () => ({})) =>
  words.map((word, index) => [
    word.before,
    html("span", { class: "word", "data-word": index, ...attributes(word, index) }, !word.repeat && clusters(word)),
  ]);

export function table(headings, rows) {
  return [
    html("thead", {}, html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading)))),
    html("tbody", {}, rows),
  ];
}

export const row = ([heading, ...cells], attributes = {}) =>
  html("tr", attributes, html("th", { scope: "row" }, heading), cells.map((cell) => html("td", {}, cell)));

/** How many steps along right-to-left text an arrow key goes. */
export const ARROW_STEPS = { ArrowLeft: 1, ArrowRight: -1 };
