// Requests to the plainsay server. It keeps no state, so it can restart under an open page.

import { solved } from "./dom.js";

let unanswered = 0;

/** An error's `cause` is the server or the path, so that a later success can clear it. */
async function request(path, init) {
  const before = unanswered;
  const response = await fetch(path, init).catch(() => {
    unanswered += 1;
    const message = "The server did not answer. Is `plainsay serve` still running?";
    throw new Error(message, { cause: "server" });
  });
  if (response.ok) {
    solved(path);
    // A request that was sent before a failure does not show that the server is back.
    if (unanswered === before) solved("server");
    return response;
  }
  const problem = await response.json().catch(() => ({}));
  const message = problem.detail ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(message, { cause: path }), { columns: problem.columns });
}

export function post(path, body) {
  const isFile = body instanceof Blob;
  return request(path, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  });
}

export const ask = async (path, body) => (await post(path, body)).json();

/** The settings that the server offers, with their defaults, and its limits. */
export const getSetup = async () => (await request("workbench/setup")).json();
