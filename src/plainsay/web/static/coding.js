// What a researcher records: who is annotating, and the selected mark's domains and note.

import { byId, element } from "./dom.js";
import { listen, markAt, revise, state, update } from "./review.js";
import { getSetup } from "./server.js";

const FIELDS = ["source_domain", "target_domain", "note"];
const tidied = (domain) => domain.trim().replace(/\s+/g, " ").toLowerCase() || null;

/** The field that is being typed in is left alone, unless it now belongs to another mark. */
function draw(isAnother) {
  const mark = markAt(state.selected);
  const values = { annotator: state.review.annotator };
  for (const name of FIELDS) values[name] = mark?.[name];
  for (const [name, value] of Object.entries(values)) {
    if (isAnother || byId(name) !== document.activeElement) byId(name).value = value ?? "";
  }
}

/** The lists only suggest, so a study can have domains of its own. */
async function suggestDomains() {
  const { domains } = await getSetup();
  for (const [name, covers] of Object.entries(domains)) {
    const options = Object.entries(covers).map(([value, label]) =>
      element("option", { value, label }),
    );
    byId(`${name}-list`).replaceChildren(...options);
  }
}

for (const event of ["open", "select"]) listen(event, () => draw(true));
listen("change", () => draw(false));
listen("open", suggestDomains);

for (const name of ["source_domain", "target_domain"]) {
  byId(name).oninput = ({ target }) => {
    const coded = [...new Set([...(markAt(state.selected).coded ?? []), name])];
    return revise(state.selected, { [name]: tidied(target.value), coded });
  };
}
byId("note").oninput = ({ target }) => revise(state.selected, { note: target.value });
byId("annotator").oninput = ({ target }) =>
  update({ passages: new Map(), annotator: target.value });
