// Requests to the plainsay server. It keeps no state, so it can restart under an open page.

export async function post(path, body) {
  const isFile = body instanceof Blob;
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server did not answer. Is `plainsay serve` still running?");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  const message = problem.detail ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(message), { columns: problem.columns });
}

export const ask = async (path, body) => (await post(path, body)).json();
