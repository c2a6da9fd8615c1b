// A heatmap as a table, read from right to left. Cells are found by position, never by label.

import { html } from "./dom.js";
import { t } from "./language.js";
import { LEAST_STRONG, number } from "./parts.js";

const MOST_LEVEL_HEADINGS = 12; // With more columns, their headings are turned on end.
const LEAST_TINTED = 0.005;
const LEAST_PRINTED = 0.1;

function cell(value, high, format) {
  const element = document.createElement("td");
  const share = Math.abs(value) / high;
  if (value === null) element.className = "masked";
  else if (share >= LEAST_TINTED) {
    element.style.setProperty("--value", share);
    if (value < 0) element.classList.add("negative");
    if (share >= LEAST_STRONG) element.classList.add("strong");
    if (share >= LEAST_PRINTED) element.append(number(format(value)));
    else element.title = format(value);
  }
  return element;
}

/**
 * @param columns a heading for each column
 * @param groups each {heading, rows}, where a row is {heading, values, letter} and a null value is masked
 */
export function heatmap({ columns, groups, high, format }) {
  const row = (group, { heading, values, letter }, isFirst) =>
    html(
      "tr",
      { "data-letter": letter?.index },
      isFirst && group.heading && html("th", { scope: "rowgroup", rowspan: group.rows.length }, group.heading),
      html("th", { scope: "row" }, heading),
      values.map((value) => cell(value, high, format)),
    );
  const corner = html("th", { colspan: groups[0].heading ? 2 : 1 });
  return html(
    "table",
    { class: `heatmap ${columns.length > MOST_LEVEL_HEADINGS ? "dense" : ""}`, style: `--columns: ${columns.length}` },
    html("thead", {}, html("tr", {}, corner, columns.map((heading) => html("th", { scope: "col" }, heading)))),
    groups.map((group) => html("tbody", {}, group.rows.map((one, place) => row(group, one, place === 0)))),
  );
}

export function scale({ low, high, format, masked }) {
  const swatch = (kind) => html("span", { class: `swatch ${kind}` });
  return [
    html("span", { dir: "ltr" }, format(low), swatch(low < 0 ? "diverging" : "ramp"), format(high)),
    masked && html("span", {}, swatch("masked"), t("attention.masked")),
  ];
}
