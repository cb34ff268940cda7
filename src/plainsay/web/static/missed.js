// Marking a metaphor that the model missed: by selecting its words, or by typing them.

import { addMark } from "./decisions.js";
import { askUser, byId, element, onSubmit, wordsAt } from "./dom.js";
import { selectedRange } from "./passages.js";
import { holdsWork, overlap, select, state } from "./review.js";

const MOST_PLACES = 8;
const CONTEXT_WORDS = 6;
const segmenter = new Intl.Segmenter("en", { granularity: "word" });
const dialog = byId("missed");

/** Widen a UTF-16 range to whole words, or return null if it holds none. */
function wholeWords({ index, from, to }) {
  const words = [...segmenter.segment(state.review.passages[index].text)].filter(
    (word) => word.isWordLike && word.index < to && from < word.index + word.segment.length,
  );
  const last = words.at(-1);
  return last ? { index, from: words[0].index, to: last.index + last.segment.length } : null;
}

async function mark({ index, from, to }) {
  const { text, marks } = state.review.passages[index];
  const [start, end] = [from, to].map((length) => [...text.slice(0, length)].length);
  dialog.close();
  getSelection().removeAllRanges();
  const worked = marks.filter((old) => overlap(old, { start, end }) && holdsWork(old));
  if (worked[0]?.start === start && worked[0].end === end) return select({ index, start });
  const named = worked.map((old) => `“${wordsAt(text, old)}”`).join(" and ");
  const question = `The new mark would replace your work on ${named}.`;
  if (!worked.length || (await askUser(question, "Replace it"))) addMark({ index, start, end });
}

/** Where the typed words occur, from the selected passage on, in any case and line wrapping. */
function* places(typed) {
  const escaped = typed.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const loose = escaped.replace(/\s+/g, "\\s+").replace(/['’]/g, "['’]");
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${loose}`, "giu");
  const { passages } = state.review;
  for (let count = 0; count < passages.length; count += 1) {
    const index = (count + (state.selected?.index ?? 0)) % passages.length;
    for (const match of passages[index].text.matchAll(pattern)) {
      const place = wholeWords({ index, from: match.index, to: match.index + match[0].length });
      if (place) yield place;
    }
  }
}

function choice(place) {
  const { text } = state.review.passages[place.index];
  const button = element(
    "button",
    { onclick: () => mark(place) },
    text.slice(0, place.from).split(/\s+/).slice(-CONTEXT_WORDS).join(" "),
    element("b", { className: "mark open sure" }, text.slice(place.from, place.to)),
    text.slice(place.to).split(/\s+/, CONTEXT_WORDS).join(" "),
  );
  return element("li", {}, button);
}

function listPlaces() {
  const typed = byId("missed-words").value.trim();
  const found = typed ? [...places(typed).take(MOST_PLACES + 1)] : [];
  byId("places").replaceChildren(...found.slice(0, MOST_PLACES).map(choice));
  let note = typed && !found.length ? "These words are not in the document." : "";
  if (found.length > MOST_PLACES) note = "There are more. These follow the selected metaphor.";
  byId("places-note").textContent = note;
}

export function markMissed() {
  const range = selectedRange();
  const words = range && wholeWords(range);
  if (words) return mark(words);
  byId("missed-words").value = "";
  listPlaces();
  dialog.showModal();
}

byId("open-missed").onclick = markMissed;
byId("close-missed").onclick = () => dialog.close();
byId("missed-words").oninput = listPlaces;
onSubmit("missed-form", () => byId("places").querySelector("button")?.click());
