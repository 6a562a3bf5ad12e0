// Reveals a tournament step by step: tie by tie through a bracket, or from the last place to the first.
"use strict";

const byId = (id) => document.getElementById(id);
const ROWS_IN_VIEW = 6;
const DOUBLE_CLICK_MS = 500;
const isFinal = "final" in byId("stage").dataset;
const rows = [...document.querySelectorAll("#places li")];
const places = [...new Set(rows.map((row) => row.dataset.place))].reverse();
const ties = [...document.querySelectorAll(".tie:not([data-bye])")];
const nameIn = (line) => line.querySelector(".entrant").firstChild.textContent.trim();

// The address keeps the step, so that a reload gives nothing away and loses nothing.
const [savedMode, savedStep] = location.hash.slice(1).split("-");
let mode = ties.length && savedMode !== "places" ? "rounds" : "places";
let step = Number(savedStep) || 0;
let askedAt = null;

function drawPlaces() {
  const shown = rows.filter((row) => places.slice(0, step).includes(row.dataset.place));
  const latest = shown.filter((row) => row.dataset.place === places[step - 1]);
  const inView = shown.slice(0, Math.max(ROWS_IN_VIEW, latest.length));
  for (const row of rows) {
    row.hidden = !inView.includes(row);
    row.classList.toggle("latest", latest.includes(row));
  }
  if (!step) return `${rows.length} bots. From the last place to the first…`;
  const names = latest.map(nameIn).join(" and ");
  if (step < places.length) return `Place ${places[step - 1]}: ${names}`;
  return isFinal ? `${names} ${latest.length > 1 ? "win" : "wins"}!` : `First so far: ${names}`;
}

function drawRounds() {
  const round = Number(ties[Math.min(step, ties.length - 1)].dataset.round);
  ties.forEach((tie, index) => {
    tie.classList.toggle("undecided", index >= step);
    tie.classList.toggle("unknown", Number(tie.dataset.round) > round); // Its names tell who won before.
    tie.classList.toggle("latest", index === step - 1);
  });
  if (!step) return "Round by round…";
  ties[step - 1].scrollIntoView({ block: "nearest", inline: "nearest" });
  const winner = ties[step - 1].querySelector(".through");
  if (!winner) return "This tie is not decided";
  if (winner.querySelector(".tag.bad")) return `${nameIn(winner)} took this tie, but is disqualified`;
  return `${nameIn(winner)} ${step < ties.length ? "goes through" : isFinal ? "wins!" : "takes this tie"}`;
}

function go(to, newMode = mode) {
  mode = newMode;
  step = Math.max(0, Math.min(to, (mode === "rounds" ? ties : places).length));
  byId("announcement").textContent = mode === "rounds" ? drawRounds() : drawPlaces();
  for (const one of ["rounds", "places"]) byId(one).hidden = one !== mode;
  if (byId("mode")) byId("mode").textContent = mode === "rounds" ? "By places" : "By rounds";
  history.replaceState(null, "", `#${mode}-${step}`);
}

const ACTIONS = {
  next: () => go(step + 1),
  back: () => go(step - 1),
  mode: () => ties.length && go(0, mode === "rounds" ? "places" : "rounds"),
  full: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
};
// A presenter's clicker sends PageDown and PageUp.
const KEYS = { arrowright: "next", pagedown: "next", " ": "next", arrowleft: "back", pageup: "back", m: "mode", f: "full" };

for (const [id, action] of Object.entries(ACTIONS)) byId(id)?.addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const action = ACTIONS[KEYS[event.key.toLowerCase()]];
  const isTaken = event.key === " " && event.target.matches("button");
  if (!action || isTaken || event.repeat || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
// In place: the answer to this form is the organiser's page, which is not for the room.
document.querySelector("#stage-controls form")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const button = form.querySelector("button");
  // A dialog would end full screen, so the button itself asks.
  askedAt ??= event.timeStamp;
  button.textContent = "Show it to everyone?";
  if (event.timeStamp - askedAt < DOUBLE_CLICK_MS) return;
  button.disabled = true;
  const answer = await fetch(form.action, { method: "POST", body: new FormData(form) }).catch(() => null);
  Object.assign(button, { disabled: answer?.ok, textContent: answer?.ok ? "Published" : "That failed. Publish again" });
});
go(step);
