// A link that restores a view. The state rides after the "#", which browsers never send to a server.

import { t } from "./language.js";
import { state } from "./state.js";

const VERSION = "1";

const through = (bytes, transform) => new Response(new Blob([bytes]).stream().pipeThrough(transform));

export async function makeLink() {
  const packed = await through(JSON.stringify(state), new CompressionStream("deflate")).arrayBuffer();
  const view = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  const url = new URL(location.href);
  url.hash = `v=${VERSION}&view=${view.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  return url.href;
}

/** The fields of the state that this page's address holds, if any. */
export async function readLink() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (!fields.has("view")) return {};
  if (fields.get("v") !== VERSION) throw new Error(t("link.version"));
  try {
    const view = atob(fields.get("view").replaceAll("-", "+").replaceAll("_", "/"));
    const packed = Uint8Array.from(view, (character) => character.charCodeAt(0));
    const saved = await through(packed, new DecompressionStream("deflate")).json();
    const fits = ([name, value]) => Object.hasOwn(state, name) && value !== null && typeof value === typeof state[name];
    return Object.fromEntries(Object.entries(saved).filter(fits));
  } catch {
    throw new Error(t("link.damaged"));
  }
}
