// Reviews kept in the browser. Each passage is its own record, so a decision writes only that.

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const opening = indexedDB.open("plainsay", 1);
opening.onupgradeneeded = () => {
  for (const name of ["summaries", "reviews", "passages"]) opening.result.createObjectStore(name);
};
const opened = finished(opening);
const passagesOf = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);
const historyOf = (id) => [id, "history"];
const read = async (name, query) =>
  finished((await opened).transaction(name).objectStore(name).getAll(query));

export const otherTabs = new BroadcastChannel("plainsay");

/** Gives what `change` returns, once it is written. */
async function write(change) {
  const database = await opened;
  const transaction = database.transaction(database.objectStoreNames, "readwrite");
  const result = change((name) => transaction.objectStore(name));
  // An explicit commit goes through even if the page is closed straight away.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(result);
    transaction.onabort = () => {
      const message = "The browser could not keep your work. Use Save review before you leave.";
      reject(new Error(message, { cause: "storage" }));
    };
  });
}

const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export async function addReview({ passages, ...rest }, id = newId()) {
  const opens = passages[0].text.slice(0, 80);
  await write((store) => {
    store("summaries").put({ id, name: rest.name, opens, added: Date.now() }, id);
    store("reviews").put(rest, id);
    passages.forEach((passage, index) => store("passages").put(passage, [id, index]));
  });
  return id;
}

/** Gives false if the review has been removed, as another tab may have done. */
export async function putChange(id, { passages, history, settings, annotator }, review) {
  const listed = await write((store) => {
    for (const [index, passage] of passages) store("passages").put(passage, [id, index]);
    if (history) store("reviews").put(history, historyOf(id));
    if (settings || annotator !== undefined) {
      store("reviews").put({ ...review, passages: undefined }, id);
    }
    return store("summaries").count(id);
  });
  if (!listed.result) await removeReview(id);
  return Boolean(listed.result);
}

export const getPassages = (id) => read("passages", passagesOf(id));
export const getHistory = async (id) => (await read("reviews", historyOf(id)))[0];

export async function getReview(id) {
  const [rest] = await read("reviews", id);
  return rest && { ...rest, passages: await getPassages(id) };
}

export async function listReviews() {
  const summaries = await read("summaries");
  return summaries.sort((first, second) => second.added - first.added);
}

export async function removeReview(id) {
  await write((store) => {
    store("summaries").delete(id);
    store("reviews").delete(id);
    store("reviews").delete(historyOf(id));
    store("passages").delete(passagesOf(id));
  });
  localStorage.removeItem(`position ${id}`);
  otherTabs.postMessage({ id, removed: true });
}

// Where the user was. Only localStorage is quick enough to be written as the page closes.
export const getPosition = (id) => JSON.parse(localStorage.getItem(`position ${id}`)) ?? {};
export const putPosition = (id, position) =>
  localStorage.setItem(`position ${id}`, JSON.stringify(position));
