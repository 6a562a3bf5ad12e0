// A visitor's hand. The server sends only that seat's view, and says which cards are legal.
"use strict";

const form = document.getElementById("deal");
const SHOW_TRICK_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 400 : 900;
let game = JSON.parse(document.getElementById("state").textContent);
let isBusy = false;

function setCaption(...words) {
  document.getElementById("caption").replaceChildren(...words);
}

function lastTrickWords({ tricks, opponent }) {
  const trick = tricks.at(-1);
  if (!trick) return [];
  const [winning, losing] = trick.won ? [trick.mine, trick.theirs] : [trick.theirs, trick.mine];
  const words = [trick.won ? "Your " : `${opponent}'s `, smallCard(winning), " beat ", smallCard(losing), ". "];
  if (trick.drawn) words.push("You drew ", smallCard(trick.drawn), ". ");
  if (tricks.length === 13) words.push("From here on, tricks count. ");
  return words;
}

function prompt({ result, score, led, face_up, opponent }) {
  if (result) {
    const how = result.forfeit ? `by forfeit (${result.forfeit})` : `${score[0]}–${score[1]}`;
    return [`You ${result.won ? "win" : "lose"} the hand ${how}. Deal again?`];
  }
  const stake = face_up ? [", for ", smallCard(face_up)] : [];
  return [...(led ? [`${opponent} leads `, smallCard(led)] : ["Your lead"]), ...stake, "."];
}

/** `trick` is one that has just ended, to leave on the table for a moment. */
function draw(trick) {
  const done = game.tricks.length;
  const theirCards = Math.min(13, 26 - done) - (game.led ? 1 : 0);
  const marks = { [game.tricks.at(-1)?.drawn]: "drawn" };
  if (trick) marks[trick.won ? trick.theirs : trick.mine] = "beaten";
  const legal = isBusy || game.result ? [] : game.legal;
  drawTable({
    far: {
      name: [game.opponent],
      tags: [tricksLabel(game.score[1])],
      cards: game.known,
      hidden: theirCards - game.known.length + (trick && game.led ? 1 : 0),
      played: trick ? trick.theirs : game.led,
    },
    near: {
      name: ["You"],
      tags: [tricksLabel(game.score[0])],
      toMove: legal.length > 0,
      cards: game.hand,
      hidden: 0,
      played: trick?.mine,
      legal,
      choose,
    },
    trump: game.trump,
    faceUp: game.face_up,
    stock: Math.max(0, 26 - 2 * done),
    marks,
  });
  const next = trick && !game.result ? "" : element("strong", "", ...prompt(game));
  setCaption(...lastTrickWords(game), next);
}

async function post(path, fields) {
  const problem = document.getElementById("problem");
  const body = new URLSearchParams({ ...Object.fromEntries(new FormData(form)), ...fields });
  const answer = await fetch(path, { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ error: "The arena cannot be reached. Try again." }));
  problem.hidden = !answer.error;
  problem.textContent = answer.error ?? "";
  if (!answer.error) game = answer;
  return !answer.error;
}

/** Runs one exchange at a time, and then hands the keyboard the next thing to press. */
async function exchange(steps) {
  if (isBusy) return;
  const byKeyboard = document.activeElement.matches(":focus-visible");
  isBusy = true;
  await steps();
  isBusy = false;
  if (!game) return;
  draw(game.result && game.tricks.at(-1));
  if (byKeyboard) (document.querySelector(".hand :enabled") ?? form.querySelector("button")).focus();
}

function choose(card) {
  exchange(async () => {
    draw();
    if (!(await post(`${document.body.dataset.root}/play/card`, { card })) || game.result) return;
    draw(game.tricks.at(-1));
    await new Promise((resolve) => setTimeout(resolve, SHOW_TRICK_MS));
  });
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  exchange(() => post(`${document.body.dataset.root}/play/deal`));
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const cards = [...document.querySelectorAll(".hand :enabled")];
  if (!step || event.altKey || !cards.length || event.target.matches("select")) return;
  event.preventDefault();
  cards.at((cards.indexOf(document.activeElement) + step) % cards.length).focus();
});

if (game) {
  draw();
} else {
  const seat = (name) => ({ name: [name], tags: [], cards: [], hidden: 13 });
  drawTable({ far: seat("Your opponent"), near: seat("You"), stock: 26 });
  if (form) setCaption("Choose an opponent, and deal.");
}
