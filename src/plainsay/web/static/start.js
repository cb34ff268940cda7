// The start page: paste, choose or drop a document, or go back to an earlier one.

import { byId, element, onSubmit, whileBusy } from "./dom.js";
import { ask } from "./server.js";
import { addReview, listReviews, removeReview } from "./storage.js";

const EXAMPLE = `Last winter a flood of complaints reached the council. Rents had soared, wages were \
frozen, and many families were drowning in debt.

The mayor attacked the old housing plan and promised to cut through the red tape. Her speech \
sparked a heated debate, but in the end her opponents threw in the towel.

Work on the first forty homes begins in May. The builders will drain the field behind the \
station and lay the foundations before the autumn.`;

const text = byId("text");

function openFile(file, column) {
  return whileBusy(async () => {
    const query = new URLSearchParams({ name: file.name, ...(column && { column }) });
    try {
      location.hash = await addReview(await ask(`workbench/open?${query}`, file));
    } catch (error) {
      if (!error.columns?.length) throw error;
      askForColumn(file, error.columns);
    }
  });
}

function askForColumn(file, columns) {
  location.hash = "";
  byId("column").replaceChildren(...columns.map((name) => new Option(name, name)));
  byId("columns").hidden = false;
  byId("column").focus();
  onSubmit("columns", () => openFile(file, byId("column").value));
}

async function openPasted() {
  await openFile(new File([text.value], "Pasted text.txt"));
  text.value = "";
  sessionStorage.removeItem("draft");
}

function recent({ id, name, opens, added }) {
  const remove = async () => {
    if (!confirm(`Remove your review of ${name} from this browser?`)) return;
    await removeReview(id);
    await showStart();
  };
  const when = new Date(added).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return element(
    "li",
    { className: "row" },
    element("a", { href: `#${id}` }, `${name}: ${opens}`),
    element("span", { className: "quiet" }, when),
    element("button", { className: "link", onclick: remove }, "Remove"),
  );
}

export async function showStart() {
  const reviews = await listReviews();
  byId("recent").hidden = !reviews.length;
  byId("recent-list").replaceChildren(...reviews.map(recent));
  byId(byId("columns").hidden ? "text" : "column").focus();
}

text.value ||= sessionStorage.getItem("draft") ?? "";
text.oninput = () => sessionStorage.setItem("draft", text.value);
text.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("paste").requestSubmit();
};
onSubmit("paste", openPasted);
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
  const { files } = event.dataTransfer;
  document.body.classList.remove("dropping");
  if (!files.length) return;
  event.preventDefault();
  if (files.length > 1) throw new Error("Drop one file at a time.");
  openFile(files[0]);
});
