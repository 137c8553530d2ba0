// Dropping a sheet, and showing at once how a changed heading is understood.
import { isTooLarge, patch, problemOf, refuse, send } from "./jobs.js";

const columns = () => document.getElementById("columns");

async function preview(renews) {
  const page = await send(columns());
  const fresh = page?.getElementById("columns");
  if (!fresh) return page && refuse(problemOf(page));
  if (!renews) return patch(columns(), fresh);
  const focus = document.activeElement.name;
  columns().replaceWith(fresh);
  fresh.querySelector(`[name="${CSS.escape(focus)}"]`)?.focus();
}

addEventListener("change", ({ target }) => {
  if (isTooLarge(target.form)) return;
  if (!columns()) return target.form.requestSubmit();
  preview(target.matches("[type=file], [name=encoding], [data-renews]"));
});

addEventListener("submit", (event) => {
  if (event.target === columns() && event.submitter?.name !== "start") event.preventDefault();
});

// After Back, the same file can be chosen again.
addEventListener("pageshow", () => document.getElementById("start")?.reset());
