// Adding without leaving the page, and following the jobs.
import { follower, isTooLarge, patch, problemOf, refuse, send } from "./jobs.js";
import { load, say } from "./page.js";

const box = document.getElementById("box");
const jobs = document.getElementById("jobs");
// Counts the forms' answers, as a poll that began before one has older news.
let answers = 0;

const follow = follower(async () => {
  const before = answers;
  const page = await load("/jobs");
  if (!page?.getElementById("jobs")) return null;
  return before !== answers || show(page);
});

// Gives whether a job is under way.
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
    patch(old, job);
  }
  if (fresh.length) document.getElementById("steps")?.remove();
  return Boolean(jobs.querySelector("[data-active]"));
}

async function submit(form, submitter) {
  const page = await send(form, submitter);
  if (!page) return;
  answers++;
  const sheet = page.getElementById("columns");
  if (sheet) return location.assign(sheet.getAttribute("action"));
  const problem = problemOf(page);
  if (box.contains(form)) {
    refuse(problem);
    if (!problem) for (const field of form.querySelectorAll("[name=text], [name=model]")) field.value = "";
  } else if (problem) {
    say(problem);
  }
  if (page.getElementById("jobs") && show(page)) follow();
}

// A second click while the first is under way does nothing.
document.querySelector("main").addEventListener("submit", async (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.ariaBusy || isTooLarge(form)) return;
  form.ariaBusy = "true";
  await submit(form, event.submitter);
  form.ariaBusy = null;
});

box.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

// Files are looked at, and a changed answer shows its effect. Neither starts anything.
addEventListener("change", async ({ target }) => {
  if (target.form.matches(".order")) return submit(target.form);
  if (target.type !== "file" || isTooLarge(target.form)) return;
  await submit(target.form);
  jobs.querySelector(".order")?.scrollIntoView({ block: "nearest" });
});

if (jobs.querySelector("[data-active]")) follow();
