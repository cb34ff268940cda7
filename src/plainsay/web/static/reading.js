// Sends the unread passages to the server a few at a time, so that highlights show as they arrive.

import { byId } from "./dom.js";
import { inOrder, listen, overlap, state, update } from "./review.js";
import { ask } from "./server.js";

// The first request is small, for a quick first highlight. Later ones are larger, to batch well.
const FIRST_CHARACTERS = 500;
const MOST_CHARACTERS = 8000;

function nextUnread(passages, characters) {
  const indices = [];
  for (let index = 0; index < passages.length && characters > 0; index += 1) {
    if (passages[index].read) continue;
    indices.push(index);
    characters -= passages[index].text.length;
  }
  return indices;
}

/** Code, links and the marks that the user made in the meantime win over the model's marks. */
function merged(passage, found) {
  const taken = [...passage.marks, ...passage.locked.map(([start, end]) => ({ start, end }))];
  const fresh = found.marks.filter((mark) => !taken.some((span) => overlap(span, mark)));
  return { ...passage, ...found, read: true, marks: inOrder([...passage.marks, ...fresh]) };
}

async function readRest() {
  const { review } = state;
  const { passages } = review;
  byId("resume").hidden = true;
  try {
    for (let size = FIRST_CHARACTERS; ; size = Math.min(size * 2, MOST_CHARACTERS)) {
      const indices = nextUnread(passages, size);
      if (!indices.length) return;
      const texts = indices.map((index) => passages[index].text);
      const found = await ask("workbench/read", { texts });
      if (state.review !== review) return;
      update(new Map(indices.map((index, at) => [index, merged(passages[index], found[at])])));
    }
  } catch (error) {
    if (state.review === review) byId("resume").hidden = false;
    throw error;
  }
}

listen("open", readRest);
byId("resume").onclick = readRest;
