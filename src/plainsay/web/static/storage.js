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
const read = async (name, query) =>
  finished((await opened).transaction(name).objectStore(name).getAll(query));

async function write(change) {
  const database = await opened;
  const transaction = database.transaction(database.objectStoreNames, "readwrite");
  change((name) => transaction.objectStore(name));
  // An explicit commit goes through even if the page is closed straight away.
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () =>
      reject(new Error("The browser could not keep your work. Use Save review before you leave."));
  });
}

export async function addReview({ passages, ...rest }) {
  const id = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  const opens = passages[0].text.slice(0, 80);
  await write((store) => {
    store("summaries").put({ id, name: rest.name, opens, added: Date.now() }, id);
    store("reviews").put(rest, id);
    passages.forEach((passage, index) => store("passages").put(passage, [id, index]));
  });
  return id;
}

export const putPassages = (id, changed) =>
  write((store) => {
    for (const [index, passage] of changed) store("passages").put(passage, [id, index]);
  });

export async function getReview(id) {
  const [rest] = await read("reviews", id);
  return rest && { ...rest, passages: await read("passages", passagesOf(id)) };
}

export async function listReviews() {
  const summaries = await read("summaries");
  return summaries.sort((first, second) => second.added - first.added);
}

export const removeReview = (id) =>
  write((store) => {
    store("summaries").delete(id);
    store("reviews").delete(id);
    store("passages").delete(passagesOf(id));
  });
