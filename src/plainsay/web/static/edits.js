// What the export will write for each accepted mark. The server works it out with the export's own
// code, so the page shows the same articles and capitals, and knows what the format cannot take.

import { announce, listen, state } from "./review.js";
import { ask } from "./server.js";

let known = new Map(); // By passage: the decisions that were asked about, and their edits.
let busy = false;

const accepted = (index) => state.review.passages[index].marks.filter((mark) => mark.replacement);
const decisionsIn = (index) =>
  JSON.stringify(accepted(index).map(({ start, end, replacement }) => [start, end, replacement]));

/** {start, replacement, possible}. Until the server answers, it is the words as accepted. */
export function editOf(index, mark) {
  const isFor = (edit) => edit.end === mark.end && edit.accepted === mark.replacement;
  const answered = known.get(index)?.edits.find(isFor);
  return answered ?? { start: mark.start, replacement: mark.replacement, possible: true };
}

export const isRefused = (index, mark) =>
  Boolean(mark.replacement) && !editOf(index, mark).possible;
export const isUndecided = (mark, index) =>
  mark.status === "open" || Boolean(mark.drafting) || isRefused(index, mark);

async function catchUp() {
  const { review } = state;
  if (busy || !review) return;
  const isStale = (index) =>
    accepted(index).length && known.get(index)?.asked !== decisionsIn(index);
  const indices = [...review.passages.keys()].filter(isStale);
  if (!indices.length) return;
  const asked = indices.map(decisionsIn);
  busy = true;
  const found = await ask("workbench/edits", review).finally(() => (busy = false));
  if (state.review === review) {
    indices.forEach((index, at) => known.set(index, { asked: asked[at], edits: found[index] }));
    announce("change", indices);
  } else await catchUp();
}

listen("open", () => {
  known = new Map();
  return catchUp();
});
listen("change", catchUp);
