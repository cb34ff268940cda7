// The reading view: a mark's meaning, beside it, on a tap, a hover or the focus.

import { byId, say, wordsAt } from "./dom.js";
import { explain, meaningOf } from "./meanings.js";
import { highlightAt, placeOf } from "./passages.js";
import { isShown, listen, markAt, state } from "./review.js";

const MARGIN = 8;
const LINGER_MS = 250; // Time to move the pointer from the mark to its gloss.
const gloss = byId("gloss");
let shown = null;
let leaving = null;

/** Under the words if there is room, and otherwise over them. */
function putBeside(highlight) {
  const lines = [...highlight.getClientRects()];
  const { offsetWidth: width, offsetHeight: height } = gloss;
  const isBelow = lines.at(-1).bottom + height + 2 * MARGIN < innerHeight;
  const line = isBelow ? lines.at(-1) : lines[0];
  const rightmost = document.documentElement.clientWidth - width - MARGIN;
  const top = isBelow ? line.bottom + MARGIN : line.top - height - MARGIN;
  gloss.style.left = `${Math.max(MARGIN, Math.min(line.left, rightmost))}px`;
  gloss.style.top = `${scrollY + top}px`;
}

function draw() {
  const mark = state.view === "read" && markAt(shown);
  const highlight = mark && isShown(mark) && highlightAt(shown);
  gloss.hidden = !highlight;
  if (!highlight) return;
  say("gloss-lemma", mark.lemma || wordsAt(state.review.passages[shown.index].text, mark));
  say("gloss-kind", mark.kind ?? "");
  say("gloss-meaning", meaningOf(mark)).classList.toggle("quiet", !mark.meaning);
  highlight.setAttribute("aria-describedby", "gloss");
  putBeside(highlight);
}

export function showGloss(place) {
  clearTimeout(leaving);
  highlightAt(shown)?.removeAttribute("aria-describedby");
  shown = state.view === "read" ? place : null;
  draw();
  return explain(shown);
}

for (const name of ["click", "focusin"]) {
  // A click anywhere else closes the gloss, unless it selected the gloss's words.
  addEventListener(name, ({ target }) => {
    if (!gloss.contains(target) || getSelection().isCollapsed) showGloss(placeOf(target));
  });
}
addEventListener("pointerover", ({ target, pointerType }) => {
  if (pointerType === "touch" || state.view !== "read") return;
  clearTimeout(leaving);
  if (placeOf(target)) showGloss(placeOf(target));
  else if (!gloss.contains(target)) leaving = setTimeout(showGloss, LINGER_MS, null);
});
addEventListener("resize", draw);
listen("select", () => queueMicrotask(() => showGloss(state.selected)));
listen("change", draw);
listen("open", () => showGloss(null));
listen("view", () => showGloss(null));
