// Makes the crosstable one stop for Tab, with the arrow keys moving between its cells.
"use strict";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function keepOneStop() {
  document.querySelectorAll(".crosstable a").forEach((link, n) => (link.tabIndex = n ? -1 : 0));
}

document.addEventListener("keydown", (event) => {
  const cell = event.target.closest(".crosstable td");
  if (!cell || !(event.key in MOVES) || event.altKey) return;
  event.preventDefault();
  const [down, right] = MOVES[event.key];
  const rows = cell.closest("table").rows;
  const linkAt = (steps) =>
    rows[cell.parentElement.rowIndex + steps * down]?.cells[cell.cellIndex + steps * right]?.querySelector("a");
  // Two steps cross the diagonal, where a bot would meet itself.
  const next = linkAt(1) ?? linkAt(2);
  if (!next) return;
  cell.closest("table").querySelector("[tabindex='0']").tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
});
document.addEventListener("refreshed", keepOneStop);
keepOneStop();
