// Keeps #live, and whatever has data-live, up to date by fetching the page again.
// With data-reload, the whole page is loaded again once #live has gone from it.
"use strict";

const PATIENCE_MS = 8000;
const LIVE = "#live, [data-live]";
const lastSeen = new Map([...document.querySelectorAll(LIVE)].map((part) => [part.id, part.outerHTML]));

function replacePart(fresh) {
  const old = document.getElementById(fresh.id);
  const controls = () => [...document.getElementById(fresh.id).querySelectorAll("a, button")];
  const same = (label) => controls().filter((control) => (control.href ?? control.textContent) === label);
  const focused = controls().includes(document.activeElement) && document.activeElement;
  const label = focused && (focused.href ?? focused.textContent);
  const nth = focused && same(label).indexOf(focused);
  const scrolls = [...old.querySelectorAll("[id]")].map((box) => [box.id, box.scrollLeft, box.scrollTop]);
  lastSeen.set(fresh.id, fresh.outerHTML);
  if (old.value) fresh.value = old.value;
  old.replaceWith(fresh);
  document.dispatchEvent(new Event("refreshed"));
  for (const [id, left, top] of scrolls) document.getElementById(id)?.scrollTo(left, top);
  if (focused) (same(label)[nth] ?? (focused.href && same(label)[0]))?.focus({ preventScroll: true });
}

/** Returns why the page is not up to date, if it is not. */
async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) return `${page.getElementById("reason")?.textContent ?? "The arena is not answering."} Reload the page to go on.`;
  if (!page.getElementById("live") && "reload" in document.getElementById("live").dataset) location.replace(location.href);
  const changed = [...page.querySelectorAll(LIVE)].filter((part) => lastSeen.has(part.id) && part.outerHTML !== lastSeen.get(part.id));
  // Not under someone's hand: a selection or a click would be lost.
  if (changed.length && !getSelection().isCollapsed) return "Some text is selected.";
  if (!document.querySelector(`:is(${LIVE}) :active`)) changed.forEach(replacePart);
  return "";
}

function schedule() {
  setTimeout(async () => {
    if (!document.hidden) {
      const reason = await refresh().catch(() => "The arena cannot be reached. Trying again…");
      const status = document.getElementById("live-status");
      const text = reason && `This page is not up to date. ${reason}`;
      if (status.textContent !== text) Object.assign(status, { hidden: !text, textContent: text });
    }
    schedule();
  }, 1000 * document.getElementById("live").dataset.every);
}

if (lastSeen.has("live")) schedule();
