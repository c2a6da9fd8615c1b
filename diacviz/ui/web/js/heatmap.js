// A heatmap as a table, read from right to left. Cells are found by position, never by label.

import { all, html } from "./dom.js";
import { t } from "./language.js";
import { LEAST_STRONG } from "./parts.js";

// Widths in pixels, for a desktop. On a phone, the style sheet turns all words on end.
const ROOM_BESIDE_PANEL = 760;
const TURNED_COLUMN = 28;
const HEADING_PADDING = 10;
const SIGHT_MARGIN = 120;
const LEAST_TINTED = 0.005;
const LEAST_PRINTED = 0.1;
const LEAST_PRINTED_CHANGE = 0.02; // Most changes are small, and too pale to see on a fixed scale.

const ruler = document.createElement("canvas").getContext("2d");

/** Widths are set in advance, so that the browser need not lay out the rows that are out of sight. */
function widest(headings) {
  ruler.font = '20px "Marked Naskh", serif';
  const widths = headings.filter(Boolean).map(({ textContent }) => ruler.measureText(textContent).width + HEADING_PADDING);
  return Math.ceil(Math.max(0, ...widths));
}

function cell(value, { low, high, format }) {
  const element = document.createElement("td");
  const share = Math.abs(value) / high;
  if (value === null) element.className = "masked";
  else if (share >= LEAST_TINTED) {
    element.style.setProperty("--value", share);
    if (value < 0) element.classList.add("negative");
    if (share >= LEAST_STRONG) element.classList.add("strong");
    if (share >= (low < 0 ? LEAST_PRINTED_CHANGE : LEAST_PRINTED)) element.append(format(value));
    else element.title = format(value);
  }
  return element;
}

/**
 * @param map.columns a heading for each column, which is a word if `map.byWords`
 * @param map.groups each {heading, rows}, where a row is {heading, values, letter} and a null value is masked
 */
export function heatmap(map) {
  const { columns, groups, byWords } = map;
  const widths = {
    group: widest(groups.map(({ heading }) => heading)),
    row: widest(groups.flatMap(({ rows }) => rows.map(({ heading }) => heading))),
    column: widest(columns),
  };
  const fits = (column) => widths.group + widths.row + columns.length * column <= ROOM_BESIDE_PANEL;
  const kinds = { words: byWords, grouped: widths.group, turned: byWords && !fits(widths.column), wide: !fits(TURNED_COLUMN) };
  const sizes = Object.entries(widths).map(([name, width]) => `--widest-${name}: ${width}px`);

  const row = (group, { heading, values, letter }, isFirst) =>
    html(
      "tr",
      { "data-letter": letter?.index },
      isFirst && group.heading && html("th", { scope: "rowgroup", rowspan: group.rows.length }, group.heading),
      html("th", { scope: "row" }, heading),
      values.map((value) => cell(value, map)),
    );
  const body = (group) =>
    html("tbody", { style: `--rows: ${group.rows.length}` }, group.rows.map((one, place) => row(group, one, place === 0)));
  const corner = html("th", { colspan: kinds.grouped ? 2 : 1 });
  return html(
    "table",
    {
      class: ["heatmap", ...Object.keys(kinds).filter((kind) => kinds[kind])].join(" "),
      style: [`--columns: ${columns.length}`, ...sizes].join("; "),
    },
    html("thead", {}, html("tr", {}, corner, columns.map((heading) => html("th", { scope: "col" }, heading)))),
    groups.map(body),
  );
}

/** A long sentence has thousands of cells, so the browser styles and lays out only the words in sight. */
export function showRowsInSight(scroller) {
  const [top, bottom] = [scroller.scrollTop - SIGHT_MARGIN, scroller.scrollTop + scroller.clientHeight + SIGHT_MARGIN];
  const groups = all("tbody", scroller).map((group) => [group, group.offsetTop < bottom && group.offsetTop + group.offsetHeight > top]);
  for (const [group, inSight] of groups) group.classList.toggle("shown", inSight);
}

/** Scroll a cell to the middle. With scrollIntoView, the page would also move under the pointer. */
export function centre(scroller, cell) {
  cell.closest("tbody").classList.add("shown");
  const [frame, box] = [scroller, cell].map((element) => element.getBoundingClientRect());
  scroller.scrollBy(box.x - frame.x - frame.width / 2, box.y - frame.y - frame.height / 2);
}

export function scale({ low, high, format, byWords }) {
  const swatch = (kind) => html("span", { class: `swatch ${kind}` });
  return [
    html("span", { dir: "ltr" }, format(low), swatch(low < 0 ? "diverging" : "ramp"), format(high)),
    byWords && html("span", {}, swatch("masked"), t("attention.masked")),
  ];
}
