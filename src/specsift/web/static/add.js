// Dropping files on the box, and following the jobs.
import { load, say } from "./page.js";

const POLL_MS = 600;
const box = document.getElementById("box");
const jobs = document.getElementById("jobs");
let poll;

// Only what has changed is replaced, so that the stop button keeps its focus.
function show(page) {
  const fresh = [...page.querySelectorAll(".job")];
  for (const old of [...jobs.children]) if (!page.getElementById(old.id)) old.remove();
  for (const job of fresh.reverse()) {
    const old = document.getElementById(job.id);
    if (!old) {
      jobs.prepend(job);
      continue;
    }
    if ("active" in old.dataset && !("active" in job.dataset)) {
      say(`${job.querySelector(".badge").textContent}: ${job.querySelector("h2").textContent}`);
    }
    old.toggleAttribute("data-active", "active" in job.dataset);
    for (const part of job.querySelectorAll("[data-part]")) {
      const was = old.querySelector(`[data-part=${part.dataset.part}]`);
      if (!was.isEqualNode(part)) was.replaceWith(part);
    }
  }
  if (fresh.length) document.getElementById("steps")?.remove();
  follow();
}

function follow() {
  clearTimeout(poll);
  if (!jobs.querySelector("[data-active]")) return;
  poll = setTimeout(async () => {
    const page = await load("/jobs");
    if (page) show(page);
  }, POLL_MS);
}

function refuse(message) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad", role: "alert" });
  notice.textContent = message;
  document.getElementById("refusal").replaceChildren(...(message ? [notice] : []));
}

box.addEventListener("submit", async (event) => {
  event.preventDefault();
  const body = new FormData(box);
  const size = [...box.elements.files.files].reduce((sum, file) => sum + file.size, 0);
  box.elements.files.value = "";
  if (size > box.dataset.limit * 2 ** 20) {
    return refuse(`The upload is over ${box.dataset.limit} MB; send less at a time.`);
  }
  box.ariaBusy = "true";
  const page = await load(box.action, { method: "POST", body });
  box.ariaBusy = null;
  if (!page) return;
  const problem = page.querySelector("[role=alert]");
  refuse(problem?.textContent);
  if (!problem) box.elements.text.value = "";
  if (page.getElementById("jobs")) show(page);
});

box.elements.files.addEventListener("change", () => box.requestSubmit());

jobs.addEventListener("submit", async (event) => {
  event.preventDefault();
  const page = await load(event.target.action, { method: "POST" });
  if (page) show(page);
});

for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    box.classList.toggle("is-dragging", name === "dragover");
    if (name !== "drop") return;
    box.elements.files.files = event.dataTransfer.files;
    box.requestSubmit();
  });
}

follow();
