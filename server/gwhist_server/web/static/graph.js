// Draws who is ahead through a hand, with each change put down to luck or to play.
"use strict";

function shape(tag, className, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries({ class: className, ...attributes })) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** `chances` has the first bot's chance after the deal and each trick: before the draw, and after. */
function drawGraph(figure, chances, bots, play, goToPlay) {
  const x = (trick) => `${2 + (96 * trick) / 26}%`;
  const y = (chance) => `${95 - 90 * chance}%`;
  const line = (className, [x1, y1], [x2, y2]) => shape("line", className, { x1: x(x1), y1: y(y1), x2: x(x2), y2: y(y2) });
  const steps = chances.flatMap(([before, after], trick) => [
    trick ? line("by-play", [trick - 1, chances[trick - 1][1]], [trick, before]) : "",
    before === after ? "" : line("by-luck", [trick, before], [trick, after]),
  ]);
  const luck = chances.reduce((sum, [before, after]) => sum + after - before, 0);
  const byPlay = chances.at(-1)[1] - chances[0][0] - luck;
  const points = (share) => `${share < 0 ? "−" : "+"}${Math.abs(Math.round(100 * share))}`;
  const grid = [line("grid", [0, 0.5], [26, 0.5]), line("grid", [13, 0], [13, 1]), line("cursor", [play / 2, 0], [play / 2, 1])];
  const label = `The chance of ${bots[0]} through the hand`;
  const svg = shape("svg", "", { role: "img", "aria-label": label }, ...grid, ...steps);
  svg.addEventListener("click", (event) => {
    const { left, width } = svg.getBoundingClientRect();
    goToPlay(2 * Math.round((26 * ((event.clientX - left) / width - 0.02)) / 0.96));
  });
  const key = (className, text) => element("span", `key ${className}`, text);
  figure.replaceChildren(
    element("p", "quiet", `↑ ${bots[0]} ahead`),
    svg,
    element("p", "quiet", `↓ ${bots[1]} ahead`),
    element("figcaption", "", `For ${bots[0]}: `, key("by-luck", `luck ${points(luck)}`), key("by-play", `play ${points(byPlay)}`), " points of chance. Stage one is estimated; stage two assumes best play."),
  );
}
