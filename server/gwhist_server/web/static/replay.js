// Steps through recorded hands. The server says whose turn each play was, so no rule is here.
"use strict";

const match = JSON.parse(document.getElementById("replay").textContent);
const byId = (id) => document.getElementById(id);
const STAGE_ONE_PLAYS = 26;
const AUTOPLAY_MS = 900;

const hands = match.hands.map((hand, index) => {
  const [leaderCards, dealerCards, stock, plays] = hand.piles.map((p) => (p ? p.split(" ") : []));
  return {
    ...hand,
    number: match.first + index,
    dealt: hand.dealer === 0 ? [dealerCards, leaderCards] : [leaderCards, dealerCards],
    // From here on a player is an index into match.bots.
    movers: [...hand.turns].map((seat) => (seat === "1" ? hand.dealer : 1 - hand.dealer)),
    stock,
    plays,
  };
});
/** `play` counts the cards played so far. `view` is a player, or null for all cards. */
const now = { hand: hands[0], play: 0, view: null };
let autoplay = null;

function positionAfter(hand, count) {
  const held = hand.dealt.map((cards) => new Set(cards));
  const position = { held, tricks: [0, 0], played: [], drawn: [] };
  hand.plays.slice(0, count).forEach((card, index) => {
    if (index % 2 === 0) Object.assign(position, { played: [], drawn: [] });
    held[hand.movers[index]].delete(card);
    position.played[hand.movers[index]] = card;
    if (index % 2 === 0) return;
    const winner = hand.movers[index + 1];
    if (index < STAGE_ONE_PLAYS) {
      position.drawn[winner] = hand.stock[index - 1];
      position.drawn[1 - winner] = hand.stock[index];
      position.drawn.forEach((drawn, player) => held[player].add(drawn));
    } else {
      position.tricks[winner] += 1;
    }
  });
  return position;
}

/** What `Observation.parse` reads: all that this player knows after so many plays. */
function positionText(hand, count, player) {
  const tricks = Math.min(Math.floor(count / 2), STAGE_ONE_PLAYS / 2);
  const order = (card) => "CDHS".indexOf(card[1]) * 13 + "23456789TJQKA".indexOf(card[0]);
  const lists = {
    hand: [...positionAfter(hand, count).held[player]].sort((a, b) => order(a) - order(b)),
    face_ups: hand.stock.filter((_, n) => n % 2 === 0 && n <= 2 * tricks),
    drawn: Array.from({ length: tricks }, (_, n) => hand.stock[2 * n + (hand.movers[2 * n + 2] !== player)]),
    plays: hand.plays.slice(0, count),
  };
  const cards = Object.entries(lists).map(([key, list]) => list.length && `${key}=${list.join("")}`);
  const rest = [match.rules === "free" && "rules=free", hand.number && `number=${hand.number}`];
  return [`seat=${Number(player === hand.dealer)}`, ...cards, ...rest].filter(Boolean).join(" ");
}

function addressOf(hand, play) {
  const query = new URLSearchParams({ hand: hand.number, play });
  if (now.view !== null) query.set("view", match.bots[now.view]);
  return `?${query}`;
}

/** The address of another page of this match. */
function withView(page, hand) {
  const address = new URL(page, location.href);
  if (hand !== undefined) address.searchParams.set("hand", hand);
  if (now.view === null) address.searchParams.delete("view");
  else address.searchParams.set("view", match.bots[now.view]);
  return address.href;
}

function linkTo(hand, play, className, ...children) {
  const link = element("a", className, ...children);
  link.href = addressOf(hand, play);
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ hand, play });
    byId("table").scrollIntoView({ block: "nearest" });
  });
  return link;
}

function drawCards(position, mistake) {
  const { hand, play, view } = now;
  const taken = 2 * Math.floor(play / 2);
  const wasFaceUp = (card) => hand.stock.indexOf(card) % 2 === 0;
  const marks = {};
  position.drawn.forEach((card) => (marks[card] = "drawn"));
  if (play > 0 && play % 2 === 0) marks[position.played[1 - hand.movers[play]]] = "beaten";
  if (mistake) {
    marks[mistake.played] = "mistake";
    mistake.better.forEach((card) => (marks[card] = "better"));
  }
  const seat = (player) => {
    const held = [...position.held[player]];
    const cards = view === null || view === player ? held : held.filter(wasFaceUp);
    return {
      name: [element("span", `pip side-${player}`), " ", match.bots[player]],
      tags: [hand.dealer === player && "dealer", tricksLabel(position.tricks[player])],
      toMove: play < hand.plays.length && hand.movers[play] === player,
      cards,
      hidden: held.length - cards.length,
      played: position.played[player],
    };
  };
  const near = view ?? 0;
  const stock = Math.max(0, hand.stock.length - taken);
  const trump = hand.stock[0][1];
  drawTable({ near: seat(near), far: seat(1 - near), trump, faceUp: hand.stock[taken], stock, marks });
}

function caption(position, mistake) {
  const { hand, play, view } = now;
  const [next, other] = [match.bots[hand.movers[play]], match.bots[1 - hand.movers[play]]];
  const words = [element("strong", "", `Trick ${Math.max(1, Math.ceil(play / 2))}. `)];
  if (play === 0) {
    words.push(`${next} is to lead, for `, smallCard(hand.stock[0]), ". ");
  } else if (play % 2) {
    words.push(`${other} leads `, smallCard(hand.plays[play - 1]), ". ");
  } else if (play <= STAGE_ONE_PLAYS) {
    const isSeen = view !== hand.movers[play];
    const drawn = isSeen ? smallCard(hand.stock[play - 1]) : "a hidden card";
    words.push(`${next} takes it, and `, smallCard(hand.stock[play - 2]), `; ${other} draws `, drawn, ". ");
    if (play === STAGE_ONE_PLAYS) words.push("From here on, tricks count. ");
  } else {
    words.push(`${next} takes it. `);
  }
  if (mistake) words.push(element("strong", "bad", `Mistake by ${mistake.bot}: `), ...describe(mistake), " ");
  if (play === hand.plays.length) {
    const score = `${position.tricks[hand.winner]}–${position.tricks[1 - hand.winner]}`;
    const how = hand.forfeit ? "by forfeit" : score;
    words.push(element("strong", "", `${match.bots[hand.winner]} wins the hand ${how}.`));
  }
  return words;
}

function drawTricks(mistakes) {
  const { hand, play, view } = now;
  const stages = ["Stage one", "Stage two"].map((title) => element("div", "", element("p", "", title)));
  const isShown = (index) => view === null || index < play;
  for (let lead = 0; lead < hand.plays.length; lead += 2) {
    const line = element("div", "line", element("span", "quiet", lead / 2 + 1));
    hand.plays.slice(lead, lead + 2).forEach((card, offset) => {
      const index = lead + offset;
      const className = mistakes.some((one) => one.play === index) ? "mistake" : "";
      const link = linkTo(hand, index + 1, className, isShown(index) ? smallCard(card) : "·");
      link.tabIndex = -1; // The arrow keys reach these.
      if (index + 1 === play) link.setAttribute("aria-current", "true");
      line.append(link);
    });
    if (lead + 1 < hand.plays.length && isShown(lead + 1)) {
      const pip = element("span", `pip side-${hand.movers[lead + 2]}`);
      pip.title = `Taken by ${match.bots[hand.movers[lead + 2]]}`;
      line.append(pip);
    }
    stages[lead < STAGE_ONE_PLAYS ? 0 : 1].append(line);
  }
  byId("tricks").replaceChildren(...stages);
}

function draw() {
  const { hand, play, view } = now;
  const position = positionAfter(hand, play);
  const mistakes = inView(match.reviews[hand.number]?.mistakes);
  const mistake = mistakes.find((one) => one.play === play - 1);
  const reviewLinks = () => [...document.querySelectorAll("#review a, #estimates a")];
  const focused = reviewLinks().includes(document.activeElement) && document.activeElement.search;
  drawCards(position, mistake);
  drawTricks(mistakes);
  byId("caption").replaceChildren(...caption(position, mistake));
  byId("forfeit").hidden = !hand.forfeit;
  byId("forfeit").textContent = hand.forfeit && describeForfeit(hand);
  drawReviews();
  reviewLinks().find((link) => link.search === focused)?.focus();
  Object.assign(byId("scrub"), { max: hand.plays.length, value: play });
  byId("hand").value = hands.indexOf(hand);
  byId("view").value = view ?? "";
  const last = Math.max(0, play - 1);
  const viewer = now.view ?? hand.movers[last];
  byId("position").textContent = positionText(hand, last, viewer);
  byId("position-of").textContent = `What ${match.bots[viewer]} knew before this play`;
  byId("permalink").href = addressOf(hand, play);
  [...byId("strip").children].forEach((link, index) => {
    link.ariaCurrent = hands[index] === hand ? "true" : null;
    link.href = addressOf(hands[index], 0);
  });
  for (const link of document.querySelectorAll("#pages a")) link.href = withView(link.href);
}

function go(change) {
  Object.assign(now, change);
  now.play = Math.max(0, Math.min(now.hand.plays.length, now.play));
  draw();
  if ("view" in change) drawIncidents();
  askForReview(now.hand);
  try {
    history.replaceState(null, "", addressOf(now.hand, now.play));
  } catch {
    // Safari refuses while the slider is dragged quickly. The permalink is still right.
  }
}

function changeHand(step) {
  const hand = hands[hands.indexOf(now.hand) + step];
  const page = match.pages[step > 0 ? 1 : 0];
  if (hand) go({ hand, play: 0 });
  else if (page) location.assign(withView(page, now.hand.number + step));
  return hand;
}

function toggleAutoplay() {
  const advance = () => {
    if (now.play < now.hand.plays.length) go({ play: now.play + 1 });
    else if (!changeHand(1)) toggleAutoplay();
  };
  autoplay = autoplay ? clearInterval(autoplay) : setInterval(advance, AUTOPLAY_MS);
  byId("auto").textContent = autoplay ? "Pause" : "Play";
}

const KEYS = {
  arrowleft: () => go({ play: now.play - 1 }),
  arrowright: () => go({ play: now.play + 1 }),
  home: () => go({ play: 0 }),
  end: () => go({ play: Infinity }),
  " ": toggleAutoplay,
  p: () => changeHand(-1),
  n: () => changeHand(1),
  v: () => go({ view: now.view === null ? 0 : now.view === 0 ? 1 : null }),
  m: () => {
    const all = match.reviews[now.hand.number]?.mistakes ?? [];
    const mistakes = all.filter((one) => now.view === null || one.side === now.view);
    const next = mistakes.find((one) => one.play >= now.play) ?? mistakes[0];
    if (next) go({ play: next.play + 1 });
  },
};

function start() {
  hands.forEach((hand, index) => {
    byId("hand").add(new Option(`${hand.number}: won by ${match.bots[hand.winner]}`, index));
    const link = linkTo(hand, 0, `side-${hand.winner} ${hand.forfeit && "forfeited"}`, hand.number);
    link.tabIndex = -1; // The list of hands above is the keyboard's way.
    byId("strip").append(link);
  });
  byId("hand").onchange = ({ target }) => go({ hand: hands[target.value], play: 0 });
  byId("view").onchange = ({ target }) => go({ view: target.value ? Number(target.value) : null });
  byId("scrub").oninput = ({ target }) => go({ play: Number(target.value) });
  byId("all-mistakes").ontoggle = askForAllMistakes;
  byId("back").onclick = KEYS.arrowleft;
  byId("forward").onclick = KEYS.arrowright;
  byId("auto").onclick = toggleAutoplay;
  document.addEventListener("keydown", (event) => {
    const action = KEYS[event.key.toLowerCase()];
    // In a list too, where they would change the choice and so show the other hand. Up and Down do that.
    const isTaken = event.key === " " && event.target.matches("select, button, summary");
    if (!action || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  const query = new URLSearchParams(location.search);
  const view = match.bots.findIndex((bot) => bot.toLowerCase() === query.get("view")?.toLowerCase());
  now.hand = hands[query.get("hand") - match.first] ?? hands[0];
  now.view = view < 0 ? null : view;
  now.play = Math.max(0, Math.min(now.hand.plays.length, parseInt(query.get("play")) || 0));
  draw();
  drawIncidents();
  askForReview(now.hand);
  if (location.hash === "#incidents") byId("incidents").scrollIntoView();
}

async function askForVerdict(tag) {
  const { failed, verified, problem } = await fetched(tag.dataset.ask);
  const verdict = verified ? "✓ Deals verified" : `✗ Does not verify: ${problem}`;
  tag.textContent = failed ? "The deals could not be checked" : verdict;
  tag.classList.add(verified ? "good" : "bad");
}

if (hands.length) start();
if (byId("verdict")?.dataset.ask) askForVerdict(byId("verdict"));
