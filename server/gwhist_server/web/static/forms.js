// What every page with a form needs.
"use strict";

// This page may be a form's answer. Reloading it should show the page, not send the form again.
const address = document.querySelector("[data-address]")?.dataset.address;
if (address) history.replaceState(null, "", address);

// A second click would send the form again, and its answer would hide the first.
const DOUBLE_CLICK_MS = 1500;
let sending = null;
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || "download" in form.dataset) return;
  const question = (event.submitter?.dataset.ask ?? form.dataset.ask)?.replace("{id}", () => form.elements.id.selectedOptions?.[0].text);
  // The visitor may have stopped the first, which no event tells of.
  const isRepeat = sending && (event.timeStamp - sending.at < DOUBLE_CLICK_MS || !confirm("A form was sent already, and has no answer yet. Send this all the same?"));
  if (isRepeat || (question && !confirm(question))) return event.preventDefault();
  release();
  const button = event.submitter ?? form.querySelector("button");
  sending = { at: event.timeStamp, button, label: button.textContent };
  Object.assign(button, { ariaDisabled: "true", textContent: form.dataset.busy ?? sending.label });
});
addEventListener("pageshow", (event) => event.persisted && release());

function release() {
  if (sending) Object.assign(sending.button, { ariaDisabled: null, textContent: sending.label });
  sending = null;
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
  // A name that was typed belongs to that file: the same file gets it again, and no other does.
  const { file, name } = upload.elements;
  const key = () => `name of ${file.files[0]?.name} in ${upload.dataset.team}`;
  let offered = "";
  file.addEventListener("input", () => {
    if (name.value === offered) name.value = offered = localStorage.getItem(key()) ?? "";
  });
  upload.addEventListener("submit", () => localStorage.setItem(key(), name.value));
  upload.addEventListener("input", () => explainUpload(upload));
  explainUpload(upload);
}

const pairing = document.querySelector("[name=pairing]");
function showItsFields() {
  for (const one of document.querySelectorAll("[data-for]")) one.hidden = !one.dataset.for.includes(pairing.value);
}
pairing?.addEventListener("change", showItsFields);
showItsFields();
