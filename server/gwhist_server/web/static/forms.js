// Says that a slow form is under way, and refuses an oversized file before it is sent.
"use strict";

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

document.querySelector("[data-max-mb]").addEventListener("change", ({ target }) => {
  const maxMb = target.dataset.maxMb;
  const isTooLarge = target.files[0]?.size > maxMb * 2 ** 20;
  target.setCustomValidity(isTooLarge ? `This file is over ${maxMb} MB, which is the limit.` : "");
});

// This page may be a form's answer. Reloading it should show the team, not send the form again.
history.replaceState(null, "", `${document.body.dataset.root}/team`);
