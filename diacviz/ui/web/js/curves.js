// The curves of the paper's Figure 2, and the point that the slider moves along them.

import { all, byId, html, put, svg } from "./dom.js";
import { t } from "./language.js";
import { legendItem } from "./parts.js";

const MEASURES = ["own", "covered", "unhinted"];
const BOX = { width: 360, height: 250, left: 40, right: 352, top: 22, bottom: 208 };

let placeMarkers = [];

const x = (rate) => BOX.left + ((BOX.right - BOX.left) * rate) / 100;
const seriesClass = ({ hints_to, endings }) => `series ${hints_to} ${endings ? "" : "core"}`;

/** Round values from 0 to just past the highest, for the axis that the three panels share. */
function axisTicks(highest) {
  const power = 10 ** Math.floor(Math.log10(highest / 5));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size * 5 >= highest);
  return Array.from({ length: Math.ceil(highest / step) + 1 }, (_, index) => Number((index * step).toPrecision(2)));
}

/** A series' mean between its measured rates; undefined past its last one. */
function meanAt(points, rate) {
  const next = points.findIndex((point) => point.rate >= rate);
  if (next <= 0) return points[next]?.mean;
  const [from, to] = [points[next - 1], points[next]];
  return from.mean + ((to.mean - from.mean) * (rate - from.rate)) / (to.rate - from.rate);
}

function drawSeries(points, y) {
  const path = (spread) => points.map(({ rate, mean, deviation }) => `${x(rate)},${y(Math.max(0, mean + spread * deviation))}`);
  const [marker, tooltip] = [svg("circle", { r: 4.5 }), svg("title")];
  placeMarkers.push((rate) => {
    const mean = meanAt(points, rate);
    marker.style.display = mean === undefined ? "none" : "";
    if (mean === undefined) return;
    marker.setAttribute("cx", x(rate));
    marker.setAttribute("cy", y(mean));
    put(tooltip, `${mean.toFixed(2)}%`);
  });
  return svg(
    "g",
    { class: seriesClass(points[0]) },
    svg("polygon", { class: "band", points: [...path(1), ...path(-1).reverse()].join(" ") }),
    svg("polyline", { class: "line", points: path(0).join(" ") }),
    put(marker, tooltip),
  );
}

function drawPanel(measure, series, ticks) {
  const y = (error) => BOX.bottom - ((BOX.bottom - BOX.top) * error) / ticks.at(-1);
  const text = (left, top, anchor, content) => svg("text", { x: left, y: top, "text-anchor": anchor }, content);
  const plot = svg(
    "svg",
    { viewBox: `0 0 ${BOX.width} ${BOX.height}`, role: "img", "aria-label": t(`measures.${measure}.title`) },
    ticks.map((tick) => [
      svg("line", { class: "grid", x1: BOX.left, x2: BOX.right, y1: y(tick), y2: y(tick) }),
      text(BOX.left - 8, y(tick) + 4, "end", `${tick}`),
    ]),
    [0, 25, 50, 75, 100].map((rate) => text(x(rate), BOX.bottom + 18, "middle", `${rate}%`)),
    text(x(50), BOX.height - 4, "middle", t("hints.rate")),
    text(BOX.left - 24, 9, "start", "DER %"),
    svg("line", { class: "cursor", y1: BOX.top, y2: BOX.bottom }),
    series.map((points) => drawSeries(points, y)),
  );
  const note = html("p", { class: "note" }, t(`measures.${measure}.note`));
  return html("figure", {}, html("figcaption", {}, t(`measures.${measure}.title`)), plot, note);
}

const bySeries = (points) => [...Map.groupBy(points, seriesClass).values()];

export function drawCurves(curves) {
  const points = (curves?.points ?? []).toSorted((a, b) => a.rate - b.rate);
  const ticks = axisTicks(Math.max(0.1, ...points.map(({ mean, deviation }) => mean + deviation)));
  placeMarkers = [];
  const panel = (measure) => drawPanel(measure, bySeries(points.filter((point) => point.measure === measure)), ticks);
  put(byId("curves"), points.length > 0 && MEASURES.map(panel));

  const hasDecoder = points.some(({ hints_to }) => hints_to === "decoder");
  const key = ([point]) =>
    legendItem(
      svg("svg", { class: seriesClass(point) }, svg("polyline", { class: "line", points: "0,4 26,4" })),
      hasDecoder && `${t(`hints.${point.hints_to}`)} · `,
      t(point.endings ? "hints.withEndings" : "hints.withoutEndings"),
    );
  put(byId("curves-legend"), bySeries(points).map(key));
}

export function moveMarkers(rate) {
  for (const place of placeMarkers) place(rate);
  for (const cursor of all(".cursor", byId("curves"))) cursor.setAttribute("transform", `translate(${x(rate)})`);
}
