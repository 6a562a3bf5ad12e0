// Draws the card table. A classic script, because modules do not load from disk.
"use strict";

const RANKS = "23456789TJQKA";
// U+FE0E keeps phones from drawing the symbols as emoji.
const SYMBOLS = { C: "♣\uFE0E", D: "♦\uFE0E", H: "♥\uFE0E", S: "♠\uFE0E" };
const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const RANK_NAMES = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };

/** Strings among the children become text, never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function rankOf(card) {
  return card[0] === "T" ? "10" : card[0];
}

function labelled(made, card) {
  if (made.tagName !== "BUTTON") made.setAttribute("role", "img");
  made.setAttribute("aria-label", `${RANK_NAMES[card[0]] ?? card[0]} of ${SUIT_NAMES[card[1]]}`);
  made.dataset.card = card;
  return made;
}

function smallCard(card) {
  return labelled(element("span", `mini suit-${card[1]}`, rankOf(card) + SYMBOLS[card[1]]), card);
}

function largeCard(card, marks, tag = "span") {
  const symbol = SYMBOLS[card[1]];
  const index = element("span", "index", `${rankOf(card)}\n${symbol}`);
  const className = `card suit-${card[1]} ${marks[card] ?? ""}`;
  return labelled(element(tag, className, index, element("span", "pip-large", symbol)), card);
}

function cardBack() {
  return element("span", "card back");
}

/** Trumps first, and each suit from the top. */
function inOrder(cards, trump) {
  const place = (card) => (trump + "SHCD").indexOf(card[1]) * 13 - RANKS.indexOf(card[0]);
  return [...cards].sort((one, other) => place(one) - place(other));
}

/**
 * `far` and `near` each have: name (a list of nodes or strings), tags, toMove, cards, hidden (a
 * count), played, and for a person, legal and choose. `marks` gives cards extra classes.
 */
function drawTable({ far, near, trump, faceUp, stock, marks = {} }) {
  const part = (selector) => document.querySelector(`#table ${selector}`);
  for (const [place, seat] of Object.entries({ far, near })) {
    const tags = seat.tags.filter(Boolean).map((tag) => element("span", "tag", tag));
    if (seat.toMove) tags.push(element("span", "tag turn", "to play"));
    const name = element("strong", "", ...seat.name);
    part(`.${place} .who`).replaceChildren(name, ...tags);
    const cards = inOrder(seat.cards, trump).map((card) => {
      if (!seat.choose) return largeCard(card, marks);
      const button = largeCard(card, marks, "button");
      button.disabled = !seat.legal.includes(card);
      button.addEventListener("click", (event) => seat.choose(card, event));
      return button;
    });
    const hand = part(`.${place} .hand`);
    hand.setAttribute("aria-label", `Cards of ${name.textContent}, ${seat.hidden} of them hidden`);
    hand.replaceChildren(...cards, ...Array.from({ length: seat.hidden }, cardBack));
    part(`.slot.${place}`).replaceChildren(seat.played ? largeCard(seat.played, marks) : "");
  }
  const top = faceUp ? largeCard(faceUp, marks) : element("div", "slot");
  part(".stock").replaceChildren(stock ? cardBack() : "", top);
  part(".stock-size").textContent = stock ? `Stock: ${stock}` : "No stock";
  const badge = part(".trump");
  badge.className = `trump suit-${trump ?? "S"}`;
  badge.textContent = SYMBOLS[trump] ?? "?";
  badge.setAttribute("role", "img");
  badge.setAttribute("aria-label", SUIT_NAMES[trump] ?? "not known yet");
}

function tricksLabel(count) {
  return `${count} trick${count === 1 ? "" : "s"}`;
}
