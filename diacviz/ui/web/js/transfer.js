// Files and the clipboard. A file travels inside a call, so that it never has an address on the server.

import { byId, html, put } from "./dom.js";
import { t } from "./language.js";
import { attempt, call, showProblem } from "./server.js";
import { setup, state } from "./state.js";

const TOAST_MILLISECONDS = 2500;

async function readUpload(file, maxBytes) {
  if (file.size > maxBytes) throw new Error(t("problem.fileSize", { name: file.name, limit: maxBytes / 1e6 }));
  const url = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
  return { name: file.name, content: url.split(";base64,")[1] ?? "" };
}

/** Hand each file that is chosen in an input to `use`. */
export function onFile(id, maxBytes, use) {
  const input = byId(id);
  input.onchange = () => {
    const [file] = input.files;
    input.value = ""; // Or choosing the same file again, with another encoding, would do nothing.
    showProblem(null);
    if (file) attempt(async () => use(await readUpload(file, maxBytes)));
  };
}

export const withEncoding = (upload) => upload && { ...upload, encoding: state.encoding };

/** A document with all that the server needs to read it. */
export const opening = (upload) => ({
  file: withEncoding(upload),
  kind: state.kind || null,
  columns: state.columns.split(/[,،]/).map((name) => name.trim()).filter(Boolean),
});

/** Call a function that answers with a file, and save it. Gives the file's name, or null. */
export function download(name, request) {
  showProblem(null);
  return attempt(async () => {
    const file = await call(name, request);
    const bytes = Uint8Array.from(atob(file.content), (character) => character.charCodeAt(0));
    const url = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    html("a", { href: url, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(url), 60_000);
    return file.name;
  });
}

/** Fill a menu with a button for each format that a figure can be saved in. */
export function exportMenu(id, name, request) {
  const button = (format) =>
    html("button", { value: format, onclick: () => download(name, { ...request(), format, language: state.language }) }, format.toUpperCase());
  put(byId(id), html("summary", { "data-t": "export" }), html("div", {}, setup.figureFormats.map(button)));
}

export async function copy(text, confirmation) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers keep the clipboard from pages on plain HTTP, and from some frames.
    byId("manual-copy-text").value = text;
    byId("manual-copy").showModal();
    return byId("manual-copy-text").select();
  }
  put(byId("toast"), confirmation);
  setTimeout(() => put(byId("toast")), TOAST_MILLISECONDS);
}
