// What Fill and Add share: sending forms and files, and following what runs.
import { load, say } from "./page.js";

export const POLL_MS = 600;
const RETRY_MS = 2000;

// Only the innermost parts that have changed are replaced, so that focus and typed text stay.
export function patch(old, fresh) {
  const parts = (root) => [...root.querySelectorAll("[data-part]")].filter((part) => {
    const outer = part.parentElement.closest("[data-part]");
    return outer === root || !root.contains(outer);
  });
  for (const part of parts(fresh)) {
    const was = parts(old).find((each) => each.dataset.part === part.dataset.part);
    if (!was || was.isEqualNode(part)) continue;
    if (part.dataset.key && part.dataset.key === was.dataset.key) continue; // fields being typed in
    const names = (root) => parts(root).map((each) => each.dataset.part).join();
    if (names(part) && names(part) === names(was)) {
      patch(was, part);
      continue;
    }
    const focus = was.contains(document.activeElement) && document.activeElement;
    was.replaceWith(part);
    const namesakes = focus ? [...part.querySelectorAll("[name]")].filter((each) => each.name === focus.name) : [];
    (namesakes.find((each) => each.value === focus.value) ?? namesakes[0])?.focus();
  }
}

// Gives a function that has `refresh` called soon, and again for as long as that gives true.
// One that gives null has failed, and is tried again.
export function follower(refresh) {
  let timer;
  const follow = (wait = POLL_MS) => {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const goesOn = await refresh();
      if (goesOn !== false) follow(goesOn ? POLL_MS : RETRY_MS);
    }, wait);
  };
  return follow;
}

export function problemOf(page) {
  return page.querySelector("#refusal [role=alert], main:not(:has(#refusal)) .empty p")?.textContent ?? null;
}

export function refuse(message) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert" });
  notice.textContent = message;
  document.getElementById("refusal").replaceChildren(...(message ? [notice] : []));
}

export function isTooLarge(form) {
  const size = [...(form.elements.files?.files ?? [])].reduce((sum, file) => sum + file.size, 0);
  const isOver = size > form.dataset.limit * 2 ** 20;
  if (isOver) {
    refuse(`The files have over ${form.dataset.limit} MB. Send fewer at a time, or start the server with a higher --max-upload.`);
    form.elements.files.value = "";
  }
  return isOver;
}

// Forms are sent one after another, so that an earlier answer never overwrites a later one.
let sending = Promise.resolve();
export function send(form, submitter) {
  const request = [form.getAttribute("action"), { method: "POST", body: new FormData(form, submitter) }];
  if (form.elements.files) form.elements.files.value = "";
  return (sending = sending.then(() => load(...request)));
}

// Files dropped anywhere count as chosen in the page's file input.
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    const input = document.querySelector("input[type=file]");
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("is-dragging", name === "dragover");
    if (name !== "drop") return;
    if (!input) return say("Add documents under “Columns and documents”.");
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

// Before any other handler, a form that loses something asks first.
addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);
