// Draws the document, and turns a selection in it back into offsets.

import { byId, element } from "./dom.js";
import { editOf, isRefused } from "./edits.js";
import { isShown, listen, select, state } from "./review.js";

const SECTION_SIZE = 50;
const SHORTEST_WRAPPED_LINE = 55;
const article = byId("passages");
let paragraphs = [];

export const highlightAt = (place) =>
  paragraphs[place?.index]?.querySelector(`[data-start="${place.start}"]`);

export function placeOf(node) {
  const { index, start } = node.closest?.("#passages .mark")?.dataset ?? {};
  return index ? { index: Number(index), start: Number(start) } : null;
}

/** Prose that was only cut to a width reads better reflowed. Verse and lists keep their lines. */
function isWrapped(text) {
  const lines = text.split("\n").slice(0, -1);
  const areLong = lines.every((line) => line.length >= SHORTEST_WRAPPED_LINE);
  return areLong && /\n\s*\p{Ll}/u.test(text) && !/\n\s*([-*•]|\w{1,3}[.)])\s/.test(text);
}

function classesOf(index, mark) {
  if (state.view === "read") return ["read", mark.explained && !mark.meaning && "unknown"];
  const status = isRefused(index, mark) ? "refused" : mark.status;
  return [status, mark.safe && "sure", mark.drafting && "drafting"];
}

function highlight(index, mark, words, edit) {
  const shown = edit ? [element("del", {}, words), element("ins", {}, edit.replacement)] : [words];
  const className = ["mark", ...classesOf(index, mark)].filter(Boolean).join(" ");
  const tabIndex = state.view === "read" ? 0 : -1;
  const made = element("span", { className, role: "button", tabIndex }, ...shown);
  Object.assign(made.dataset, { index, start: mark.start, meaning: mark.meaning ?? "" });
  return made;
}

function draw(index) {
  const { text, marks, read, error, next_line } = state.review.passages[index];
  const characters = [...text];
  const cut = (start, end) => characters.slice(start, end).join("");
  const shown = marks.filter(isShown).map((mark) => {
    const isMade = state.view === "review" && mark.replacement && !isRefused(index, mark);
    const edit = isMade ? editOf(index, mark) : null;
    return { mark, edit, start: edit?.start ?? mark.start }; // An edit may take in an article.
  });
  let position = 0;
  const pieces = shown.flatMap(({ mark, edit, start }, at) => {
    const before = cut(position, start);
    const from = Math.max(position, start);
    position = Math.max(from, Math.min(mark.end, shown[at + 1]?.start ?? mark.end));
    return [before, highlight(index, mark, cut(from, position), edit)];
  });
  const paragraph = paragraphs[index];
  paragraph.replaceChildren(...pieces, cut(position));
  paragraph.classList.toggle("unread", !read);
  paragraph.classList.toggle("wrapped", isWrapped(text));
  paragraph.classList.toggle("next-line", Boolean(next_line));
  if (error) paragraph.dataset.error = error;
}

/** In a review only one highlight is a tab stop, so Tab reaches the panel at once. */
function showSelected() {
  const current = highlightAt(state.selected);
  if (state.view === "read") return current;
  for (const old of article.querySelectorAll("[tabindex='0']")) {
    Object.assign(old, { tabIndex: -1, ariaCurrent: null });
  }
  const stop = current ?? article.querySelector(".mark");
  if (stop) Object.assign(stop, { tabIndex: 0, ariaCurrent: current ? "true" : null });
  return current;
}

export function focusSelected() {
  (showSelected() ?? article).focus({ preventScroll: true });
}

/** The first passage that reaches the window, and how far down the window it starts. */
export function topPassage() {
  const isReached = (node) => node.getBoundingClientRect().bottom > 0;
  const paragraph = [...([...article.children].find(isReached)?.children ?? [])].find(isReached);
  if (!paragraph || !scrollY) return null;
  return { index: paragraphs.indexOf(paragraph), offset: paragraph.getBoundingClientRect().top };
}

function scrollBack(top) {
  const paragraph = paragraphs[top?.index];
  if (!paragraph) return scrollTo(0, 0);
  paragraph.parentElement.classList.add("laid-out");
  scrollBy(0, paragraph.getBoundingClientRect().top - top.offset);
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

function drawAll(top) {
  document.body.dataset.view = state.view;
  paragraphs = state.review.passages.map(() => element("p"));
  paragraphs.forEach((_, index) => draw(index));
  article.replaceChildren();
  for (let first = 0; first < paragraphs.length; first += SECTION_SIZE) {
    article.append(element("section", {}, ...paragraphs.slice(first, first + SECTION_SIZE)));
  }
  showSelected();
  scrollBack(top);
}

listen("view", drawAll);
listen("open", (top) => {
  drawAll(top);
  focusSelected();
});

listen("change", (indices) => {
  const focused = document.activeElement;
  const place = placeOf(focused);
  indices.forEach(draw);
  const current = showSelected();
  if (focused.isConnected) return;
  (highlightAt(place) ?? current ?? article).focus({ preventScroll: true });
});

listen("select", () => {
  // A button that moves the selection keeps the focus, so that it can be pressed again.
  if (!document.activeElement.matches(".moves")) focusSelected();
  // This waits for the panel, which on a narrow screen takes room from the text.
  queueMicrotask(() => showSelected()?.scrollIntoView({ block: "nearest" }));
});

article.onclick = ({ target }) => {
  const place = placeOf(target);
  if (place && getSelection().isCollapsed) select(place);
};
article.onkeydown = (event) => {
  const place = placeOf(event.target);
  if (!place || (event.key !== "Enter" && event.key !== " ")) return;
  event.preventDefault();
  select(place);
  if (state.view === "review") byId("target").focus();
};
