// Review's keys, its finder, and answers of several categories. Sending the answers is the work of actions.js.

import { underWay } from "./actions.js";
import { picker } from "./picker.js";

/** The same key twice within this time is a bounce, and the second was not meant for the next document. */
const BOUNCE_MS = 300;

const part = (id) => document.getElementById(id);
const finder = document.querySelector("#finder .picker");
const answering = () => underWay(part("review").dataset.answers ?? "/review/correct");
let lastKey = {};
let undoAfter = false;
/** The paths of the categories picked for the document on the screen, by id, the main one first. */
const picks = new Map();
const picking = () => part("several")?.ariaPressed === "true";

function showPicks(open) {
  if (!open) picks.clear();
  part("several").ariaPressed = open;
  part("picks").hidden = !open;
  for (const button of part("answers").querySelectorAll("[data-category]")) {
    button.ariaPressed = open ? picks.has(button.dataset.category) : null;
  }
  part("picks").querySelector("ol").replaceChildren(...[...picks].map(([id, path]) => {
    const item = document.createElement("li");
    const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: path });
    Object.assign(button.dataset, { category: id, path });
    item.append(button);
    return item;
  }));
  part("together").disabled = !picks.size;
  part("together").dataset.action = part("found").dataset.stem + [...picks.keys()].map((id) => `&category=${id}`).join("");
}

function pick(id, path) {
  if (!picks.delete(id)) picks.set(id, path);
  showPicks(true);
}

const input = finder && picker(finder, () => categories, ({ id, path }) => {
  const button = part("found");
  if (picking()) {
    pick(String(id), path);
  } else {
    button.dataset.action = `${button.dataset.stem}&category=${id}`;
    Object.assign(button, { textContent: path, hidden: false }); // it shows that the answer is on its way
    button.click();
  }
  input.value = "";
  part("text").focus({ preventScroll: true });
});
const categories = finder && JSON.parse(part("finder").dataset.categories);

addEventListener("keydown", (event) => {
  const { key, target, timeStamp } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !part("text")) return;
  if (target === input && key === "Escape" && input.ariaExpanded !== "true") part("text").focus();
  if (target.matches("input, textarea, select")) return;
  if (key === "Escape" && picking()) return showPicks(false);
  if (key === "Enter" && target.matches("a, button, summary")) return;
  // Where a category is found by typing, every letter goes to the finder: "saúde" must not skip and undo.
  if (input && /^(\p{L}|\/|Dead)$/u.test(key)) {
    if (key === "/") event.preventDefault();
    event.stopPropagation();
    return input.focus();
  }
  const bounced = key === lastKey.key && timeStamp - lastKey.timeStamp < BOUNCE_MS;
  const button = document.querySelector(`#review [aria-keyshortcuts="${CSS.escape(key)}" i]`);
  if (!button && key !== (finder ? "ArrowLeft" : "u")) return;
  lastKey = { key, timeStamp };
  event.preventDefault();
  event.stopPropagation();
  if (event.repeat || (bounced && button?.matches("[data-answer]"))) return;
  if (button) button.click();
  else undoAfter = Boolean(answering());
}, true);

// With Shift, or while several are being picked, a category's button sends nothing.
addEventListener("click", (event) => {
  const button = event.target.closest("#several, #answers [data-category]");
  if (!button || !(button.id === "several" || picking() || event.shiftKey)) return;
  event.stopPropagation();
  if (event.detail > 1 || (event.detail && button.ariaDisabled) || answering()) return;
  if (button.id === "several") showPicks(!picking());
  else pick(button.dataset.category, button.dataset.path);
  if (event.detail || !button.isConnected) part("text").focus({ preventScroll: true }); // so that Enter saves
}, true);

// While an answer is on its way, Undo means that answer, not the one that the button still names.
addEventListener("click", (event) => {
  if (!answering() || !event.target.closest("#undo, #skip")) return;
  event.stopPropagation();
  undoAfter = Boolean(event.target.closest("#undo"));
}, true);

addEventListener("estante:swapped", ({ target }) => {
  if (target.id === "answers") picks.clear();
  if (target.id === "saved" && undoAfter && !answering()) {
    undoAfter = false;
    part("undo")?.click();
  }
  if (target.id !== "sheet") return;
  // The next document takes the focus, so that it is read out, and so that Enter presses no button unseen.
  if (document.activeElement !== input) setTimeout(() => document.activeElement === input || part("text")?.focus({ preventScroll: true }));
  if (target.getBoundingClientRect().top < 0) target.scrollIntoView();
});
