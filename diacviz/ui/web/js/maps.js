// A sentence's heatmaps, given their headings for heatmap.js.

import { html } from "./dom.js";
import { signed, t } from "./language.js";
import { arabic, clusterOf, markName, markSample } from "./parts.js";

const classHeading = (label) => html("span", { title: markName(label) }, markSample(label));

const score = (value) => (Math.round(10 * value) / 10).toFixed(1).replace("-", "−");

export function describeMap(name, answer, endingsOnly) {
  const { columns, values, low, high } = answer.maps[name];
  // The CRF's transitions are scores. All else is a probability, or a change in one, in percent.
  if (name === "transitions") {
    const rows = columns.map((label, place) => ({ heading: classHeading(label), values: values[place] }));
    return { columns: columns.map(classHeading), groups: [{ rows }], low, high, format: score };
  }

  const { words } = name === "other" ? answer.other : answer.shown;
  const wordHeading = (index, place) => (index === null ? html("bdi", { class: "note" }, t("attention.elsewhere")) : arabic(words[place].text));
  const rows = answer.letters
    .map((letter, place) => ({ letter, values: values[place] }))
    .filter(({ letter }) => letter.ending || !endingsOnly);
  const byWord = () =>
    [...Map.groupBy(rows, ({ letter }) => letter.word)].map(([word, own]) => ({
      heading: arabic(words[word].text),
      rows: own.map((row) => ({ ...row, heading: arabic(clusterOf(words, row.letter).text) })),
    }));
  const endings = () => [{ rows: rows.map((row) => ({ ...row, heading: arabic(words[row.letter.word].text) })) }];
  return {
    columns: columns.map(name === "marginals" ? classHeading : wordHeading),
    groups: endingsOnly ? endings() : byWord(),
    low,
    high,
    format: low < 0 ? signed : (share) => `${Math.round(share * 100)}`,
    byWords: name !== "marginals",
  };
}
