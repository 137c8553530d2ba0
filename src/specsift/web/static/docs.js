// The box in which to try a SPARQL query.

const form = document.getElementById("console");
const results = document.getElementById("results");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  form.ariaBusy = "true";
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "text/csv, text/turtle" } });
    results.textContent = response.ok ? await response.text() : (await response.json()).error;
  } catch {
    results.textContent = "The workbench does not answer. Is it still running?";
  }
  results.hidden = false;
  form.ariaBusy = null;
});
