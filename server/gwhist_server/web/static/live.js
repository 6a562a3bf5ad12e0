// Keeps #live up to date by fetching the page again, and says so when it cannot.
// With data-reload, the whole page is loaded again once #live has gone from it.
"use strict";

const PATIENCE_MS = 8000;
let lastSeen = document.getElementById("live")?.outerHTML;

function replaceLive(fresh) {
  const old = document.getElementById("live");
  const sameLinks = (href) => [...document.querySelectorAll("#live a")].filter((a) => a.href === href);
  const href = old.contains(document.activeElement) && document.activeElement.href;
  const nth = href && sameLinks(href).indexOf(document.activeElement);
  const scrolls = [...old.querySelectorAll(".sheet[id]")].map((s) => [s.id, s.scrollLeft, s.scrollTop]);
  old.replaceWith(fresh);
  document.dispatchEvent(new Event("refreshed"));
  for (const [id, left, top] of scrolls) document.getElementById(id)?.scrollTo(left, top);
  if (href) (sameLinks(href)[nth] ?? sameLinks(href)[0])?.focus({ preventScroll: true });
}

/** Returns why the page is not up to date, if it is not. */
async function refresh() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("live");
  if (response.ok && !fresh && "reload" in document.getElementById("live").dataset) location.replace(location.href);
  if (!response.ok) return `${page.getElementById("reason")?.textContent ?? "The arena is not answering."} Reload the page to go on.`;
  if (!fresh || fresh.outerHTML === lastSeen) return "";
  // Not under someone's hand: a selection or a click would be lost.
  if (!getSelection().isCollapsed) return "Some text is selected.";
  if (!document.querySelector("#live :active")) {
    lastSeen = fresh.outerHTML;
    replaceLive(fresh);
  }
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

if (lastSeen) schedule();
