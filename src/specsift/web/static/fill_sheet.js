// The grid of a filled sheet. Only the rows near the screen are in the page, so any size is quick.
import { follower, patch } from "./jobs.js";
import { load, say } from "./page.js";

// A held arrow key passes cells faster than this, and their places are not loaded.
const PLACE_MS = 70;
const PAGE_ROWS = 15;

const [status, scroller, grid, editor, place] = ["status", "scroller", "grid", "editor", "place"].map((id) => document.getElementById(id));
const address = `/fill/${document.getElementById("sheet").dataset.job}`;
const field = editor.elements.value;
const headings = [...grid.tHead.querySelectorAll("[data-place]")];
const places = headings.map((heading) => Number(heading.dataset.place));
const rows = () => document.getElementById("rows");
const number = (name) => Number(rows().dataset[name]);
const rowHeight = () => rows().rows[0]?.getBoundingClientRect().height || 1;
const within = (value, count) => Math.max(0, Math.min(value, count - 1));

let [row, column] = location.hash.match(/^#(\d+),(\d+)$/)?.slice(1).map(Number) ?? [0, headings.findIndex((heading) => heading.matches(".to-fill"))];
let [refreshes, placeLoads, placeTimer, shownCell] = [0, 0];
// The cell whose value is being typed, which may no longer be the current one.
let editing = null;
let acting = Promise.resolve();

const current = () => rows().querySelector(`[data-row="${row}"]`)?.cells[column + 1];

function wantedStart() {
  const middle = (scroller.scrollTop + scroller.clientHeight / 2) / rowHeight();
  return Math.max(0, Math.min(Math.round(middle - number("size") / 2), number("count") - number("size")));
}

// Gives whether the job is under way, or null if the server did not answer.
async function refresh() {
  const turn = ++refreshes;
  const page = await load(`${address}/rows?start=${wantedStart()}`);
  if (!page?.getElementById("rows")) return null;
  const isActive = "active" in page.getElementById("status").dataset;
  if (turn !== refreshes) return true;
  patch(status, page.getElementById("status"));
  const fresh = page.getElementById("rows");
  Object.assign(rows().dataset, fresh.dataset);
  // A row that has not changed stays, or a click that began on it would be lost.
  const old = new Map([...rows().rows].map((each) => [each.dataset.row, each]));
  unmark();
  const kept = [...fresh.rows].map((each) => (old.get(each.dataset.row)?.isEqualNode(each) ? old.get(each.dataset.row) : each));
  if (kept.length !== old.size || kept.some((each, n) => each !== rows().rows[n])) rows().replaceChildren(...kept);
  layOut();
  return isActive;
}
const follow = follower(refresh);

function layOut() {
  const [above, below] = grid.querySelectorAll(".gap td");
  above.style.height = `${number("start") * rowHeight()}px`;
  below.style.height = `${(number("count") - number("start") - rows().rows.length) * rowHeight()}px`;
  mark();
}

function unmark() {
  const old = document.getElementById("current");
  for (const name of ["id", "aria-selected"]) old?.removeAttribute(name);
}

function mark() {
  unmark();
  const cell = current();
  if (!cell) return;
  Object.assign(cell, { id: "current", ariaSelected: "true" });
  grid.setAttribute("aria-activedescendant", "current");
  if (!editing) {
    field.value = cell.textContent;
    field.readOnly = cell.matches(".given, .waiting");
    if (document.activeElement === field) field.select();
  }
  const shown = [row, column, cell.className, cell.textContent, cell.parentElement.className].join();
  if (shown === shownCell) return;
  shownCell = shown;
  clearTimeout(placeTimer);
  placeTimer = setTimeout(showPlace, PLACE_MS);
}

function select(toRow, toColumn) {
  [row, column] = [within(toRow, number("count")), within(toColumn, places.length)];
  const [top, head] = [row * rowHeight(), grid.tHead.offsetHeight];
  scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + rowHeight() + head - scroller.clientHeight));
  // The row's number and its product stay in view, and cover what scrolls under them.
  const pinned = [...grid.tHead.rows[0].cells].slice(0, column + 1).filter((each) => getComputedStyle(each).left !== "auto");
  const [heading, first] = [headings[column], pinned.reduce((sum, each) => sum + each.offsetWidth, 0)];
  const right = heading.offsetLeft + heading.offsetWidth - scroller.clientWidth;
  scroller.scrollLeft = Math.min(heading.offsetLeft - first, Math.max(scroller.scrollLeft, right));
  mark();
}

async function showPlace(candidate, page) {
  const turn = ++placeLoads;
  history.replaceState(null, "", `#${row},${column}`);
  const chosen = (candidate ? `&candidate=${candidate}` : "") + (page ? `&page=${page}` : "");
  const fresh = (await load(`${address}/cell?row=${row}&place=${places[column]}${chosen}`))?.getElementById("place");
  if (turn !== placeLoads) return;
  if (!fresh) return (shownCell = null);
  if (place.children.length) patch(place, fresh);
  else place.append(...fresh.children);
  const frame = place.querySelector("iframe");
  if (frame) frame.onload = () => {
    const copy = frame.contentDocument;
    if (!copy) return; // Another cell was chosen while this one's page loaded.
    centre(copy.scrollingElement, copy.querySelector("mark.value"), 0);
    frame.contentWindow.addEventListener("keydown", onKey);
  };
  centreDocument();
}

function centreDocument() {
  const box = place.querySelector(".document .scroll");
  if (box) centre(box, box.querySelector(".value") ?? box.querySelector(".key"), box.getBoundingClientRect());
}

// Unlike scrollIntoView, this moves nothing but the box itself.
function centre(box, spot, origin) {
  if (!spot) return;
  const at = spot.getBoundingClientRect();
  box.scrollTop += at.top - (origin.top ?? 0) - box.clientHeight / 2;
  box.scrollLeft += Math.max(0, at.right - (origin.left ?? 0) - box.clientWidth + at.height);
}

// Actions go to the server in the order of their keys, each for the cell of that moment.
function act(action, more = {}, cell = null) {
  return enqueue(async () => {
    const [atRow, atColumn] = cell ?? [row, column];
    const body = new URLSearchParams({ action, row: atRow, place: places[atColumn], ...more });
    const request = fetch(`${address}/cell`, { method: "POST", body, headers: { Accept: "application/json" } });
    const answer = await request.then((response) => response.json()).catch(() => ({ error: "The workbench does not answer, so this was not saved" }));
    if (answer.error) {
      say(`${answer.error[0].toUpperCase()}${answer.error.slice(1)}.`);
      return false;
    }
    if (action === "undo" || action === "next") {
      if (answer.cell) select(answer.cell[0], places.indexOf(answer.cell[1]));
      else say(action === "undo" ? "There is nothing to undo." : "Nothing is left to review.");
    }
    if ((await refresh()) !== false) follow();
    return true;
  });
}

function enqueue(step) {
  return (acting = acting.then(step));
}

async function save() {
  const [cell, value] = [editing, field.value];
  editing = null;
  if (!cell || (await act("correct", { value }, cell))) return;
  [editing, field.value, field.readOnly] = [cell, value, false];
  select(...cell);
  field.focus();
}

function edit() {
  if (field.readOnly) return say("This cell is your own, or its row is not filled yet.");
  field.focus();
  field.select();
}

const move = (down, right) => () => enqueue(() => select(row + down, column + right));
const KEYS = {
  arrowup: move(-1, 0), arrowdown: move(1, 0), arrowleft: move(0, -1), arrowright: move(0, 1),
  pageup: move(-PAGE_ROWS, 0), pagedown: move(PAGE_ROWS, 0), home: move(-Infinity, 0), end: move(Infinity, 0),
  c: () => act("confirm"), u: () => act("undo"), n: () => act("next"),
  d: () => act("correct"), delete: () => act("correct"),
  e: edit, enter: edit, f2: edit,
};

function onKey(event) {
  const key = event.key.toLowerCase();
  if (event.target === field) {
    if (key !== "escape") return;
    editing = null;
    grid.focus({ preventScroll: true });
    return mark();
  }
  const isOwn = key === "enter" ? event.target.closest("a, button") : /^(arrow|page|home|end)/.test(key) && event.target.closest(".document .scroll");
  const run = /^[1-9]$/.test(key) ? () => act("confirm", { candidate: key - 1 }) : KEYS[key];
  if (!run || isOwn || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (event.view !== window) grid.focus({ preventScroll: true });
  run();
}
addEventListener("keydown", onKey);

field.addEventListener("input", () => {
  if (editing) return;
  const cell = (editing = [row, column]);
  enqueue(() => cell.splice(0, 2, row, column)); // earlier keys may still be moving the selection
});
editor.addEventListener("submit", (event) => {
  event.preventDefault();
  grid.focus({ preventScroll: true });
  save();
});

// As in a spreadsheet, going to another cell keeps what was typed. Reading the page leaves it open.
grid.addEventListener("mousedown", ({ target }) => {
  if (!target.closest("#rows td")) return;
  save();
  select(Number(target.parentElement.dataset.row), target.cellIndex - 1);
});
grid.addEventListener("dblclick", edit);

addEventListener("click", ({ target, detail }) => {
  const { key, show, page, take } = target.closest("button")?.dataset ?? {};
  if (show) showPlace(show, page);
  if (target.closest("[data-zoom], .pdf")) {
    place.classList.toggle("is-zoomed");
    centreDocument();
  }
  if (take) act("confirm", { candidate: take });
  if (key) save();
  if (key && (detail < 2 || key === "n")) KEYS[key]();
});

status.addEventListener("submit", async (event) => {
  event.preventDefault();
  await load(event.target.action, { method: "POST" });
  follow(0);
});

scroller.addEventListener("scroll", () => {
  const start = wantedStart();
  const isAtEnd = start === 0 || start + number("size") >= number("count");
  if (Math.abs(start - number("start")) > (isAtEnd ? 0 : number("size") / 5)) follow(0);
});

addEventListener("beforeunload", (event) => editing && event.preventDefault());

layOut();
select(row, column);
grid.focus({ preventScroll: true });
if ("active" in status.dataset) follow(0);
