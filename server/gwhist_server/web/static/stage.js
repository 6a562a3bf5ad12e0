// Reveals a tournament step by step: tie by tie through a bracket, or from the last place to the first.
"use strict";

const byId = (id) => document.getElementById(id);
const ROWS_IN_VIEW = 6;
const rows = [...document.querySelectorAll("#places li")];
const places = [...new Set(rows.map((row) => row.dataset.place))].reverse();
const ties = [...document.querySelectorAll(".tie:not([data-bye])")];
const nameIn = (line) => line.querySelector(".entrant").firstChild.textContent.trim();

// The address keeps the step, so that a reload gives nothing away and loses nothing.
const [savedMode, savedStep] = location.hash.slice(1).split("-");
let mode = ties.length && savedMode !== "places" ? "rounds" : "places";
let step = Number(savedStep) || 0;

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
  return step === places.length ? `${names} ${latest.length > 1 ? "win" : "wins"}!` : `Place ${places[step - 1]}: ${names}`;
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
  return winner ? `${nameIn(winner)} ${step === ties.length ? "wins!" : "goes through"}` : "This tie is not decided";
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
go(step);
