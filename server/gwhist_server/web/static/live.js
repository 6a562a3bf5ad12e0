// Keeps #live up to date, for as long as it has data-every, by fetching the page again.
"use strict";

let lastSeen = document.getElementById("live").outerHTML;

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

async function refresh() {
  const response = await fetch(location.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("live");
  // Not under someone's hand: a selection or a click would be lost.
  const isInUse = !getSelection().isCollapsed || document.querySelector("#live :active");
  if (fresh && fresh.outerHTML !== lastSeen && !isInUse) {
    lastSeen = fresh.outerHTML;
    replaceLive(fresh);
  }
}

function schedule() {
  const seconds = document.getElementById("live").dataset.every;
  if (!seconds) return;
  setTimeout(async () => {
    // If the arena is restarting, the next try will find it.
    if (!document.hidden) await refresh().catch(() => {});
    schedule();
  }, 1000 * seconds);
}

schedule();
