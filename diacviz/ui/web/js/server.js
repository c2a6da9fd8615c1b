// Calls to the Python side (see calls.py), and how waiting and refusals are shown.

import { byId, html, put } from "./dom.js";
import { count, t } from "./language.js";
import { setup } from "./state.js";

let functions;
let pending = 0;

export const connect = (serverFunctions) => (functions = serverFunctions);

export function showProblem(message) {
  byId("problem").hidden = !message;
  put(byId("problem"), message && [html("strong", {}, t("problem.title")), html("bdi", {}, message)]);
}

/** Run some work with the page marked as busy. If it fails, show why and give null. */
export async function attempt(work) {
  pending += 1;
  byId("workbench").ariaBusy = true;
  try {
    return await work();
  } catch (error) {
    showProblem(error.message);
    return null;
  } finally {
    pending -= 1;
    byId("workbench").ariaBusy = pending > 0;
  }
}

/** The server has the same limit, but this refusal needs no upload and is in the visitor's language. */
function requireLength({ text = "" }) {
  const [length, limit] = [[...text].length, setup.limits.text];
  if (length > limit) throw new Error(t("problem.textLength", { length: count(length), limit: count(limit) }));
}

export async function call(name, request) {
  requireLength(request.passage ?? request);
  const answer = await functions[name](request).catch(() => undefined);
  if (!answer) throw new Error(t("problem.connection"));
  if (answer.error) throw new Error(answer.error);
  return answer.result;
}

/**
 * A view that follows the state. It has one call under way at most, skips requests that newer ones
 * have overtaken, and redraws from its last answer if the request is the same. A failure draws null.
 */
export function follow(name, draw) {
  let wanted, answered, answer;
  let running = false;
  return async (request) => {
    wanted = JSON.stringify(request);
    if (running) return;
    if (wanted === answered && answer) return draw(answer, request);
    running = true;
    await attempt(async () => {
      do {
        answered = wanted;
        const asked = JSON.parse(answered);
        answer = await attempt(() => call(name, asked));
        if (answer && answered !== wanted) showProblem(null);
        draw(answer, asked);
      } while (answered !== wanted);
    });
    running = false;
  };
}
