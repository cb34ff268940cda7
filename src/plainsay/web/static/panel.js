// The selected metaphor: its ranked meanings, their evidence, and the user's own words.

import { byId, counted, element, onSubmit } from "./dom.js";
import { focusSelected } from "./passages.js";
import { decide, listen, markAt, setMeanings, state, step } from "./review.js";
import { ask } from "./server.js";

const MORE_MEANINGS = 9; // One for each digit key.
const TYPING_PAUSE_MS = 300;
const STATUS = { kept: "left as it is", dismissed: "dismissed" };
const ownWords = byId("own-words");
let drawn = null;
let typing = null;

function selectedSpan() {
  const { start, end } = markAt(state.selected);
  return { text: state.review.passages[state.selected.index].text, start, end };
}

function gradeBar(grade) {
  if (grade == null) return [];
  const filled = element("span");
  filled.style.width = `${((grade - 1) / 3) * 100}%`;
  return [
    element("span", { className: "bar" }, filled),
    element("span", { className: "grade" }, `${grade.toFixed(1)} of 4`),
  ];
}

function meaning({ text, grade, evidence }, rank, mark) {
  const button = element(
    "button",
    { ariaPressed: String(mark.replacement === text), onclick: () => decide("accepted", text) },
    element("kbd", {}, String(rank + 1)),
    element("span", { className: "words" }, text),
    ...gradeBar(grade),
  );
  const item = element("li", {}, button);
  if (evidence.length) {
    const summary = element("summary", {}, `${counted(evidence.length, "example")} in your corpus`);
    const quotes = evidence.map((sentence) => element("blockquote", {}, sentence));
    item.append(element("details", { open: rank === 0 }, summary, ...quotes));
  }
  return item;
}

function describe(mark) {
  const source = mark.origin === "user" ? "marked by you" : mark.sure ? "sure" : "unsure";
  const status = mark.status === "accepted" ? `now “${mark.replacement}”` : STATUS[mark.status];
  return [mark.kind, source, status].filter(Boolean).join(" · ");
}

function draw() {
  const mark = markAt(state.selected);
  byId("panel").hidden = !mark;
  byId("nothing-selected").hidden = Boolean(mark);
  if (mark && mark !== drawn) {
    const { text, start, end } = selectedSpan();
    const buttons = () => [...byId("meanings").querySelectorAll("button")];
    const focused = buttons().indexOf(document.activeElement);
    byId("target").textContent = [...text].slice(start, end).join("");
    byId("about").textContent = describe(mark);
    byId("meanings").replaceChildren(...mark.paraphrases.map((each, n) => meaning(each, n, mark)));
    buttons()[focused]?.focus();
    byId("keep").ariaPressed = String(mark.status === "kept");
    byId("dismiss").ariaPressed = String(mark.status === "dismissed");
  }
  drawn = mark;
}

function note(message) {
  Object.assign(byId("no-meanings"), { textContent: message, hidden: !message });
}

async function fetchMeanings() {
  const { review, selected } = state;
  const span = selectedSpan();
  byId("more").hidden = true;
  note("Looking for meanings…");
  let found = [];
  try {
    found = await ask("workbench/meanings", { ...span, top: MORE_MEANINGS });
  } finally {
    if (state.selected === selected) note("");
  }
  const mark = state.review === review && markAt(selected);
  if (mark?.end !== span.end) return;
  // The meanings already shown keep their numbers.
  const fresh = found.filter(({ text }) => !mark.paraphrases.some((old) => old.text === text));
  setMeanings(selected.index, mark, [...mark.paraphrases, ...fresh].slice(0, MORE_MEANINGS));
  if (state.selected === selected && !fresh.length) note("No more found. Type your own below.");
}

async function gradeOwnWords() {
  const { selected } = state;
  const replacement = ownWords.value.trim();
  if (!replacement || !markAt(selected)) return byId("own-grade").replaceChildren();
  const graded = await ask("workbench/grade", { ...selectedSpan(), replacement });
  if (state.selected !== selected || ownWords.value.trim() !== replacement) return;
  const verdict = graded.is_paraphrase ? "Keeps the meaning" : "May change the meaning";
  byId("own-grade").replaceChildren(
    element("div", { className: "row" }, element("b", {}, verdict), ...gradeBar(graded.grade)),
    element("blockquote", {}, graded.candidate),
  );
}

export function acceptMeaning(rank) {
  const chosen = markAt(state.selected)?.paraphrases[rank];
  if (chosen) decide("accepted", chosen.text);
}

listen("open", draw);
listen("change", draw);
listen("select", () => {
  draw();
  note("");
  if (!drawn) return;
  const offered = drawn.paraphrases.some(({ text }) => text === drawn.replacement);
  ownWords.value = offered ? "" : (drawn.replacement ?? "");
  byId("own-grade").replaceChildren();
  byId("more").hidden = drawn.paraphrases.length >= MORE_MEANINGS;
  gradeOwnWords();
  if (!drawn.paraphrases.length) fetchMeanings();
});

ownWords.oninput = () => {
  clearTimeout(typing);
  byId("own-grade").replaceChildren();
  typing = setTimeout(gradeOwnWords, TYPING_PAUSE_MS);
};
onSubmit("own", () => {
  if (ownWords.value.trim()) decide("accepted", ownWords.value.trim(), false);
  focusSelected();
});
byId("more").onclick = () => {
  focusSelected();
  return fetchMeanings();
};
byId("keep").onclick = () => decide("kept");
byId("dismiss").onclick = () => decide("dismissed");
byId("next").onclick = () => step(1);
byId("previous").onclick = () => step(-1);
