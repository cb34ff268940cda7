// The tally, the progress bar, whether the work is kept, and the buttons for the whole document.

import { acceptSure, redo, sureMarks, undo } from "./decisions.js";
import { byId, counted, enable, say } from "./dom.js";
import { isRefused, isUndecided } from "./edits.js";
import { allMarks, keepAgain, listen, state, step } from "./review.js";

const LOST = {
  removed: "This review was removed from the browser in another tab, and will go with this one.",
  failed: "The browser could not keep your latest work.",
};

function tally(marks) {
  const count = (wanted) => marks.filter(({ index, mark }) => wanted(mark, index)).length;
  const refused = count((mark, index) => isRefused(index, mark));
  const accepted = count((mark) => mark.replacement) - refused;
  const failed = state.review.passages.filter((passage) => passage.error).length;
  const decisions = [
    `${accepted.toLocaleString("en")} accepted`,
    `${count(isUndecided).toLocaleString("en")} to review`,
    refused && `${counted(refused, "change")} cannot be made`,
  ];
  const parts = [
    counted(count((mark) => mark.status !== "dismissed"), "metaphor"),
    ...(state.view === "review" ? decisions : []),
    failed && `${counted(failed, "passage")} not read`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function draw() {
  const { name, column, passages } = state.review;
  const marks = allMarks();
  const read = passages.filter((passage) => passage.read).length;
  const done = read === passages.length;
  byId("name").textContent = column ? `${name} · ${column}` : name;
  Object.assign(byId("tally"), { textContent: tally(marks), ariaBusy: String(!done) });
  Object.assign(byId("progress"), { max: passages.length, value: read, hidden: done });
  enable("next-undecided", marks.some(({ index, mark }) => isUndecided(mark, index)));
  enable("accept-sure", sureMarks().length);
  byId("accept-sure").title = done
    ? "Quotations, terms and changes that you took back are left alone"
    : "This waits until the whole document has been read";
  enable("undo", state.history.undo.length);
  enable("redo", state.history.redo.length);
  const models = new Set(passages.flatMap((passage) => Object.values(passage.models)));
  byId("models").textContent = [...models].join(" · ");
  drawSaved();
}

function drawSaved() {
  const kept = state.writing ? "Saving…" : "Kept in this browser";
  say("saved", state.lost ? "Not kept" : kept);
  say("lost-text", LOST[state.lost] ?? "");
  byId("lost").hidden = !state.lost;
}

export const nextUndecided = () => step(1, isUndecided);

for (const event of ["open", "view", "change"]) listen(event, draw);
listen("saved", drawSaved);
addEventListener("beforeunload", (event) => state.lost && event.preventDefault());
byId("keep-again").onclick = () => {
  byId("passages").focus({ preventScroll: true });
  return keepAgain();
};
byId("next-undecided").onclick = nextUndecided;
byId("accept-sure").onclick = acceptSure;
byId("undo").onclick = undo;
byId("redo").onclick = redo;
