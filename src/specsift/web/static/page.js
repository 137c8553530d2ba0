// What every view shares.

const toast = document.getElementById("toast");
const TOAST_MS = 5000;
const NOTES_MS = 400;
let fading;

export function say(message) {
  toast.textContent = message;
  clearTimeout(fading);
  fading = setTimeout(() => (toast.textContent = ""), TOAST_MS);
}

// The page that a request leads to, whatever its status; null, and a message, if none comes.
export async function load(address, options) {
  try {
    const response = await fetch(address, options);
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    say("The workbench does not answer. Is it still running?");
    return null;
  }
}

export function isTyping(event) {
  const held = event.ctrlKey || event.metaKey || event.altKey;
  return held || event.target.matches("textarea, select, [type=text], [type=search]");
}

// Submits a form, and gives the focus back to the same control on the next page.
export function apply(control) {
  sessionStorage.focus = JSON.stringify([control.name, control.value]);
  control.form.requestSubmit();
}

const [name, value] = JSON.parse(sessionStorage.focus ?? "[]");
[...document.getElementsByName(name)].find((control) => control.value === value)?.focus();
delete sessionStorage.focus;

addEventListener("keydown", (event) => {
  const box = document.querySelector("[data-shortcut]");
  if (event.key === "/" && box && !isTyping(event)) {
    event.preventDefault();
    box.select();
    box.focus();
  }
});

addEventListener("change", ({ target }) => {
  if ("submit" in target.dataset) apply(target);
  for (const box of document.getElementsByName(target.dataset.all)) box.checked = target.checked;
});

addEventListener("click", async ({ target }) => {
  const text = document.getElementById(target.closest("[data-copy]")?.dataset.copy);
  if (!text) return;
  try {
    await navigator.clipboard.writeText(text.textContent);
    say("Copied.");
  } catch {
    getSelection().selectAllChildren(text);
    say("It is selected. Copy it with your keyboard.");
  }
});

// What the server had to say of a download, such as the fields that a feed lacks.
setInterval(() => {
  const notes = !document.hidden && document.cookie.match(/(?:^|; )specsift-notes=([^;]+)/);
  if (!notes) return;
  document.cookie = "specsift-notes=; max-age=0; path=/";
  const dialog = document.getElementById("download-notes");
  const lines = decodeURIComponent(notes[1]).split("\n");
  dialog.querySelector("ul").replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  dialog.show();
}, NOTES_MS);
