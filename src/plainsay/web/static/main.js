// Shows the page that the address names, in the view and at the place where it was left.
// Binds the keys.

import "./coding.js";
import { decide, redo, undo } from "./decisions.js";
import { byId, showProblem } from "./dom.js";
import "./finding.js";
import { showGloss } from "./gloss.js";
import { markMissed } from "./missed.js";
import { acceptReplacement } from "./panel.js";
import { focusSelected, topPassage } from "./passages.js";
import { announce, listen, open, select, state, step } from "./review.js";
import "./saving.js";
import { closePicker, showStart } from "./start.js";
import { getHistory, getPosition, getReview, putPosition } from "./storage.js";
import { nextUndecided } from "./toolbar.js";

const MOVING = { j: () => step(1), k: () => step(-1) };
const DECIDING = {
  n: nextUndecided,
  e: () => byId("own-words").select(),
  l: () => decide("kept"),
  d: () => decide("dismissed"),
  t: () => decide("open"),
  m: markMissed,
  u: undo,
  r: redo,
};
for (let rank = 0; rank < 9; rank += 1) DECIDING[rank + 1] = () => acceptReplacement(rank);
const KEYS = { read: MOVING, review: { ...MOVING, ...DECIDING } };

function keepPosition() {
  const { id, review, lost, view, selected } = state;
  if (review && !lost) putPosition(id, { view, selected, top: topPassage() });
}

async function route() {
  keepPosition();
  const id = location.hash.slice(1);
  const [review, history] = id ? await Promise.all([getReview(id), getHistory(id)]) : [];
  if (id !== location.hash.slice(1)) return;
  showProblem(id && !review ? "That review is not kept in this browser." : "");
  byId("start").hidden = Boolean(review);
  byId("review").hidden = !review;
  document.title = review ? `${review.name} · plainsay` : "plainsay";
  open(id, review, history, getPosition(id));
  if (review) closePicker();
  else await showStart();
}

function showView() {
  for (const button of byId("views").children) {
    button.ariaPressed = String(button.value === state.view);
  }
}

function changeView(view) {
  state.view = view;
  announce("view", topPassage());
}

/** Leave the panel for its highlight, or from there, close the panel or the gloss. */
function escape() {
  if (state.view === "read") showGloss(null);
  else if (byId("panel").contains(document.activeElement)) focusSelected();
  else select(null);
}

addEventListener("keydown", (event) => {
  if (!state.review || document.querySelector("dialog[open], :popover-open")) return;
  if (event.key === "Escape") return escape();
  const isTyping = event.target.matches?.("textarea, input:not([type])");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const act = KEYS[state.view][event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  if (event.target.matches(".moves")) focusSelected();
  act();
});
history.scrollRestoration = "manual";
listen("open", showView);
listen("view", showView);
addEventListener("hashchange", route);
addEventListener("pagehide", keepPosition);
document.addEventListener("visibilitychange", keepPosition);
addEventListener("error", (event) => showProblem(event.error?.message ?? event.message));
addEventListener("unhandledrejection", ({ reason }) => showProblem(reason.message, reason.cause));
for (const button of byId("views").children) button.onclick = () => changeView(button.value);
byId("menu").onclick = ({ target }) => target.matches("a, button") && byId("menu").hidePopover();
byId("close-problem").onclick = () => {
  showProblem("");
  if (state.review) focusSelected();
};
route();
