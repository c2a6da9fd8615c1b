// Hints: a slider reveals the right marks of a passage to the model.

import { drawCurves, moveMarkers } from "./curves.js";
import { byId, html, put, whenChanged } from "./dom.js";
import { count, t, titleOf } from "./language.js";
import { change, legendItem, number, options, runningText } from "./parts.js";
import { attempt, call, follow } from "./server.js";
import { chosenModel, setup, state, update } from "./state.js";
import { exportMenu, onFile, withEncoding } from "./transfer.js";

const OWN = "own";

let goldFile = null;
let ownCurves = { key: null, curves: null };
let shownCurves = null;

const decoderModel = () => setup.models.find(({ decoder }) => decoder);

/** The presets in the chosen model's variety of Arabic. */
const presets = () => setup.passages.filter(({ variety }) => chosenModel().varieties.includes(variety));
const chosenPreset = () => presets().find(({ id }) => id === state.passage) ?? presets()[0];
const isOwn = () => state.passage === OWN;

const followPassage = follow("hint", (answer) => {
  put(byId("hinted"), answer && [runningText(answer.words), answer.after]);
  const wrong = answer?.words.filter(({ clusters }) => clusters.some(({ kind }) => kind === "wrong")) ?? [];
  const correction = ({ clusters, gold }) => change(clusters.map(({ text }) => text).join(""), gold);
  put(byId("corrections"), wrong.length > 0 && html("bdi", { class: "note" }, t("hints.corrections")), wrong.map(correction));
  const tally = ([kind, letters]) =>
    legendItem(html("span", { class: `arabic sample ${kind}`, "aria-hidden": "true" }, "بُ"), t(`hints.${kind}`), " ", html("strong", {}, count(letters)));
  put(byId("hint-counts"), answer && Object.entries(answer.counts).map(tally));
  const score = ([measure, der]) =>
    html("div", {}, html("dt", {}, t(`measures.${measure}.short`)), html("dd", {}, number(der === null ? "–" : `${der.toFixed(1)}%`)));
  put(byId("hint-scores"), answer && Object.entries(answer.der).map(score));
});

const redrawCurves = whenChanged(drawCurves);

function showCurves(curves, dataset) {
  shownCurves = curves;
  redrawCurves(curves, state.language);
  moveMarkers(state.rate);
  byId("curves-export").hidden = !curves;
  const source = curves && { model: curves.model, dataset, words: count(curves.words), seeds: curves.seeds };
  put(byId("curves-source"), source ? t("hints.source", source) : goldFile ? "" : t("noBenchmark"));
}

const followBenchmark = follow("benchmark_curves", (answer) => goldFile || showCurves(answer?.curves, answer?.dataset));

/** Measure the visitor's file a rate at a time, drawing the curves as they grow. */
async function measureFile(run) {
  const progress = byId("curves-progress");
  Object.assign(progress, { hidden: false, value: 0 });
  const request = { model: state.model, style: state.style, file: withEncoding(goldFile) };
  await attempt(async () => {
    for (const [done, rate] of setup.hintRates.entries()) {
      const part = await call("measure_curves", { ...request, rate });
      if (ownCurves !== run) return;
      run.curves = { ...part, points: [...(run.curves?.points ?? []), ...part.points] };
      progress.value = (done + 1) / setup.hintRates.length;
      showCurves(run.curves, goldFile.name);
    }
  });
  if (ownCurves === run) progress.hidden = true;
}

function renderCurves() {
  byId("curves-benchmark").hidden = byId("curves-encoding").hidden = !goldFile;
  if (!goldFile) return followBenchmark({ model: state.model });
  const key = [state.model, state.style, state.encoding].join();
  if (ownCurves.key !== key) measureFile((ownCurves = { key, curves: null }));
  showCurves(ownCurves.curves, goldFile.name);
}

function useFile(file) {
  goldFile = file;
  ownCurves = { key: null, curves: null };
  byId("curves-progress").hidden = true;
  update();
}

export function mount() {
  onFile("curves-file", setup.limits.gold, useFile);
  byId("curves-benchmark").onclick = () => useFile(null);
  byId("paper-way").onclick = () => update({ model: decoderModel().name });
  exportMenu("curves-export", "export_curves", () => ({ curves: shownCurves, rate: state.rate }));
}

const drawPresets = whenChanged(() =>
  put(byId("passage"), options([...presets().map((preset) => [preset.id, titleOf(preset)]), [OWN, t("hints.own")]])),
);

export function render() {
  drawPresets(state.model, state.language);
  const hasDecoder = chosenModel().decoder;
  byId("route-field").hidden = !hasDecoder;
  put(byId("paper-way"), t("hints.paperWay", { model: decoderModel().name })).hidden = hasDecoder || !chosenModel().varieties.includes("standard");
  byId("style-field").hidden = !isOwn() && !goldFile;
  byId("gold").hidden = !isOwn();
  put(byId("rate-shown"), number(`${state.rate}%`));

  const { id, gold, style } = isOwn() ? { id: OWN, gold: state.gold, style: state.style } : chosenPreset();
  state.passage = id;
  followPassage({ model: state.model, gold, style, rate: state.rate, route: hasDecoder ? state.route : "encoder" });
  renderCurves();
}
