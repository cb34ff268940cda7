// The open review, kept in the browser as it changes. Views listen for those changes.
// A place, {index, start}, names the mark that begins at `start` in passage `index`.

import { solved } from "./dom.js";
import { addReview, otherTabs, putChange } from "./storage.js";

const VERSION = 2; // Version 1 only lacks some fields, so it opens as it is.

export const state = {
  id: null,
  review: null,
  view: "review", // Or "read".
  selected: null,
  history: null, // {undo, redo}
  writing: 0,
  lost: null, // Why the browser does not hold this review, if it does not.
};

const events = new EventTarget();
export const announce = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const listen = (name, handle) => events.addEventListener(name, (e) => handle(e.detail));

export const overlap = (first, second) => first.start < second.end && second.start < first.end;
export const inOrder = (marks) => marks.toSorted((first, second) => first.start - second.start);
export const markAt = (place) =>
  place && state.review?.passages[place.index]?.marks.find((mark) => mark.start === place.start);
export const allMarks = () =>
  state.review.passages.flatMap(({ marks }, index) => marks.map((mark) => ({ index, mark })));
export const isShown = (mark) => state.view === "review" || mark.status !== "dismissed";
export const holdsWork = (mark) =>
  mark.status !== "open" || Boolean(mark.draft || mark.note || mark.coded?.length);
/** The domains that the user gave a mark. No model and no Undo changes them. */
export const codedIn = (mark) =>
  Object.fromEntries((mark.coded ?? []).map((name) => [name, mark[name]]));

export function open(id, review, history, { view = "review", selected = null, top }) {
  Object.assign(state, { id, view, selected, lost: null });
  state.review = review && { ...review, version: VERSION };
  state.history = history ?? { undo: [], redo: [] };
  if (review) announce("open", top);
}

function apply({ passages, history, settings, annotator }) {
  for (const [index, passage] of passages) state.review.passages[index] = passage;
  if (history) state.history = history;
  if (settings) state.review.settings = settings;
  if (annotator !== undefined) state.review.annotator = annotator;
  announce("change", [...passages.keys()]);
  if (settings) announce("settings");
}

function setLost(reason) {
  state.lost = reason;
  announce("saved");
}

/** Replace `passages`, given as a Map by index, and any `history`, `settings` or `annotator`. */
export async function update(change) {
  const { id, review } = state;
  state.writing += 1;
  apply(change);
  otherTabs.postMessage({ id, change });
  try {
    if (!(await putChange(id, change, review)) && state.id === id) state.lost = "removed";
  } catch (error) {
    if (state.id === id) state.lost = "failed";
    throw error;
  } finally {
    state.writing -= 1;
    announce("saved");
  }
}

export async function keepAgain() {
  await addReview(state.review, state.id);
  solved("storage");
  setLost(null);
}

/** Change some fields of one mark, with nothing to undo. */
export function revise(place, fields) {
  const passage = state.review.passages[place.index];
  const marks = passage.marks.map((m) => (m.start === place.start ? { ...m, ...fields } : m));
  return update({ passages: new Map([[place.index, { ...passage, marks }]]) });
}

export function select(place) {
  state.selected = place;
  announce("select");
}

/** Select the next `wanted` mark (1) or the previous one (-1), wrapping round at the ends. */
export function step(direction, wanted = isShown) {
  const places = allMarks()
    .filter(({ index, mark }) => wanted(mark, index))
    .map(({ index, mark }) => ({ index, start: mark.start }));
  if (direction < 0) places.reverse();
  const from = state.selected;
  const beyond = ({ index, start }) => (index - from.index || start - from.start) * direction > 0;
  if (places.length) select((from && places.find(beyond)) ?? places[0]);
}

// Tabs that show the same review follow each other, so neither writes over the other's work.
otherTabs.addEventListener("message", ({ data }) => {
  if (data.id !== state.id || !state.review) return;
  if (data.removed) setLost("removed");
  else apply(data.change);
});
