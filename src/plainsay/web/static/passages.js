// Draws the document, and turns a selection in it back into offsets.
// Offsets count code points, as in Python, so text is cut as an array and never as a string.

import { byId, element } from "./dom.js";
import { listen, select, state } from "./review.js";

const SECTION_SIZE = 50;
const article = byId("passages");
let paragraphs = [];

function highlight(index, mark, words) {
  const shown =
    mark.status === "accepted"
      ? [element("del", {}, words), element("ins", {}, mark.replacement)]
      : [words];
  const className = `mark ${mark.status}${mark.sure ? " sure" : ""}`;
  const made = element("span", { className, role: "button", tabIndex: -1 }, ...shown);
  made.dataset.start = mark.start;
  const choose = () => select({ index, start: mark.start });
  made.onclick = () => getSelection().isCollapsed && choose();
  made.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose();
    (byId("meanings").querySelector("button") ?? byId("own-words")).focus();
  };
  return made;
}

function draw(index) {
  const { text, marks, read, error } = state.review.passages[index];
  const characters = [...text];
  const cut = (start, end) => characters.slice(start, end).join("");
  const pieces = marks.flatMap((mark, at) => [
    cut(marks[at - 1]?.end ?? 0, mark.start),
    highlight(index, mark, cut(mark.start, mark.end)),
  ]);
  const paragraph = paragraphs[index];
  paragraph.replaceChildren(...pieces, cut(marks.at(-1)?.end ?? 0));
  paragraph.classList.toggle("unread", !read);
  if (error) paragraph.dataset.error = error;
}

/** Only one highlight is a tab stop, so Tab reaches the panel at once in any document. */
function showSelected() {
  for (const old of article.querySelectorAll("[tabindex='0']")) {
    Object.assign(old, { tabIndex: -1, ariaCurrent: null });
  }
  const { index, start } = state.selected ?? {};
  const current = paragraphs[index]?.querySelector(`[data-start="${start}"]`);
  const stop = current ?? article.querySelector(".mark");
  if (stop) Object.assign(stop, { tabIndex: 0, ariaCurrent: current ? "true" : null });
  return current;
}

export function focusSelected() {
  const current = showSelected();
  current?.focus({ preventScroll: true });
  current?.scrollIntoView({ block: "nearest" });
}

/** The passage index and UTF-16 range of the selected text, if it starts in the document. */
export function selectedRange() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const index = paragraphs.findIndex((paragraph) => paragraph.contains(range.startContainer));
  if (index < 0) return null;
  const lengthUpTo = (node, offset) => {
    const before = new Range();
    before.selectNodeContents(paragraphs[index]);
    if (paragraphs[index].contains(node)) before.setEnd(node, offset);
    const copy = before.cloneContents();
    for (const inserted of copy.querySelectorAll("ins")) inserted.remove();
    return copy.textContent.length;
  };
  const from = lengthUpTo(range.startContainer, range.startOffset);
  return { index, from, to: lengthUpTo(range.endContainer, range.endOffset) };
}

listen("open", () => {
  paragraphs = state.review.passages.map(() => element("p"));
  paragraphs.forEach((_, index) => draw(index));
  article.replaceChildren();
  for (let first = 0; first < paragraphs.length; first += SECTION_SIZE) {
    article.append(element("section", {}, ...paragraphs.slice(first, first + SECTION_SIZE)));
  }
  showSelected();
});

listen("change", (indices) => {
  const focused = document.activeElement;
  indices.forEach(draw);
  const current = showSelected();
  if (!focused.isConnected) current?.focus({ preventScroll: true });
});

listen("select", focusSelected);
