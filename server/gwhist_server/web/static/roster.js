// Sends the roster without leaving the page, so that the file that was previewed is the one imported.
"use strict";

const roster = document.getElementById("roster");

async function sendRoster(event) {
  event.preventDefault();
  const shown = document.getElementById("roster-result");
  const body = new FormData(roster, event.submitter);
  importButton().hidden = true;
  shown.textContent = "Reading it…";
  const text = await fetch(roster.action, { method: "POST", body }).then((one) => one.text(), () => "The arena cannot be reached.");
  const page = new DOMParser().parseFromString(text, "text/html");
  const fresh = page.getElementById("roster-result");
  shown.replaceChildren(...(fresh?.childNodes ?? [(page.getElementById("reason") ?? page.body).textContent]));
  importButton().hidden = !fresh?.hasAttribute("data-can-import");
  const save = document.getElementById("save-tokens");
  // With a BOM, or Excel would guess the encoding.
  if (save) save.href = URL.createObjectURL(new Blob(["\uFEFF", document.getElementById("tokens").textContent], { type: "text/csv" }));
}

function importButton() {
  return roster.querySelector("[value=import]");
}

roster?.addEventListener("submit", sendRoster);
roster?.addEventListener("input", () => (importButton().hidden = true));
