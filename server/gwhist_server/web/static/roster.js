// Sends the roster without leaving the page, so that the file that was previewed is the one imported.
"use strict";

const roster = document.getElementById("roster");
const unsaved = new Set();
let isSending = false;

async function sendRoster(event) {
  event.preventDefault();
  if (isSending) return;
  const shown = document.getElementById("roster-result");
  const body = new FormData(roster, event.submitter);
  isSending = importButton().hidden = true;
  shown.textContent = "Reading it…";
  const text = await fetch(roster.action, { method: "POST", body }).then((answer) => answer.text(), () => "The arena cannot be reached.");
  const page = new DOMParser().parseFromString(text, "text/html");
  const [fresh, issued] = ["#roster-result", ".issued"].map((selector) => page.querySelector(selector));
  shown.replaceChildren(...(fresh?.childNodes ?? [(page.getElementById("reason") ?? page.body).textContent]));
  importButton().hidden = !fresh?.hasAttribute("data-can-import");
  isSending = false;
  if (issued) keepTokens(issued, shown);
  refresh().catch(() => null); // The page itself says when it is out of date.
}

/** They are shown only once, so they stay outside what the next preview replaces. */
function keepTokens(issued, shown) {
  const save = issued.querySelector("a");
  // With a BOM, or Excel would guess the encoding.
  save.href = URL.createObjectURL(new Blob(["\uFEFF", issued.querySelector("pre").textContent], { type: "text/csv" }));
  unsaved.add(issued);
  save.addEventListener("click", () => unsaved.delete(issued));
  shown.after(issued);
}

function importButton() {
  return roster.querySelector("[value=import]");
}

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
roster?.addEventListener("submit", sendRoster);
roster?.addEventListener("input", () => (importButton().hidden = true));
