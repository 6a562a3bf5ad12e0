// What every page with a form needs.
"use strict";

// This page may be a form's answer. Reloading it should show the page, not send the form again.
const address = document.querySelector("[data-address]")?.dataset.address;
if (address) history.replaceState(null, "", address);

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.ask ?? event.target.dataset.ask;
  if (question && !confirm(question)) event.preventDefault();
});

for (const form of document.querySelectorAll("form[data-busy]")) {
  const button = form.querySelector("button");
  const label = button.textContent;
  const setBusy = (isBusy) => {
    button.disabled = isBusy;
    button.textContent = isBusy ? form.dataset.busy : label;
  };
  form.addEventListener("submit", () => setBusy(true));
  addEventListener("pageshow", () => setBusy(false));
}

/** Says which bot an upload would be, and refuses an oversized file before it is sent. */
function explainUpload(form) {
  const [file] = form.elements.file.files;
  const maxMb = form.elements.file.dataset.maxMb;
  form.elements.file.setCustomValidity(file?.size > maxMb * 2 ** 20 ? `This file is over ${maxMb} MB, which is the limit.` : "");
  const stem = file?.name.replace(/\.\w+$/, "").normalize("NFKD").replace(/[^ -~]/g, "") ?? "";
  const typed = form.elements.name.value.trim();
  const name = typed || (stem.match(/[\w-]+/g) ?? []).join("-").replace(/^[-_]+/, "").slice(0, 32);
  const same = [...form.querySelectorAll("#mine option")].find((one) => one.value.toLowerCase() === name.toLowerCase());
  const effect = same ? `This replaces version ${same.dataset.version} of ${same.value}` : `This is a new bot, ${name}`;
  const unless = !typed && /\.zip$/i.test(file?.name) ? ", unless its bot.toml names another" : "";
  document.getElementById("effect").textContent = name ? `${effect}${unless}.` : "";
}

const upload = document.getElementById("upload");
if (upload) {
  upload.addEventListener("input", () => explainUpload(upload));
  explainUpload(upload);
}

const pairing = document.querySelector("[name=pairing]");
function showItsFields() {
  for (const one of document.querySelectorAll("[data-for]")) one.hidden = !one.dataset.for.includes(pairing.value);
}
pairing?.addEventListener("change", showItsFields);
showItsFields();
