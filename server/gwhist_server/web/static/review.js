// What the replay says about the plays: reviews, forfeits, and the match's list of both.
// It uses `match`, `hands`, `now` and `linkTo` of replay.js.
"use strict";

const remark = (text) => element("p", "quiet", text);
let allMistakes = null;

/** In one bot's view, another's mistakes and later ones would give cards away. */
function inView(list = []) {
  return list.filter((one) => now.view === null || (one.side === now.view && one.play < now.play));
}

function describe(mistake) {
  const better = mistake.better.flatMap((card, n) => [n ? ", " : "", smallCard(card)]);
  const cost = tricksLabel(mistake.tricks_lost) + (mistake.lost_the_hand ? " and the hand" : "");
  return [smallCard(mistake.played), ` gave away ${cost}. Better: `, ...better, "."];
}

function describeDoubt(doubt) {
  const cost = `, by about ${Math.round(100 * doubt.estimated_loss)}%.`;
  return [smallCard(doubt.played), ". The champion prefers ", smallCard(doubt.preferred), cost];
}

/** The reason may name the offender's cards, so the other bot's view goes without it. */
function describeForfeit(hand) {
  const offender = 1 - hand.winner;
  const trick = Math.floor(hand.plays.length / 2) + 1;
  const what = `${match.bots[offender]} ${match.faults[hand.forfeit] ?? "failed"}`;
  const isItsOwn = ["illegal", "error"].includes(hand.forfeit);
  const when = isItsOwn ? ` at trick ${trick}` : `, with this hand ${hand.plays.length ? `at trick ${trick}` : "not begun"}`;
  return `${what}${when}${hand.reason && now.view !== hand.winner ? `: ${hand.reason}` : "."}`;
}

function listOf(plays, describeOne) {
  const item = (one) => element("li", "", linkTo(now.hand, one.play + 1, "", `Trick ${one.trick}`), `, ${one.bot}: `, ...describeOne(one));
  return element("ul", "", ...plays.map(item));
}

function drawReviews() {
  const { hand, view } = now;
  const review = match.reviews[hand.number];
  const lacking =
    (hand.forfeit && "A forfeited hand has no review.") ||
    (!review && (match.live ? "Working it out…" : "This report has no review of this hand.")) ||
    (review.failed && "The review could not be fetched. Reload to try again.");
  byId("graph").hidden = Boolean(lacking) || view !== null;
  if (byId("graph").hidden) byId("graph").replaceChildren();
  else drawGraph(byId("graph"), review.chances, match.bots, now.play, (play) => go({ play }));
  if (lacking) return ["estimates", "review"].forEach((id) => byId(id).replaceChildren(remark(lacking)));
  const [doubts, mistakes] = [inView(review.stage_one), inView(review.mistakes)];
  const judged = doubts.length ? "Judged only on what each could know. These are estimates." : `No doubtful play${view === null ? "" : " so far"}.`;
  byId("estimates").replaceChildren(remark(judged), listOf(doubts, describeDoubt));
  const [first, second] = review.tricks_earned;
  const earned = `With best play, ${match.bots[0]} takes ${first} and ${match.bots[1]} ${second}.`;
  const heading = view === null ? earned : `${match.bots[view]}'s mistakes appear as it makes them.`;
  const isPerfect = view === null && !mistakes.length;
  byId("review").replaceChildren(remark(heading), isPerfect ? element("p", "", "Both played perfectly.") : listOf(mistakes, describe));
}

function drawIncidents() {
  const item = (hand, play, ...words) => element("li", "", linkTo(hand, play, "", `Hand ${hand.number}`), ...words);
  const forfeits = hands.filter((hand) => hand.forfeit);
  byId("forfeits").replaceChildren(...forfeits.map((hand) => item(hand, hand.plays.length, `: ${describeForfeit(hand)}`)));
  const list = byId("all-mistakes").querySelector("ul");
  const say = (text) => list.replaceChildren(element("li", "quiet", text));
  if (!byId("all-mistakes").open) return list.replaceChildren();
  if (now.view !== null) return say("They would give cards away: show all cards to see them.");
  if (!allMistakes || allMistakes.failed) return say(allMistakes ? "They could not be fetched." : "Working them out…");
  if (!allMistakes.length) return say(match.live ? "There was none." : "This report's reviews have none.");
  list.replaceChildren(...allMistakes.map((one) => item(hands[one.hand - match.first], one.play + 1, `, trick ${one.trick}, ${one.bot}: `, ...describe(one))));
}

async function fetched(address) {
  const response = await fetch(address).catch(() => null);
  return response?.ok ? response.json() : { failed: true };
}

function aboutHand(number, what) {
  return fetched(`${document.body.dataset.root}/api/matches/${match.id}/hands/${number}/${what}`);
}

async function askForReview({ number, forfeit }) {
  if (!match.live || forfeit || number in match.reviews) return;
  match.reviews[number] = null;
  match.reviews[number] = await aboutHand(number, "review");
  draw();
}

async function askForAllMistakes() {
  drawIncidents();
  allMistakes ??= match.live ? await aboutHand(match.first, "mistakes") : Object.values(match.reviews).flatMap((one) => one?.mistakes ?? []);
  drawIncidents();
}
