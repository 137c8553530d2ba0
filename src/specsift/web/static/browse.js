// Facets that apply at once, and ticks that last across searches and pages.
import { apply, say } from "./page.js";

const search = document.getElementById("search");
const tray = document.getElementById("ticked");
const facets = document.querySelector(".facets");
const boxes = [...document.querySelectorAll(".tick input")];
const remembered = () => new Set(JSON.parse(sessionStorage.ticked ?? "[]"));
let ticked = remembered();

function showTicks() {
  sessionStorage.ticked = JSON.stringify([...ticked]);
  for (const box of boxes) box.checked = ticked.has(box.value);
  for (const old of tray.querySelectorAll("[name=id]")) old.remove();
  for (const value of ticked) {
    tray.append(Object.assign(document.createElement("input"), { type: "hidden", name: "id", value }));
  }
  tray.querySelector("output").textContent = `${ticked.size} ticked`;
}

// A product may have been removed since it was ticked.
async function dropRemoved() {
  const asked = [...ticked];
  const response = await fetch(`/browse/ticked?${new URLSearchParams(asked.map((id) => ["id", id]))}`);
  if (!response.ok) return;
  const kept = await response.json();
  const gone = asked.filter((id) => !kept.includes(id));
  for (const id of gone) ticked.delete(id);
  if (gone.length) say(`No longer in the catalogue, and so unticked: ${gone.length}.`);
  showTicks();
}

// Going back restores the controls as they were left, beside the list from before that change.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) search?.reset();
  if (!tray) return;
  ticked = remembered();
  showTicks();
  if (ticked.size) dropRemoved().catch(() => {});
});

// Keeps the address short enough to share.
search?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value.trim()) formData.delete(name);
  for (const name of [...formData.keys()].filter((key) => key.startsWith("unit."))) {
    if (!["min", "max"].some((end) => formData.has(end + name.slice(4)))) formData.delete(name);
  }
});

if (tray) {
  const wide = matchMedia("(min-width: 60.01rem)");
  (wide.onchange = () => (facets.open = wide.matches))();
  facets.addEventListener("change", ({ target }) => target.type === "checkbox" && apply(target));
  for (const box of boxes) {
    box.removeAttribute("name");
    box.addEventListener("change", () => {
      ticked[box.checked ? "add" : "delete"](box.value);
      showTicks();
    });
  }
  tray.addEventListener("reset", (event) => {
    event.preventDefault();
    ticked.clear();
    showTicks();
  });
}
