// The selected metaphor: its meaning, its possible replacements, and the user's own words.

import { decide, keepDraft } from "./decisions.js";
import { byId, counted, element, enable, onSubmit, say, wordsAt } from "./dom.js";
import { isRefused } from "./edits.js";
import { explain, findMoreReplacements, meaningOf, MOST_REPLACEMENTS, spanAt } from "./meanings.js";
import { focusSelected } from "./passages.js";
import { listen, markAt, select, state, step } from "./review.js";
import { ask } from "./server.js";

const PAUSE_MS = 200;
const SECOND_TAP_MS = 500;
const STATUS = { kept: "left as it is", dismissed: "dismissed" };
const REFUSED =
  "This change cannot be written into the file, as it would break formatting, code or a link, " +
  "or the file's encoding lacks a letter. Try other words, or mark fewer.";
const panel = byId("panel");
const ownWords = byId("own-words");
let drawn = null;
let pausing = null;
let settling = null;

function bar(share, label) {
  const filled = element("span");
  filled.style.width = `${share * 100}%`;
  return [
    element("span", { className: "bar" }, filled),
    element("span", { className: "rating" }, label),
  ];
}

const gradeBar = (grade) => bar((grade - 1) / 3, `${grade.toFixed(1)} of 4`);

/** A graded list, as in a version 1 review, has scores that only rank and are not chances. */
function rating({ score, grade }, mark) {
  if (grade) return gradeBar(grade);
  const isGraded = mark.paraphrases.some((each) => each.grade);
  return isGraded ? [] : bar(score, `${Math.round(score * 100)}% likely`);
}

function replacement(paraphrase, rank, mark) {
  const { text, evidence } = paraphrase;
  const button = element(
    "button",
    { ariaPressed: String(mark.replacement === text), onclick: () => decide("accepted", text) },
    element("kbd", {}, String(rank + 1)),
    element("span", { className: "words" }, text),
    ...rating(paraphrase, mark),
  );
  const item = element("li", {}, button);
  if (evidence.length) {
    const summary = element("summary", {}, `${counted(evidence.length, "example")} in your corpus`);
    const quotes = evidence.map((sentence) => element("blockquote", {}, sentence));
    item.append(element("details", { open: rank === 0 }, summary, ...quotes));
  }
  return item;
}

function describe(mark, words) {
  const lemma = mark.lemma?.toLowerCase() === words.toLowerCase() ? "" : mark.lemma;
  const status = mark.replacement ? `accepted “${mark.replacement}”` : STATUS[mark.status];
  const origin = mark.origin === "user" && "marked by you";
  return [lemma, mark.kind, origin, status].filter(Boolean).join(" · ");
}

function drawReplacements(mark) {
  const controls = () => [...byId("replacements").querySelectorAll("button, summary")];
  const focused = controls().indexOf(document.activeElement);
  const items = mark.paraphrases.map((each, rank) => replacement(each, rank, mark));
  byId("replacements").replaceChildren(...items);
  controls()[focused]?.focus();
  const none = mark.kind === "term" ? "plainsay never replaces a term." : "None to suggest.";
  say("no-replacements", items.length ? "" : none);
}

function draw() {
  const mark = markAt(state.selected);
  panel.hidden = !mark;
  byId("nothing-selected").hidden = Boolean(mark);
  if (!mark) return;
  const words = wordsAt(spanAt(state.selected).text, mark);
  byId("target").textContent = words;
  say("meaning", meaningOf(mark)).classList.toggle("quiet", !mark.meaning);
  say("about", describe(mark, words));
  say("refused", isRefused(state.selected.index, mark) ? REFUSED : "");
  if (mark !== drawn) drawReplacements(mark);
  byId("unused").hidden = !mark.drafting;
  byId("keep").ariaPressed = String(mark.status === "kept");
  byId("dismiss").ariaPressed = String(mark.status === "dismissed");
  enable("take-back", mark.status !== "open");
  drawn = mark;
}

async function findMore() {
  const { selected } = state;
  const before = drawn.paraphrases.length;
  byId("target").focus({ preventScroll: true });
  byId("more").hidden = true;
  await findMoreReplacements(selected);
  if (state.selected === selected && drawn.paraphrases.length === before) {
    say("no-replacements", "No more found. Type your own below.");
  }
}

async function gradeOwnWords() {
  const { selected } = state;
  const words = ownWords.value.trim();
  if (!words || !markAt(selected)) return;
  const graded = await ask("workbench/grade", { ...spanAt(selected), replacement: words });
  if (state.selected !== selected || ownWords.value.trim() !== words) return;
  const verdict = graded.is_paraphrase ? "Seems to fit" : "May change the meaning";
  byId("own-grade").replaceChildren(
    element("div", { className: "row" }, element("b", {}, verdict), ...gradeBar(graded.grade)),
    element("blockquote", {}, graded.candidate),
  );
}

/** A held key passes many marks. The server is asked only about the one where it stops. */
function askAfterPause() {
  byId("own-grade").replaceChildren();
  clearTimeout(pausing);
  pausing = setTimeout(() => Promise.all([explain(state.selected), gradeOwnWords()]), PAUSE_MS);
}

/** On a narrow screen the panel can open under a finger, so it ignores taps for a moment. */
function settle() {
  panel.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => panel.classList.remove("settling"), SECOND_TAP_MS);
}

function start() {
  if (panel.hidden || !document.activeElement.matches(".moves")) settle();
  draw();
  if (panel.hidden || state.view !== "review") return;
  byId("details").scrollTop = 0;
  const offered = drawn.paraphrases.some(({ text }) => text === drawn.replacement);
  ownWords.value = drawn.draft || (offered ? "" : (drawn.replacement ?? ""));
  byId("more").hidden = drawn.kind === "term" || drawn.paraphrases.length >= MOST_REPLACEMENTS;
  askAfterPause();
}

export function acceptReplacement(rank) {
  const chosen = markAt(state.selected)?.paraphrases[rank];
  if (chosen) decide("accepted", chosen.text);
}

for (const event of ["open", "view", "select"]) listen(event, start);
listen("change", draw);

ownWords.onfocus = () => ownWords.scrollIntoView({ block: "nearest" });
ownWords.oninput = () => {
  keepDraft(ownWords.value);
  askAfterPause();
};
onSubmit("own", () => {
  if (ownWords.value.trim()) decide("accepted", ownWords.value.trim());
  focusSelected();
});
byId("more").onclick = findMore;
byId("keep").onclick = () => decide("kept");
byId("dismiss").onclick = () => decide("dismissed");
byId("take-back").onclick = () => decide("open");
byId("next").onclick = () => step(1);
byId("previous").onclick = () => step(-1);
byId("close-panel").onclick = () => select(null);
