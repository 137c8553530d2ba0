// Keeps a sheet and the copy of its page in step. The copy runs nothing; this reaches into it.
import { isTyping, load, say } from "./page.js";

const sheet = document.getElementById("sheet");
const frame = document.getElementById("copy");
const LOOKS = ["open", "doubtful", "confirmed", "corrected", "deleted"];
const KEYS = { c: ".confirm", e: ".edit", d: ".delete", u: ".undo" };
const DONE = { confirm: "Confirmed.", correct: "Corrected.", delete: "Deleted.", undo: "Undone." };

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

function edit(row) {
  sheet.querySelector(".editor")?.remove();
  const form = document.getElementById("editor").content.firstElementChild.cloneNode(true);
  const { pair, key, value } = form.elements;
  pair.value = row.dataset.pair;
  key.value = row.querySelector(".key bdi").textContent;
  value.value = row.querySelector(".value bdi").textContent;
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

sheet.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id === "lesson") return void (form.ariaBusy = "true");
  event.preventDefault();
  const action = event.submitter.value;
  const row = form.closest(".pair");
  const after = ["confirm", "delete"].includes(action) && rows()[rows().indexOf(row) + 1];
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const page = await load(form.getAttribute("action"), { method: "POST", body });
  const fresh = page?.getElementById("sheet");
  if (!fresh) return page && say(page.querySelector("[role=alert]")?.textContent ?? "Sign in again.");
  const { scrollTop } = sheet.querySelector(".pairs");
  sheet.replaceChildren(...fresh.children);
  sheet.querySelector(".pairs").scrollTop = scrollTop;
  (rowOf((after || row)?.dataset.pair) ?? rows()[0])?.focus();
  say(DONE[action]);
});

sheet.addEventListener("focusin", ({ target }) => {
  const row = target.closest(".pair[data-pair]");
  if (row) select(row);
});

sheet.addEventListener("click", ({ target }) => target.closest(".edit") && edit(target.closest(".pair")));

sheet.addEventListener("keydown", (event) => {
  const row = event.target.closest(".pair[data-pair]");
  if (!row || isTyping(event) || event.target.closest(".editor")) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const button = KEYS[event.key.toLowerCase()];
  if (step) rows()[rows().indexOf(row) + step]?.focus();
  if (button) row.querySelector(button)?.click();
  if (step || button) event.preventDefault();
});

// The words under the pointer, up to a colon, are taken for a key.
function pointAt(event) {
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
