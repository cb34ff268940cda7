// Sends the unread passages to the server a few at a time, so that highlights show as they arrive.
// A change of settings makes every passage unread again.

import { byId } from "./dom.js";
import { codedIn, holdsWork, inOrder, listen, overlap, state, update } from "./review.js";
import { ask, getSetup } from "./server.js";

// The first request is small, for a quick first highlight. Later ones are larger, to batch well.
const FIRST_CHARACTERS = 500;
const MOST_CHARACTERS = 8000;
let latestRun = 0;

function nextUnread(passages, characters) {
  const indices = [];
  for (let index = 0; index < passages.length && characters > 0; index += 1) {
    if (passages[index].read) continue;
    indices.push(index);
    characters -= passages[index].text.length;
  }
  return indices;
}

/** A heading is never rewritten, and is known by the paragraph after it, so a stand-in is added. */
function textToRead(passages, index) {
  const [{ text, record, next_line }, next] = passages.slice(index, index + 2);
  const isFollowed = next?.text && next.record === record && !next.next_line;
  return isFollowed && !next_line ? `${text}\n\n*` : text;
}

/** Code, links and the marks that the user made or worked on win over the model's marks. */
function merged(passage, found) {
  const withNewMeaning = (mark) => {
    const again = found.marks.find(({ start, end }) => start === mark.start && end === mark.end);
    if (!again) return mark;
    const { lemma, meaning, source_domain, target_domain } = again;
    const named = source_domain ? { source_domain, target_domain, ...codedIn(mark) } : {};
    return { ...mark, lemma, meaning, explained: true, ...named };
  };
  const kept = passage.marks
    .filter((mark) => mark.origin === "user" || mark.by_hand || holdsWork(mark))
    .map(withNewMeaning);
  const taken = [...kept, ...passage.locked.map(([start, end]) => ({ start, end }))];
  const fresh = found.marks.filter((mark) => !taken.some((span) => overlap(span, mark)));
  return { ...passage, ...found, read: true, marks: inOrder([...kept, ...fresh]) };
}

async function readRest() {
  const { review } = state;
  const { passages, settings } = review;
  const run = (latestRun += 1);
  const isWanted = () => run === latestRun && state.review === review;
  byId("resume").hidden = true;
  try {
    for (let size = FIRST_CHARACTERS; ; size = Math.min(size * 2, MOST_CHARACTERS)) {
      const indices = nextUnread(passages, size);
      if (!indices.length) return;
      const texts = indices.map((index) => textToRead(passages, index));
      const found = await ask("workbench/read", { texts, settings });
      if (!isWanted()) return;
      const read = indices.map((index, at) => [index, merged(passages[index], found[at])]);
      update({ passages: new Map(read) });
    }
  } catch (error) {
    if (!isWanted()) return;
    byId("resume").hidden = false;
    throw error;
  }
}

function changeSettings(changes) {
  const unread = state.review.passages
    .map((passage, index) => [index, { ...passage, read: false }])
    .filter(([, passage]) => passage.text);
  update({ passages: new Map(unread), settings: { ...state.review.settings, ...changes } });
}

function showSensitivity() {
  byId("sensitivity-value").textContent = byId("sensitivity").valueAsNumber.toFixed(1);
}

async function showSettings() {
  const { settings: offered } = await getSetup();
  const chosen = state.review?.settings;
  byId("sensitivity").value = chosen?.sensitivity ?? offered.sensitivity;
  showSensitivity();
  byId("deep").checked = chosen?.deep ?? offered.deep;
  byId("domains").checked = chosen?.domains ?? offered.domains;
  byId("deep-setting").hidden = offered.deep === null;
}

for (const event of ["open", "settings"]) {
  listen(event, readRest);
  listen(event, showSettings);
}
byId("resume").onclick = () => {
  byId("passages").focus({ preventScroll: true });
  return readRest();
};
byId("sensitivity").oninput = showSensitivity;
byId("sensitivity").onchange = ({ target }) =>
  changeSettings({ sensitivity: target.valueAsNumber });
byId("deep").onchange = ({ target }) => changeSettings({ deep: target.checked });
byId("domains").onchange = ({ target }) => changeSettings({ domains: target.checked });
