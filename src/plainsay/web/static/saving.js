// The ways out: the document, the annotations and the review.

import { acceptDrafts, unusedDrafts } from "./decisions.js";
import { askUser, byId, download, showProblem, solved, whileBusy, wordsAt } from "./dom.js";
import { listen, state } from "./review.js";
import { post } from "./server.js";

const USE_THEM = "Use them";
const MOST_NAMED = 5;
let exportedAt = null;

const exportAs = (kind) =>
  whileBusy(async () => {
    exportedAt = state.history;
    const response = await post(`workbench/export/${kind}`, state.review);
    const name = response.headers.get("Content-Disposition").split("''")[1];
    download(decodeURIComponent(name), await response.blob());
    showProblem(decodeURIComponent(response.headers.get("Plainsay-Warning")), "export");
  });

async function exportDocument() {
  const { passages } = state.review;
  const drafts = unusedDrafts().map(
    ({ index, mark }) => `“${mark.draft}” for “${wordsAt(passages[index].text, mark)}”`,
  );
  if (drafts.length) {
    const more = drafts.length > MOST_NAMED ? `, and ${drafts.length - MOST_NAMED} more` : "";
    const named = drafts.slice(0, MOST_NAMED).join(", ") + more;
    const question = `You typed words that you have not used yet: ${named}.`;
    const answer = await askUser(question, USE_THEM, "Export without them");
    if (!answer) return;
    if (answer === USE_THEM) acceptDrafts();
  }
  await exportAs("document");
}

/** Made in the page, so that work can be saved even when the server has stopped. */
function saveReview() {
  const { name, annotator = "" } = state.review;
  const stem = [name.replace(/\.[^.]*$/, ""), annotator.trim()].filter(Boolean).join(".");
  const file = new Blob([JSON.stringify(state.review)], { type: "application/json" });
  download(`${stem}.review.json`, file);
}

// What was said of an export no longer holds after another decision.
listen("change", () => state.history !== exportedAt && solved("export"));
byId("save-review").onclick = saveReview;
byId("export-document").onclick = exportDocument;
byId("export-annotations").onclick = () => exportAs("annotations");
byId("export-inception").onclick = () => exportAs("inception");
