// Keeps a page up to date. It changes only the nodes that differ, so focus, scrolling and open details stay.
"use strict";

const SECONDS = 30;
const live = document.querySelector("#live input");
const trouble = document.getElementById("trouble");
let isAsking = false;

function isSame(old, fresh) {
  return old.nodeName === fresh.nodeName && old.id === fresh.id;
}

function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  updateChildren(old, fresh);
}

// A child with an id is followed wherever it moves. The others are matched in their order.
function updateChildren(old, fresh) {
  const unused = [...old.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const at = unused.findIndex((one) => isSame(one, child));
    if (at < 0) return child;
    const [kept] = unused.splice(at, 1);
    update(kept, child);
    return kept;
  });
  unused.forEach((child) => child.remove());
  // Moving an element resets its focus and its scrolling, so the text between elements moves instead.
  let next = old.firstElementChild;
  for (const child of children.filter((one) => one.nodeType === Node.ELEMENT_NODE)) {
    if (child === next) next = next.nextElementSibling;
    else old.insertBefore(child, next);
  }
  children.reduceRight((after, child) => {
    const isPlaced = child.parentNode === old && child.nextSibling === after;
    return isPlaced || child.nodeType === Node.ELEMENT_NODE ? child : old.insertBefore(child, after);
  }, null);
}

function show(page) {
  const focused = document.activeElement;
  for (const id of ["main", "as-of"]) update(document.getElementById(id), page.getElementById(id));
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  document.title = page.title;
}

async function refresh() {
  if (isAsking || document.hidden || !live.checked) return;
  isAsking = true;
  try {
    const options = { redirect: "manual", cache: "no-store", signal: AbortSignal.timeout(SECONDS * 1000) };
    const answer = await fetch(location.href, options);
    // The session has ended, or the page is no longer this reader's to see.
    if (answer.type === "opaqueredirect" || [401, 403, 404].includes(answer.status)) return location.reload();
    if (!answer.ok) throw new Error(answer.statusText);
    show(new DOMParser().parseFromString(await answer.text(), "text/html"));
    trouble.textContent = "";
  } catch {
    trouble.textContent = "The server does not answer, so this page may be out of date.";
  } finally {
    isAsking = false;
  }
}

document.getElementById("live").hidden = false;
live.addEventListener("change", refresh);
document.addEventListener("visibilitychange", refresh);
setInterval(refresh, SECONDS * 1000);
