// Small helpers for the page. Users' text only ever enters it as text nodes.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function showProblem(message) {
  byId("problem-text").textContent = message;
  byId("problem").hidden = !message;
}

export function onSubmit(id, handle) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    return handle();
  };
}

export async function whileBusy(work) {
  showProblem("");
  document.body.classList.add("busy");
  try {
    return await work();
  } finally {
    document.body.classList.remove("busy");
  }
}

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
