// Shows the page that the address names, and binds the keys.

import { byId, showProblem } from "./dom.js";
import { markMissed } from "./missed.js";
import { acceptMeaning } from "./panel.js";
import { focusSelected } from "./passages.js";
import "./reading.js";
import { decide, open, state, step, undo } from "./review.js";
import { showStart } from "./start.js";
import { getReview } from "./storage.js";
import "./toolbar.js";

const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  e: () => byId("own-words").select(),
  l: () => decide("kept"),
  d: () => decide("dismissed"),
  m: markMissed,
  u: undo,
};
for (let rank = 0; rank < 9; rank += 1) KEYS[rank + 1] = () => acceptMeaning(rank);

async function route() {
  const id = location.hash.slice(1);
  const review = id ? await getReview(id) : null;
  if (id && !review) showProblem("That review is not kept in this browser.");
  byId("start").hidden = Boolean(review);
  byId("review").hidden = !review;
  document.title = review ? `${review.name} · plainsay` : "plainsay";
  open(id, review);
  if (review) byId("columns").hidden = true;
  else await showStart();
}

addEventListener("keydown", (event) => {
  if (!state.review || byId("missed").open) return;
  if (event.key === "Escape") return focusSelected();
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  const act = KEYS[event.key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  act();
});
addEventListener("hashchange", route);
addEventListener("error", (event) => showProblem(event.error?.message ?? event.message));
addEventListener("unhandledrejection", (event) => showProblem(event.reason.message));
byId("close-problem").onclick = () => showProblem("");
route();
