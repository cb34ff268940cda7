// The open review and every change to it. Views listen; they never change it themselves.
// A place, {index, start}, names the mark that begins at `start` in passage `index`.

import { putPassages } from "./storage.js";

export const state = { id: null, review: null, selected: null, history: [], unsaved: 0 };

const events = new EventTarget();
const announce = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const listen = (name, handle) => events.addEventListener(name, (e) => handle(e.detail));

// Tabs that show the same review follow each other, so neither writes over the other's work.
const otherTabs = new BroadcastChannel("plainsay");
otherTabs.onmessage = ({ data }) => data.id === state.id && apply(data.changed);

export const overlap = (first, second) => first.start < second.end && second.start < first.end;
export const inOrder = (marks) => marks.toSorted((first, second) => first.start - second.start);
export const markAt = (place) =>
  place && state.review.passages[place.index].marks.find((mark) => mark.start === place.start);
export const allMarks = () =>
  state.review.passages.flatMap(({ marks }, index) => marks.map((mark) => ({ index, mark })));
export const awaitsAccepting = (mark) => mark.status === "open" && mark.safe;

export function open(id, review) {
  Object.assign(state, { id, review, selected: null, history: [] });
  if (review) announce("open");
}

function apply(changed) {
  for (const [index, passage] of changed) state.review.passages[index] = passage;
  announce("change", [...changed.keys()]);
}

/** Replace passages, given as a Map by index. */
export async function update(changed) {
  state.unsaved += 1;
  apply(changed);
  otherTabs.postMessage({ id: state.id, changed });
  await putPassages(state.id, changed);
  state.unsaved -= 1;
  announce("saved");
}

/** Each swap, {index, span, marks}, puts `marks` in place of all that overlap `span`. */
function swap(swaps, history) {
  const changed = new Map();
  const inverse = swaps.map(({ index, span, marks }) => {
    const passage = changed.get(index) ?? state.review.passages[index];
    const others = passage.marks.filter((mark) => !overlap(mark, span));
    changed.set(index, { ...passage, marks: inOrder([...others, ...marks]) });
    return { index, span, marks: passage.marks.filter((mark) => overlap(mark, span)) };
  });
  history?.push(inverse);
  return update(changed);
}

const putting = (index, mark) => ({ index, span: mark, marks: [mark] });

export function select(place) {
  state.selected = place;
  announce("select");
}

/** Select the next mark (1) or the previous one (-1), wrapping round at the ends. */
export function step(direction) {
  const places = allMarks().map(({ index, mark }) => ({ index, start: mark.start }));
  if (direction < 0) places.reverse();
  const from = state.selected;
  const beyond = ({ index, start }) => (index - from.index || start - from.start) * direction > 0;
  if (places.length) select((from && places.find(beyond)) ?? places[0]);
}

/** Decide on the selected mark. With `toggle`, the same decision again takes it back. */
export function decide(status, replacement = null, toggle = true) {
  const mark = markAt(state.selected);
  if (!mark) return;
  const again = toggle && mark.status === status && mark.replacement === replacement;
  const decision = again ? { status: "open", replacement: null } : { status, replacement };
  swap([putting(state.selected.index, { ...mark, ...decision })], state.history);
}

export function acceptSure() {
  const accept = (mark) => ({ ...mark, status: "accepted", replacement: mark.paraphrases[0].text });
  const waiting = allMarks().filter(({ mark }) => awaitsAccepting(mark));
  swap(waiting.map(({ index, mark }) => putting(index, accept(mark))), state.history);
}

/** Mark words that were missed, in place of any marks that they overlap. */
export function addMark({ index, start, end }) {
  const mark = { start, end, origin: "user", status: "open", replacement: null };
  swap([putting(index, { ...mark, paraphrases: [] })], state.history);
  select({ index, start });
}

/** Meanings arrive late, so `revise` is given them as they are now, if the mark is still there. */
export function reviseMeanings(review, index, { start, end }, revise) {
  const mark = state.review === review && markAt({ index, start });
  if (mark?.end === end) swap([putting(index, { ...mark, paraphrases: revise(mark.paraphrases) })]);
}

export function undo() {
  const swaps = state.history.pop();
  if (!swaps) return;
  swap(swaps);
  select({ index: swaps[0].index, start: (swaps[0].marks[0] ?? swaps[0].span).start });
}
