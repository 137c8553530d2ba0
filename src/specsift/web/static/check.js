// Keeps a sheet and the copy of its page in step. The copy runs nothing; this reaches into it.
import { isTyping, load, say } from "./page.js";

const sheet = document.getElementById("sheet");
const frame = document.getElementById("copy");
const LOOKS = ["open", "doubtful", "confirmed", "corrected", "deleted"];
const KEYS = { c: ".confirm", e: ".edit", d: ".delete" };
const DONE = { confirm: "Confirmed.", correct: "Corrected.", delete: "Deleted.", restore: "Restored." };
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

// The keys pressed while an action is under way; null if none is.
let waiting = null;

const rows = () => [...sheet.querySelectorAll(".pair[data-pair]")];
const rowOf = (id) => document.getElementById(`pair-${id}`);
const marks = (selector = "") => [...(frame?.contentDocument?.querySelectorAll(`mark${selector}`) ?? [])];

// `scrollIntoView` would also move the workbench's own page.
function reveal(mark) {
  const { top, bottom } = mark.getBoundingClientRect();
  const height = frame.clientHeight;
  if (top < 0.1 * height || bottom > 0.9 * height) frame.contentWindow.scrollBy(0, top - height / 3);
}

// One row at a time is in the order of tabs, or a long sheet would take hundreds to cross.
function select(row, isRevealed = true) {
  for (const other of rows()) {
    other.classList.toggle("current", other === row);
    for (const stop of [other, ...other.querySelectorAll(".tool")]) stop.tabIndex = other === row ? 0 : -1;
  }
  for (const mark of marks()) {
    const own = rowOf(mark.dataset.pair);
    mark.classList.toggle("current", Boolean(own) && own === row);
    if (own) for (const look of LOOKS) mark.classList.toggle(look, own.classList.contains(look));
  }
  const [mark] = marks(".current.value");
  if (mark && isRevealed) reveal(mark);
}

// The editor, if something has been typed into it that is not saved.
function draft() {
  const form = sheet.querySelector(".editor");
  const isEdited = ["key", "value"].some((name) => form?.elements[name].value !== form?.elements[name].defaultValue);
  return isEdited ? form : null;
}

function guardsDraft() {
  const form = draft();
  form?.elements.value.focus();
  if (form) say("Save or cancel your correction first.");
  return Boolean(form);
}

function edit(row) {
  if (guardsDraft()) return;
  sheet.querySelector(".editor")?.remove();
  const form = document.getElementById("editor").content.firstElementChild.cloneNode(true);
  const { pair, key, value } = form.elements;
  pair.value = row.dataset.pair;
  key.defaultValue = row.querySelector(".key bdi").textContent;
  value.defaultValue = row.querySelector(".value bdi").textContent;
  form.addEventListener("reset", () => (form.remove(), row.focus()));
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") form.reset();
    if (event.key === "Enter" && event.target === value && !event.shiftKey && !event.isComposing) {
      event.preventDefault();
      form.querySelector(".primary").click();
    }
  });
  row.append(form);
  value.focus();
  value.select();
}

// Sends a form, and shows the sheet that results. Gives whether that worked.
async function send(form, button) {
  const row = form.closest(".pair") ?? sheet.querySelector(".current");
  const after = form.closest(".pair") && ["confirm", "delete"].includes(button.value) && rows()[rows().indexOf(row) + 1];
  const body = new URLSearchParams(new FormData(form, button));
  const page = await load(form.getAttribute("action"), { method: "POST", body });
  const fresh = page?.getElementById("sheet");
  if (!fresh) return void (page && say(page.querySelector("[role=alert]")?.textContent ?? "Sign in again."));
  const { scrollTop } = sheet.querySelector(".pairs");
  sheet.replaceChildren(...fresh.children);
  sheet.querySelector(".pairs").scrollTop = scrollTop;
  (rowOf(form.dataset.pair) ?? rowOf((after || row)?.dataset.pair) ?? rows()[0])?.focus();
  say(form.id === "undo" ? `${button.title.replace("Undo", "Undone")}.` : DONE[button.value]);
  return true;
}

function press(key) {
  const row = sheet.querySelector(".current");
  // What is typed after E is meant for the editor.
  if (waiting) return void (waiting.at(-1) === "e" || waiting.push(key));
  if (key in STEPS) return (rows()[rows().indexOf(row) + STEPS[key]] ?? row)?.focus();
  const button = key === "u" ? sheet.querySelector("#undo button") : row?.querySelector(KEYS[key]);
  if (button) button.click();
  else if (key === "u") say("There is nothing to undo on this sheet.");
}

function onKey(event) {
  const key = event.key in STEPS ? event.key : event.key.toLowerCase();
  if (!(key in STEPS || key in KEYS || key === "u") || !sheet.querySelector("#editor")) return;
  if (isTyping(event) || event.target.closest(".editor, dialog")) return;
  event.preventDefault();
  if (key in STEPS || !event.repeat) press(key);
}

sheet.addEventListener("submit", async (event) => {
  const form = event.target;
  const isRepeated = form.ariaBusy || waiting;
  // What reaches beyond the pairs changes the heading or the copy too, and so loads a new page.
  const isWide = form.id === "lesson" || (form.id === "undo" && !form.dataset.pair);
  if (isWide) return void (isRepeated || guardsDraft() ? event.preventDefault() : (form.ariaBusy = "true"));
  event.preventDefault();
  if (isRepeated || (!form.matches(".editor") && guardsDraft())) return;
  waiting = [];
  const isDone = await send(form, event.submitter);
  const keys = waiting;
  waiting = null;
  if (isDone) keys.forEach(press);
});

sheet.addEventListener("focusin", ({ target }) => {
  const row = target.closest(".pair[data-pair]");
  if (row) select(row);
});

sheet.addEventListener("click", (event) => {
  // By the second click of a double one, another row may have moved under the pointer.
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
  else if (event.target.closest(".edit")) edit(event.target.closest(".pair"));
});

addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => draft() && event.preventDefault());

// The words under the pointer, up to a colon, are taken for a key.
function pointAt(event) {
  // Words may be selected there, to be copied into the correction.
  if (sheet.querySelector(".editor") && !frame.contentDocument.getSelection().isCollapsed) return;
  if (guardsDraft()) return;
  const own = rowOf(event.target.closest("mark")?.dataset.pair);
  if (own) return (select(own, false), own.focus());
  const copy = frame.contentDocument;
  const node = copy.caretPositionFromPoint?.(event.clientX, event.clientY)?.offsetNode;
  const isText = node?.nodeType === Node.TEXT_NODE && node.parentElement === event.target;
  if (!copy.getSelection().isCollapsed || (!isText && event.target.childElementCount)) return;
  const teach = document.getElementById("teach");
  teach.elements.teach.value = (isText ? node : event.target).textContent.split(/[:：]/)[0].trim().slice(0, 200);
  if (teach.elements.teach.value) teach.requestSubmit();
}

function connect() {
  const copy = frame.contentDocument;
  copy.addEventListener("click", pointAt);
  copy.addEventListener("keydown", onKey);
  select(sheet.querySelector(".current"), false);
  const isAt = sessionStorage.copyOf === sheet.dataset.source;
  if (isAt) frame.contentWindow.scrollTo(0, sessionStorage.copyAt);
  const [first] = [...marks(".new"), ...(isAt ? [] : [...marks(".current.value"), ...marks()])];
  if (first) reveal(first);
  copy.addEventListener("scroll", () => {
    Object.assign(sessionStorage, { copyOf: sheet.dataset.source, copyAt: frame.contentWindow.scrollY });
  });
  frame.dataset.ready = "";
}

select(rows()[0]);
frame?.addEventListener("load", connect);
if (frame?.contentDocument?.readyState === "complete" && frame.contentDocument.title) connect();
