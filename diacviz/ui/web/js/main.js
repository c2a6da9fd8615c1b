// Starts the page, and redraws the open tab after each update of the state.

import * as attention from "./attention.js";
import * as composer from "./composer.js";
import { all, byId, put, whenChanged } from "./dom.js";
import * as errors from "./errors.js";
import * as files from "./files.js";
import * as hints from "./hints.js";
import { count, t, translatePage } from "./language.js";
import { makeLink, readLink } from "./link.js";
import { ARROW_STEPS, options } from "./parts.js";
import * as reading from "./reading.js";
import { attempt, connect, showProblem } from "./server.js";
import { bindControls, chosenModel, onUpdate, setup, showControls, state, update } from "./state.js";
import { copy } from "./transfer.js";

const TABS = { reading, attention, hints, errors, files };

const drawLanguage = whenChanged(() => {
  translatePage();
  put(byId("model"), options(setup.models.map(({ name }) => [name, name])));
  for (const select of all('[data-state="style"]')) put(select, options(setup.styles.map((style) => [style, t(`style.${style}`)])));
  const kinds = [["", t("files.bySuffix")], ...setup.kinds.map((kind) => [kind, kind])];
  for (const select of all('[data-state="kind"]')) put(select, options(kinds));
  const { text, upload, gold } = setup.limits;
  put(byId("limits"), t("limits", { text: count(text), upload: upload / 1e6, gold: gold / 1e6 }));
});

function render() {
  drawLanguage(state.language);
  showProblem(null);
  composer.showDialect(null);
  for (const name of Object.keys(TABS)) {
    Object.assign(byId(`tab-${name}`), { ariaSelected: name === state.tab, tabIndex: name === state.tab ? 0 : -1 });
  }
  for (const element of all("[data-tabs]")) element.hidden = !element.dataset.tabs.split(" ").includes(state.tab);
  byId("model").title = chosenModel().description;
  composer.render();
  TABS[state.tab].render();
  showControls();
}

function mountTabs() {
  const names = Object.keys(TABS);
  for (const tab of names) byId(`tab-${tab}`).onclick = () => update({ tab });
  byId("tabs").onkeydown = ({ key }) => {
    if (!(key in ARROW_STEPS)) return;
    const step = state.language === "ar" ? ARROW_STEPS[key] : -ARROW_STEPS[key];
    update({ tab: names.at((names.indexOf(state.tab) + step) % names.length) });
    byId(`tab-${state.tab}`).focus();
  };
}

function mountHeader() {
  byId("language").onclick = () => update({ language: state.language === "ar" ? "en" : "ar" });
  byId("theme").onclick = () => document.body.classList.toggle("dark");
  byId("share").onclick = () => attempt(async () => copy(await makeLink(), t("link.done")));
}

function closeMenusWhenDone() {
  document.addEventListener("click", ({ target }) => {
    for (const menu of all(".menu[open]")) if (!menu.firstElementChild.contains(target)) menu.open = false;
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    for (const menu of all(".menu[open]")) Object.assign(menu, { open: false }).firstElementChild.focus();
  });
}

async function openLink() {
  const saved = await readLink().catch((error) => {
    update();
    throw error;
  });
  if (!Object.hasOwn(TABS, saved.tab)) delete saved.tab;
  if (!Object.hasOwn(setup.translations, saved.language)) delete saved.language;
  if (!setup.models.some(({ name }) => name === saved.model)) delete saved.model;
  update(saved);
}

export function start(given, serverFunctions) {
  Object.assign(setup, given);
  connect(serverFunctions);
  Object.assign(state, composer.exampleState(setup.examples[0]));
  state.language = navigator.language.startsWith("ar") ? "ar" : "en";

  for (const select of all('select[data-state="encoding"]')) put(select, options(Object.entries(setup.encodings)));
  for (const view of [composer, ...Object.values(TABS)]) view.mount();
  mountTabs();
  mountHeader();
  closeMenusWhenDone();
  bindControls();
  onUpdate(render);
  window.addEventListener("hashchange", () => attempt(openLink));
  attempt(openLink);
  byId("workbench").hidden = false;
}
