// What a mark means. The user's own marks, and those of an older review, get theirs when shown.

import { codedIn, markAt, revise, state } from "./review.js";
import { ask } from "./server.js";

export const MOST_REPLACEMENTS = 9; // One for each digit key.
const asking = new WeakSet();

export function meaningOf(mark) {
  if (mark.meaning) return mark.meaning;
  return mark.explained ? "plainsay does not know what this means here." : "Not looked up yet.";
}

export function spanAt(place) {
  const { start, end } = markAt(place);
  return { text: state.review.passages[place.index].text, start, end };
}

/** The answer comes late, so `fields` is given the mark as it is by then, if it is still there. */
async function lookUp(place, fields) {
  const { review } = state;
  const question = { ...spanAt(place), top: MOST_REPLACEMENTS, settings: review.settings };
  const found = await ask("workbench/meaning", question);
  const mark = state.review === review && markAt(place);
  if (mark && mark.end === question.end) revise(place, fields(found, mark));
}

export async function explain(place) {
  const asked = markAt(place);
  if (!asked || asked.explained || asking.has(asked)) return;
  asking.add(asked);
  await lookUp(place, ({ meaning, paraphrases, source_domain, target_domain }, mark) => ({
    meaning,
    ...(source_domain && { source_domain, target_domain, ...codedIn(mark) }),
    explained: true,
    paraphrases: mark.paraphrases.length ? mark.paraphrases : paraphrases,
  })).finally(() => asking.delete(asked));
}

/** The replacements already shown keep their numbers. */
export const findMoreReplacements = (place) =>
  lookUp(place, (found, { paraphrases: shown }) => {
    const fresh = found.paraphrases.filter(({ text }) => !shown.some((old) => old.text === text));
    return { paraphrases: [...shown, ...fresh].slice(0, MOST_REPLACEMENTS) };
  });
