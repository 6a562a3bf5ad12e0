// A visitor's hand. The server sends only that seat's view, and says which cards are legal.
"use strict";

const form = document.getElementById("deal");
const SHOW_TRICK_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 400 : 900;
let game = JSON.parse(document.getElementById("state").textContent);
const PATIENCE_MS = 20000;
let isBusy = false;
let picked = null;

function setCaption(...words) {
  document.getElementById("caption").replaceChildren(...words);
}

function whyItWon(winning, losing, wasLed, trump) {
  if (winning[1] === losing[1]) return `it is the higher of the ${SUIT_NAMES[winning[1]]}`;
  if (winning[1] === trump) return wasLed ? "it is a trump" : "a trump beats any other suit";
  return "a card of another suit cannot win, unless it is a trump";
}

function lastTrickWords({ tricks, opponent, trump }) {
  const trick = tricks.at(-1);
  if (!trick) return [];
  const [winning, losing] = trick.won ? [trick.mine, trick.theirs] : [trick.theirs, trick.mine];
  const why = whyItWon(winning, losing, trick.won === trick.led, trump);
  const words = [trick.won ? "Your " : `${opponent}'s `, smallCard(winning), " beat ", smallCard(losing), `: ${why}. `];
  if (trick.face_up && trick.won) words.push("You took ", smallCard(trick.face_up), `, and ${opponent} a hidden card. `);
  else if (trick.face_up) words.push(`${opponent} took `, smallCard(trick.face_up), ", and you drew ", smallCard(trick.drawn), ". ");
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
  if (picked) marks[picked] = "picked";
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
      tags: [tricksLabel(game.score[0]), game.rules === "free" && "free rules"],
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
  setCaption(...lastTrickWords(game), next, ...(picked ? [" Tap ", smallCard(picked), " again to play it."] : []));
}

function ask(path, options) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return fetch(`${document.body.dataset.root}/play/${path}`, { ...options, signal }).then((one) => one.json());
}

function tell(text) {
  Object.assign(document.getElementById("problem"), { hidden: !text, textContent: text ?? "" });
}

/** True if all went as asked. Otherwise the table shows the hand as the server has it. */
async function post(path, fields) {
  const body = new URLSearchParams({ ...Object.fromEntries(new FormData(form)), ...fields });
  // An answer can be lost after its card was played.
  const answer = await ask(path, { method: "POST", body })
    .catch(() => ask("state").then((state) => ({ ...state, was_lost: state.turn === game?.turn })))
    .catch(() => ({ error: "The arena cannot be reached. Try again." }));
  const stale = answer.is_stale && "This table was out of date, so that card was not played.";
  tell(answer.error || stale || (answer.was_lost && "That did not arrive. Try again.") || "");
  if (!answer.error) game = answer;
  return !(answer.error || answer.is_stale || answer.was_lost);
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

function choose(card, event) {
  // A finger is less exact than a pointer, so its first tap only lifts the card.
  if (event.pointerType === "touch" || (event.detail && matchMedia("(hover: none)").matches)) {
    [picked, card] = picked === card ? [null, card] : [card, null];
    if (!card) return draw();
  }
  picked = null;
  exchange(async () => {
    draw();
    if (!(await post("card", { card, turn: game.turn })) || game.result) return;
    draw(game.tricks.at(-1));
    await new Promise((resolve) => setTimeout(resolve, SHOW_TRICK_MS));
  });
}

form?.addEventListener("submit", (event) => {
  event.preventDefault();
  if (game && !game.result && !confirm("Give up this hand, and deal another?")) return;
  exchange(() => post("deal"));
});

document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const cards = [...document.querySelectorAll(".hand :enabled")];
  if (!step || event.altKey || !cards.length || event.target.matches("select")) return;
  event.preventDefault();
  cards.at((cards.indexOf(document.activeElement) + step) % cards.length).focus();
});

if (game) {
  draw(game.result && game.tricks.at(-1));
} else {
  const seat = (name) => ({ name: [name], tags: [], cards: [], hidden: 13 });
  drawTable({ far: seat("Your opponent"), near: seat("You"), stock: 26 });
  if (form) setCaption("Choose an opponent, and deal.");
}
