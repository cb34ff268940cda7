// The start page: paste, choose or drop a document, or go back to an earlier one.

import { askUser, byId, counted, element, onSubmit, showProblem, whileBusy } from "./dom.js";
import { holdsWork } from "./review.js";
import { ask, getSetup } from "./server.js";
import { addReview, getPassages, listReviews, putPosition, removeReview } from "./storage.js";

const EXAMPLE = `Last winter a flood of complaints reached the council. Rents had soared, wages were \
frozen, and many families were drowning in debt.

The mayor attacked the old housing plan and promised to cut through the red tape. Her speech \
sparked a heated debate, but in the end her opponents threw in the towel.

Work on the first forty homes begins in May. The builders will drain the field behind the \
station and lay the foundations before the autumn.`;

const text = byId("text");
const purpose = byId("paste").elements.purpose;

/** The browser would report either fault only as a request that failed. */
async function checked(file) {
  const limits = await getSetup();
  if (file.size > limits.request_bytes) {
    const megabytes = (bytes) => `${Number((bytes / 1e6).toFixed(1))} MB`;
    const advice = /\.review\b.*\.json$/i.test(file.name)
      ? "To open a review this large, start the server with a larger --max-request-mb."
      : `The page takes up to ${megabytes(limits.file_bytes)}. Open a part of it, or use ` +
        "`plainsay explain --input`.";
    throw new Error(`${file.name} is ${megabytes(file.size)}. ${advice}`);
  }
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. It may be a folder, or have been moved.`);
  });
  return new Blob([content]);
}

function openFile(file, column, opened) {
  return whileBusy(async () => {
    const query = new URLSearchParams({ name: file.name, ask: !column, ...(column && { column }) });
    if (!column) closePicker();
    try {
      const review = await ask(`workbench/open?${query}`, await checked(file));
      const id = await addReview(review);
      const hasDecisions = review.passages.some(({ marks }) => marks.some(holdsWork));
      putPosition(id, { view: hasDecisions ? "review" : purpose.value });
      opened?.();
      location.hash = id;
      // The start page goes at once, so that a second click cannot open the file again.
      byId("start").hidden = true;
    } catch (error) {
      if (!error.columns?.length) throw error;
      askForColumn(file, error.columns);
    }
  });
}

export function closePicker() {
  byId("columns").hidden = true;
}

/** The likeliest column comes first. */
function askForColumn(file, columns) {
  const option = ({ name, sample }) => new Option(sample ? `${name}: ${sample}` : name, name);
  location.hash = "";
  byId("column-label").textContent = `Which column of ${file.name} holds the text?`;
  byId("column").replaceChildren(...columns.map(option));
  byId("columns").hidden = false;
  byId("column").focus();
  onSubmit("columns", () => openFile(file, byId("column").value));
}

const openPasted = () =>
  openFile(new File([text.value], "Pasted text.txt"), null, () => {
    text.value = "";
    sessionStorage.removeItem("draft");
  });

function progressOf(passages) {
  const marks = passages.flatMap((passage) => passage.marks);
  const decided = marks.filter((mark) => mark.status !== "open").length;
  const read = passages.filter((passage) => passage.read).length / passages.length;
  const unfinished = read < 1 ? ` · ${Math.floor(read * 100)}% read` : "";
  return `${decided.toLocaleString("en")} of ${counted(marks.length, "mark")} decided${unfinished}`;
}

function recent({ id, name, opens, added }) {
  const remove = async () => {
    if (!(await askUser(`Remove your review of ${name} from this browser?`, "Remove it"))) return;
    await removeReview(id);
    await showStart();
  };
  const when = new Date(added).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const ariaLabel = `Remove ${name}`;
  const details = element("span", { className: "quiet" }, when);
  getPassages(id).then((passages) => details.prepend(`${progressOf(passages)} · `));
  return element(
    "li",
    {},
    element("a", { href: `#${id}` }, `${name}: ${opens}`),
    element("button", { className: "link", onclick: remove, ariaLabel }, "Remove"),
    details,
  );
}

export async function showStart() {
  const reviews = await listReviews();
  byId("recent").hidden = !reviews.length;
  byId("recent-list").replaceChildren(...reviews.map(recent));
  byId(byId("columns").hidden ? "text" : "column").focus();
}

purpose.value = localStorage.getItem("purpose") ?? "read";
byId("purposes").onchange = () => localStorage.setItem("purpose", purpose.value);
text.value ||= sessionStorage.getItem("draft") ?? "";
text.oninput = () => {
  showProblem("");
  sessionStorage.setItem("draft", text.value);
};
text.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("paste").requestSubmit();
};
onSubmit("paste", openPasted);
byId("close-columns").onclick = () => {
  closePicker();
  text.focus();
};
byId("example").onclick = () => openFile(new File([EXAMPLE], "Example.txt"));
byId("choose").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  const [file] = target.files;
  target.value = ""; // So that choosing the same file again counts as a change.
  if (file) openFile(file);
};

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  const { files, items } = event.dataTransfer;
  document.body.classList.remove("dropping");
  if (!files.length) return;
  event.preventDefault();
  if (files.length > 1) throw new Error("Drop one file at a time.");
  if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
    const advice = "Drop one of its files, or use `plainsay explain --input`.";
    throw new Error(`${files[0].name} is a folder. ${advice}`);
  }
  openFile(files[0]);
});
