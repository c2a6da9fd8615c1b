// Errors: scores, confusion matrices and the worst words, for the benchmark or the visitor's files.

import { openText } from "./composer.js";
import { all, byId, html, put, whenChanged } from "./dom.js";
import { count, t } from "./language.js";
import { matrix } from "./matrix.js";
import { arabic, markName, number, row, table } from "./parts.js";
import { follow } from "./server.js";
import { setup, state, update } from "./state.js";
import { exportMenu, onFile, withEncoding } from "./transfer.js";

const PARTS = ["endings", "core"];

const files = { gold: null, predicted: null };

const request = () =>
  state.source === "own"
    ? { model: state.model, style: state.style, scoring: state.scoring || null, gold: withEncoding(files.gold), predicted: withEncoding(files.predicted) }
    : { model: state.model };

function drawScores({ system, scores, published }) {
  const heading = ({ endings, unmarked }) => [
    html("div", {}, t(endings ? "errors.withEndings" : "errors.withoutEndings")),
    html("div", {}, t(unmarked ? "errors.allLetters" : "errors.markedLetters")),
  ];
  const pair = ({ der, wer }) => number(`${der.toFixed(2)} / ${wer.toFixed(2)}`);
  const systemRow = (name, variants, attributes) => row([html("bdi", {}, name), ...variants.map(pair)], attributes);
  const rows = [systemRow(system, scores, { class: "ours" }), published.map((other) => systemRow(other.name, other.scores))];
  put(byId("scores"), table([number("DER / WER %"), ...scores.map(heading)], rows));
}

function wordsTable(words, countHeading) {
  const cells = ({ gold, predicted, count: times, occurrences }) => [
    html("span", { class: "gold" }, arabic(gold)),
    arabic(predicted),
    number(count(times)),
    number(count(occurrences)),
  ];
  const headings = [t("errors.gold"), t("errors.predicted"), countHeading, t("errors.occurrences")];
  return table(headings, words.map((word) => row(cells(word))));
}

function sentenceButton({ line, before, word, after, bare, index }) {
  const open = () => {
    openText(bare, { tab: "attention", anchor: index, word: index });
    byId("tab-attention").focus();
  };
  return html(
    "button",
    { onclick: open },
    html("span", { class: "note" }, t("errors.line", { line })),
    html("span", { class: "arabic typed", dir: "rtl", lang: "ar" }, before, html("span", { class: "chosen" }, word), after),
  );
}

/** The chosen cell, or else the commonest error in case endings. */
function chosenCell({ cells }) {
  if (Object.hasOwn(cells, state.cell)) return state.cell;
  const errors = Object.keys(cells).filter((key) => cells[key].gold !== cells[key].predicted);
  const rank = (key) => (cells[key].part === "endings" ? 1e9 : 0) + cells[key].count;
  return errors.sort((a, b) => rank(b) - rank(a))[0];
}

const drawCell = whenChanged((report, key) => {
  const cell = report.cells[key];
  if (!cell) return put(byId("cell"), html("p", { class: "note" }, t("errors.none")));
  const title = t("errors.cell", { gold: markName(cell.gold), predicted: markName(cell.predicted) });
  const sentences = cell.sentences.map(sentenceButton);
  const words = (some) => html("table", { class: "data" }, wordsTable(some, t("errors.times")));
  const half = Math.ceil(cell.words.length / 2);
  const sides = sentences.length
    ? [html("div", { class: "scroller", tabindex: 0 }, words(cell.words)), html("div", { class: "sentence-list" }, sentences)]
    : [words(cell.words.slice(0, half)), half < cell.words.length && words(cell.words.slice(half))];
  put(
    byId("cell"),
    html("h2", {}, title),
    html("p", { class: "note" }, t("errors.cellNote", { part: t(`errors.${cell.part}`), count: count(cell.count) }), " ", t(sentences.length ? "errors.openSentence" : "errors.noSentences")),
    html("div", { class: "pair" }, sides),
  );
});

const drawReport = whenChanged((report) => {
  drawScores(report);
  put(byId("scores-note"), t(report.published.length ? "errors.publishedNote" : "errors.scoresNote"));
  for (const part of PARTS) {
    const view = report.matrices[part].find(({ errors_only, rates }) => errors_only === state.errorsOnly && rates === state.rates);
    put(byId(`${part}-matrix`), view.labels.length ? matrix(part, view, report.cells) : html("p", { class: "note" }, t("errors.none")));
    put(byId(`${part}-worst`), wordsTable(report.worst[part], t("errors.errors")));
  }
});

function show(report, note) {
  for (const element of all(".report")) element.hidden = !report;
  if (!report) return put(byId("errors-source"), note);
  const facts = { dataset: report.dataset, words: count(report.words), scoring: t(`scoring.${report.scoring}`) };
  put(byId("errors-source"), t("errors.about", facts));
  drawReport(report, state.language, state.errorsOnly, state.rates);
  const key = chosenCell(report);
  for (const button of all(".matrix button")) button.ariaPressed = button.value === key;
  drawCell(report, key, state.language);
}

const awaitsFile = () => state.source === "own" && !files.gold;
const followReport = follow("report", (answer) => awaitsFile() || show(answer?.report, answer && t("noBenchmark")));

function useFile(role, file) {
  files[role] = file;
  update({ cell: "" });
}

export function mount() {
  for (const role of Object.keys(files)) onFile(`${role}-file`, setup.limits.gold, (file) => useFile(role, file));
  byId("drop-predicted").onclick = () => useFile("predicted", null);
  for (const part of PARTS) {
    const figure = () => ({ source: request(), part, errors_only: state.errorsOnly, rates: state.rates });
    exportMenu(`${part}-export`, "export_confusion", figure);
    byId(`${part}-matrix`).addEventListener("click", ({ target }) => {
      if (target.closest("button")) byId("cell").scrollIntoView({ block: "nearest", behavior: "smooth" });
    });
  }
}

export function render() {
  byId("own-files").hidden = state.source !== "own";
  byId("drop-predicted").hidden = !files.predicted;
  for (const [role, file] of Object.entries(files)) {
    put(byId(`${role}-name`), file ? t(`errors.${role}Chosen`, { name: file.name }) : t(`errors.${role}File`));
  }
  if (awaitsFile()) show(null, t("errors.ownHelp"));
  else followReport(request());
}
