// A confusion matrix: a row for each gold class, a column for each predicted one, a button for each cell.

import { html } from "./dom.js";
import { count, t } from "./language.js";
import { LEAST_STRONG, markName, markSample, number } from "./parts.js";
import { state, update } from "./state.js";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param view the matrix as the server arranged it: {labels, values}, with null for a cell left out */
export function matrix(part, { labels, values }, cells) {
  const highest = Math.max(...values.flat());
  const heading = (label) => html("th", { scope: "col", title: markName(label), "aria-label": markName(label) }, markSample(label));

  function cell(gold, predicted, value) {
    const key = `${part}:${gold}:${predicted}`;
    if (value === null || !cells[key]) return html("td", { class: value === null && "left-out" });
    const description = `${t("errors.cell", { gold: markName(gold), predicted: markName(predicted) })}: ${count(cells[key].count)}`;
    const attributes = {
      value: key,
      class: value / highest >= LEAST_STRONG && "strong",
      style: `--value: ${value / highest}`,
      title: description,
      "aria-label": description,
      onclick: () => update({ cell: key }),
    };
    return html("td", {}, html("button", attributes, number(state.rates ? value.toFixed(value < 10 ? 1 : 0) : compact.format(value))));
  }

  return html(
    "table",
    { class: "matrix" },
    html("thead", {}, html("tr", {}, html("th"), labels.map(heading))),
    html("tbody", {}, labels.map((gold, row) =>
      html("tr", {}, html("th", { scope: "row" }, markName(gold)), labels.map((predicted, column) => cell(gold, predicted, values[row][column]))),
    )),
  );
}
