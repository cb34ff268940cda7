// The selected metaphor: its ranked meanings, their evidence, and the user's own words.

import { byId, counted, element, onSubmit } from "./dom.js";
import { focusSelected } from "./passages.js";
import { decide, listen, markAt, reviseMeanings, state, step } from "./review.js";
import { ask } from "./server.js";

const MORE_MEANINGS = 9; // One for each digit key.
const PAUSE_MS = 200;
const STATUS = { kept: "left as it is", dismissed: "dismissed" };
const ownWords = byId("own-words");
let drawn = null;
let typing = null;
let settling = null;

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
    const controls = () => [...byId("meanings").querySelectorAll("button, summary")];
    const focused = controls().indexOf(document.activeElement);
    byId("target").textContent = [...text].slice(start, end).join("");
    byId("about").textContent = describe(mark);
    byId("meanings").replaceChildren(...mark.paraphrases.map((each, n) => meaning(each, n, mark)));
    controls()[focused]?.focus();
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
  const before = drawn.paraphrases.length;
  byId("more").hidden = true;
  note("Looking for meanings…");
  try {
    const found = await ask("workbench/meanings", { ...span, top: MORE_MEANINGS });
    // The meanings already shown keep their numbers.
    reviseMeanings(review, selected.index, span, (shown) => {
      const fresh = found.filter(({ text }) => !shown.some((old) => old.text === text));
      return [...shown, ...fresh].slice(0, MORE_MEANINGS);
    });
  } finally {
    if (state.selected === selected) note("");
  }
  if (state.selected !== selected || !drawn) return;
  if (drawn.paraphrases.length === before) note("No more found. Type your own below.");
  await gradeMeanings();
}

/** `explain` grades only the best few, so the rest are graded when someone looks at them. */
async function gradeMeanings() {
  const { review, selected } = state;
  const span = selectedSpan();
  const replacements = drawn.paraphrases.filter((each) => !each.grade).map((each) => each.text);
  if (!replacements.length) return;
  const grades = await ask("workbench/grades", { ...span, replacements });
  const gradeOf = ({ text, grade }) => grade ?? grades[replacements.indexOf(text)]?.grade ?? null;
  reviseMeanings(review, selected.index, span, (shown) =>
    shown.map((each) => ({ ...each, grade: gradeOf(each) })),
  );
}

async function gradeOwnWords() {
  const { selected } = state;
  const replacement = ownWords.value.trim();
  if (!replacement || !markAt(selected)) return byId("own-grade").replaceChildren();
  const question = { ...selectedSpan(), replacements: [replacement] };
  const [graded] = await ask("workbench/grades", question);
  if (state.selected !== selected || ownWords.value.trim() !== replacement) return;
  const verdict = graded.is_paraphrase ? "Seems to fit" : "May change the meaning";
  byId("own-grade").replaceChildren(
    element("div", { className: "row" }, element("b", {}, verdict), ...gradeBar(graded.grade)),
    element("blockquote", {}, graded.candidate),
  );
}

function completeSelected() {
  if (!drawn || !state.review) return;
  gradeOwnWords();
  if (drawn.paraphrases.length) gradeMeanings();
  else fetchMeanings();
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
  // A held key passes many marks. The server is asked only about the one where it stops.
  clearTimeout(settling);
  settling = setTimeout(completeSelected, PAUSE_MS);
});

ownWords.oninput = () => {
  clearTimeout(typing);
  byId("own-grade").replaceChildren();
  typing = setTimeout(gradeOwnWords, PAUSE_MS);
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
