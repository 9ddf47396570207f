// The element <discourse-view>, and what its panes share. chains.js and tree.js follow in the same module.

const LOCALE = document.documentElement.lang;
const figure = new Intl.NumberFormat(LOCALE).format;

// A user's text is only ever appended, so it stays text.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  if (tag === "button") element.type = "button";
  element.append(...children.filter(Boolean));
  return element;
}

// The last of the sorted `items` whose `key` is not above `value`; else the first.
function placeOf(items, value, key = (item) => item) {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (key(items[middle]) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

// A disabled button would lose the keyboard's focus.
const allow = (button, allowed) => button.setAttribute("aria-disabled", !allowed);
const allowed = (button) => button && button.getAttribute("aria-disabled") !== "true";

class Pane {
  constructor(root, view) {
    Object.assign(this, { root, view, pagers: [...root.querySelectorAll(".dv-pager")] });
    root.addEventListener("click", ({ target }) => {
      const button = target.closest("[data-turn]");
      if (!allowed(button)) return;
      const { turn } = button.dataset;
      this.show(this.part + Number(turn));
      this.pagers[0].querySelector(`[data-turn="${turn}"]`).focus();
    });
  }

  find(selector) {
    return this.root.querySelector(selector);
  }

  say(phrase, values = {}) {
    const filled = (_, name) => (typeof values[name] === "number" ? figure(values[name]) : values[name]);
    return this.view.data.words[phrase].replace(/\{(\w+)\}/g, filled);
  }

  // The part that is shown, of how many, and the character at which it starts.
  turned(part, total, label, start) {
    this.part = part;
    for (const pager of this.pagers) {
      const [back, status, forward] = pager.children;
      pager.hidden = total < 2;
      status.textContent = label;
      allow(back, part > 0);
      allow(forward, part < total - 1);
    }
    this.view.start = start;
    this.view.dispatchEvent(new CustomEvent("turned", { bubbles: true, detail: start }));
  }
}

class DiscourseView extends HTMLElement {
  panes = {};

  // A file may hold hundreds of documents, so each is read when it is first unfolded.
  connectedCallback() {
    const folder = this.closest("details:not([open])");
    if (folder) folder.addEventListener("toggle", () => this.load(), { once: true });
    else queueMicrotask(() => this.load());
  }

  load() {
    const source = this.querySelector(".dv-data");
    if (!source) return;
    this.data = JSON.parse(source.textContent);
    source.remove();
    // Offsets count code points, of which an emoji is one; a string here counts it as two.
    const { text } = this.data;
    this.letters = /[\ud800-\udfff]/.test(text) ? [...text] : text;
    this.start = Number(this.dataset.start);
    for (const tab of this.querySelectorAll("[data-pane]")) tab.onclick = () => this.open(tab.dataset.pane);
    this.open(this.data.chains ? "chains" : "tree");
  }

  open(name) {
    const { start } = this;
    for (const tab of this.querySelectorAll("[data-pane]")) tab.setAttribute("aria-pressed", tab.dataset.pane === name);
    for (const pane of this.querySelectorAll(".dv-chains, .dv-tree")) pane.hidden = !pane.matches(`.dv-${name}`);
    this.panes[name] ??= new (name === "chains" ? Chains : Tree)(this.querySelector(`.dv-${name}`), this);
    this.panes[name].showCharacter(start);
  }

  slice(start, end) {
    const letters = this.letters.slice(start, end);
    return typeof letters === "string" ? letters : letters.join("");
  }

  excerpt(start, end, most) {
    return this.slice(start, Math.min(end, start + most)).replace(/\s+/g, " ") + (end - start > most ? "…" : "");
  }
}

customElements.define("discourse-view", DiscourseView);
