// Files: a document goes in, and comes back with nothing but marks added.

import { byId, html, put } from "./dom.js";
import { t } from "./language.js";
import { options, setup, state, update } from "./state.js";
import { download, onFile, opening } from "./transfer.js";

let file = null;

export function mount() {
  onFile("file", setup.limits.upload, (chosen) => {
    file = chosen;
    update();
  });
  byId("convert").onclick = async () => {
    const request = { ...opening(file), output: state.output, options: options() };
    byId("convert").disabled = true;
    put(byId("file-done"), t("working"));
    const name = await download("convert", request);
    put(byId("file-done"), name && t("files.done", { name }));
    byId("convert").disabled = false;
  };
}

export function render() {
  byId("convert").disabled = !file;
  put(byId("file-name"), file ? file.name : t("files.choose"));
  put(byId("file-kinds"), t("files.kinds", { limit: setup.limits.upload / 1e6 }), html("div", { dir: "ltr" }, setup.suffixes.join(" ")));
  put(byId("file-done"));
}
