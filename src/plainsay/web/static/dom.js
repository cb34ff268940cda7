// Small helpers for the page. Users' text only ever enters it as text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Offsets count code points, as in Python, so text is cut as an array and never as a string. */
export const wordsAt = (text, { start, end }) => [...text].slice(start, end).join("");

/** An element with nothing to say is hidden. */
export const say = (id, textContent) =>
  Object.assign(byId(id), { textContent, hidden: !textContent });

/** A button that is really `disabled` would drop the focus. */
export function enable(id, enabled) {
  byId(id).ariaDisabled = String(!enabled);
}

let problemCause = null;

/** The message stays until it is closed, or `solved` is called with its `cause`. */
export function showProblem(message, cause = null) {
  problemCause = cause;
  byId("problem-text").textContent = message;
  byId("problem").hidden = !message;
}

export function solved(...causes) {
  if (causes.includes(problemCause)) showProblem("");
}

/** Ask in a dialog. Gives the answer that was chosen, or "" for Cancel. */
export function askUser(question, ...answers) {
  const dialog = byId("question");
  byId("question-text").textContent = question;
  byId("answers").replaceChildren(
    ...answers.map((value) => element("button", { value }, value)),
    element("button", { value: "", autofocus: true }, "Cancel"),
  );
  return new Promise((resolve) => {
    byId("answers").onclick = ({ target }) =>
      target.matches("button") && dialog.close(target.value);
    dialog.onclose = () => resolve(dialog.returnValue);
    dialog.returnValue = "";
    dialog.showModal();
  });
}

export function onSubmit(id, handle) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    return handle();
  };
}

/** One piece of work at a time, so that a double click does it once. */
export async function whileBusy(work) {
  if (document.body.classList.contains("busy")) return;
  showProblem("");
  document.body.classList.add("busy");
  try {
    await work();
  } finally {
    document.body.classList.remove("busy");
  }
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
