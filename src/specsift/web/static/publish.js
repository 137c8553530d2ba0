// Edits of the mapping are marked as unsaved, and are saved before anything that depends on them.
import { load } from "./page.js";

const form = document.getElementById("mapping");
const byId = (id) => document.getElementById(id);
const edited = () => [...form.querySelectorAll("[data-edited]")];
let edits = 0;
let saving = null;

function showState() {
  const isUnsaved = edited().length > 0;
  byId("state").hidden = false;
  byId("state").className = `badge ${isUnsaved ? "doubtful" : "confirmed"}`;
  byId("state").textContent = isUnsaved ? "Unsaved changes" : "Saved";
}

// Whether all is saved now. A mistake is shown, and the edits stay.
async function save() {
  const body = new URLSearchParams(new FormData(form));
  const sent = edits;
  for (const name of ["", ...edited().map((part) => part.dataset.name)]) body.append("edited", name);
  const page = await load(form.getAttribute("action"), { method: "POST", body });
  if (!page) return false;
  const refusal = page.querySelector("[role=alert]");
  byId("refused").replaceChildren(...(refusal ? [refusal] : []));
  refusal?.scrollIntoView({ block: "nearest" });
  if (refusal || !page.getElementById("snippet")) return false;
  byId("snippet").textContent = page.getElementById("snippet").textContent;
  if (sent !== edits) return save();
  for (const part of edited()) {
    delete part.dataset.edited;
    const term = part.querySelector("[type=text]");
    if (term) term.value = page.getElementsByName(term.name)[0]?.value ?? term.value;
  }
  showState();
  return true;
}

async function afterSaving(event, proceed) {
  event.preventDefault();
  event.stopPropagation();
  if (saving && !proceed) return;
  saving ??= save().finally(() => (saving = null));
  if (await saving) proceed?.();
}

if (form) {
  form.addEventListener("input", ({ target }) => {
    const parts = target.dataset.all ? form.querySelectorAll("tr[data-name]") : [target.closest("[data-name]")];
    for (const part of parts) part.dataset.edited = "";
    edits += 1;
    showState();
  });
  document.addEventListener("submit", (event) => {
    if (event.target === form) afterSaving(event);
    else if (edited().length) afterSaving(event, () => event.target.requestSubmit(event.submitter));
  });
  document.querySelector("[data-copy]").addEventListener("click", (event) => {
    const button = event.currentTarget;
    if (edited().length) afterSaving(event, () => button.click());
  });
  addEventListener("beforeunload", (event) => edited().length && event.preventDefault());
}
