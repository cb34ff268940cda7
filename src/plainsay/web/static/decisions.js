// What the user decides, and the history that takes it back.
// A swap, {index, span, marks}, puts `marks` in place of all that overlap `span`.

import {
  allMarks, codedIn, inOrder, markAt, overlap, revise, select, state, update,
} from "./review.js";

const MOST_STEPS = 200;
const putting = (index, mark) => ({ index, span: mark, marks: [mark] });
const pushed = (steps, latest) => [...steps, latest].slice(-MOST_STEPS);

/** Gives the changed passages, and the swaps that would change them back. */
function swapped(swaps) {
  const passages = new Map();
  const inverse = swaps.map(({ index, span, marks }) => {
    const passage = passages.get(index) ?? state.review.passages[index];
    const old = passage.marks.filter((mark) => [span, ...marks].some((s) => overlap(mark, s)));
    const others = passage.marks.filter((mark) => !old.includes(mark));
    // Words, domains and notes typed since then are no part of the step, so they stay.
    const withDraft = (mark) => {
      const same = old.find(({ start, end }) => start === mark.start && end === mark.end);
      if (!same) return mark;
      const { draft = "", note = "", coded = [] } = same;
      return { ...mark, ...codedIn(same), coded, note, draft: draft || (mark.draft ?? "") };
    };
    passages.set(index, { ...passage, marks: inOrder([...others, ...marks.map(withDraft)]) });
    return { index, span: { start: span.start, end: span.end }, marks: old };
  });
  return { passages, inverse };
}

function perform(swaps) {
  if (!swaps.length) return;
  const { passages, inverse } = swapped(swaps);
  update({ passages, history: { undo: pushed(state.history.undo, inverse), redo: [] } });
}

function travel(from, to) {
  const swaps = state.history[from].at(-1);
  if (!swaps) return;
  const { passages, inverse } = swapped(swaps);
  const { [from]: taken, [to]: given } = state.history;
  update({ passages, history: { [from]: taken.slice(0, -1), [to]: pushed(given, inverse) } });
  select({ index: swaps[0].index, start: (swaps[0].marks[0] ?? swaps[0].span).start });
}

export const undo = () => travel("undo", "redo");
export const redo = () => travel("redo", "undo");

const decided = (mark, status, replacement) => ({ ...mark, status, replacement, drafting: false });

/** Decide on the selected mark. The same decision again changes nothing, as in a double click. */
export function decide(status, replacement = null) {
  const place = state.selected;
  const mark = markAt(place);
  if (!mark) return;
  if (mark.status === status && mark.replacement === replacement && !mark.drafting) return;
  // This is outside the history, so that Undo also counts as taking a change back.
  if (replacement || mark.replacement) revise(place, { by_hand: true });
  perform([putting(place.index, decided(markAt(place), status, replacement))]);
}

/** Keep what is typed for the selected mark, though it is not yet accepted. */
export function keepDraft(draft) {
  const drafting = Boolean(draft.trim()) && draft.trim() !== markAt(state.selected).replacement;
  revise(state.selected, { draft, drafting });
}

const acceptAll = (found, words) =>
  perform(found.map(({ index, mark }) => putting(index, decided(mark, "accepted", words(mark)))));

export const unusedDrafts = () => allMarks().filter(({ mark }) => mark.drafting);
export const acceptDrafts = () => acceptAll(unusedDrafts(), (mark) => mark.draft.trim());

/** None until the whole document is read, so that "all" is true. */
export function sureMarks() {
  if (!state.review.passages.every((passage) => passage.read)) return [];
  const waits = (mark) => mark.safe && mark.status === "open" && !mark.by_hand && !mark.drafting;
  return allMarks().filter(({ mark }) => waits(mark));
}

export const acceptSure = () => acceptAll(sureMarks(), (mark) => mark.paraphrases[0].text);

/** Mark words that were missed, in place of any marks that they overlap. */
export function addMark({ index, start, end }) {
  const mark = { start, end, origin: "user", status: "open", replacement: null };
  perform([putting(index, { ...mark, paraphrases: [] })]);
  select({ index, start });
}
