// The tally, the progress bar, and the ways out: the document, the annotations and the review.

import { byId, counted, download, showProblem, whileBusy } from "./dom.js";
import { acceptSure, allMarks, awaitsAccepting, listen, state, undo } from "./review.js";
import { post } from "./server.js";

function draw() {
  const { passages } = state.review;
  const marks = allMarks().map(({ mark }) => mark);
  const having = (status) => marks.filter((mark) => mark.status === status).length;
  const read = passages.filter((passage) => passage.read).length;
  const failed = passages.filter((passage) => passage.error).length;
  const parts = [
    counted(marks.length - having("dismissed"), "metaphor"),
    `${having("accepted").toLocaleString("en")} accepted`,
    `${having("open").toLocaleString("en")} to review`,
  ];
  if (failed) parts.push(`${counted(failed, "passage")} not read`);
  const done = read === passages.length;
  Object.assign(byId("tally"), { textContent: parts.join(" · "), ariaBusy: String(!done) });
  Object.assign(byId("progress"), { max: passages.length, value: read, hidden: done });
  byId("accept-sure").disabled = !marks.some(awaitsAccepting);
  byId("undo").disabled = !state.history.length;
  const models = new Set(passages.flatMap((passage) => Object.values(passage.models)));
  byId("models").textContent = [...models].join(" · ");
  drawSaved();
}

function drawSaved() {
  byId("saved").textContent = state.unsaved ? "Saving…" : "Kept in this browser";
}

const exportAs = (kind) =>
  whileBusy(async () => {
    const response = await post(`workbench/export/${kind}`, state.review);
    const name = response.headers.get("Content-Disposition").split("''")[1];
    download(decodeURIComponent(name), await response.blob());
    showProblem(decodeURIComponent(response.headers.get("Plainsay-Warning")));
  });

/** Made in the page, so that work can be saved even when the server has stopped. */
function saveReview() {
  const stem = state.review.name.replace(/\.[^.]*$/, "");
  const file = new Blob([JSON.stringify(state.review)], { type: "application/json" });
  download(`${stem}.review.json`, file);
}

listen("open", () => {
  byId("name").textContent = state.review.name;
  draw();
});
listen("change", draw);
listen("saved", drawSaved);
byId("accept-sure").onclick = acceptSure;
byId("undo").onclick = undo;
byId("save-review").onclick = saveReview;
byId("export-document").onclick = () => exportAs("document");
byId("export-annotations").onclick = () => exportAs("annotations");
