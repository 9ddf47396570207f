// The scheme's editor. Its rows (api/draft.py) are JSON in a hidden textarea, which actions.js keeps saved.

import { moveTo } from "./actions.js";
import { matching, picker } from "./picker.js";

/** A larger scheme opens folded, and no more rows than `PAGE` are added to the page at a time. */
const UNFOLDED = 40;
const PAGE = 300;
const TEXTS = ["name", "words", "definition", "code"];

const part = (id) => document.getElementById(id);
const [editor, store, list, filter, dialog] = ["editor", "rows", "scheme", "filter", "ask"].map(part);
const { stored, facts, sorted, mistaken } = JSON.parse(editor.dataset.state);
const say = (name, value = "") => part("phrases").dataset[name].replace("{}", () => value);
const figure = (number) => number.toLocaleString(document.documentElement.lang);
const share = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });
const newKey = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

let rows, written, tree;
let suggestions = {};
let limit = PAGE;
const [folded, detailed, found] = [new Set(), new Set(), new Set()];
const items = new Map();

// The tree

/** Each row as a node with its place in the tree and its totals, in tree order. It mirrors `_walk`. */
function grow() {
  const nodes = new Map(rows.map((row) => [row.key, { row, children: [], documents: 0, answers: 0 }]));
  const heir = (key) => {
    for (let turns = nodes.size; turns && nodes.get(key)?.row.into; turns--) key = nodes.get(key).row.into;
    return nodes.get(key);
  };
  const top = { children: [], depth: -1, documents: 0, answers: 0 };
  const ordered = [...nodes.values()].sort((a, b) => a.row.place - b.row.place);
  for (const node of ordered) {
    (heir(node.row.parent) ?? top).children.push(node);
    node.heir = heir(node.row.key) ?? node;
    node.heir.documents += facts[node.row.key]?.documents ?? 0;
    node.heir.answers += facts[node.row.key]?.answers ?? 0;
  }
  const listed = [];
  function visit(node, parent) {
    if (node.parent) return;
    const { name, code, words, definition, removed, into } = node.row;
    const path = parent === top ? name : `${parent.path} > ${name}`;
    Object.assign(node, { parent, path, code, words, definition, depth: parent.depth + 1, gone: parent.gone || removed || Boolean(into) });
    listed.push(node);
    for (const child of node.children) visit(child, node);
    parent.documents += node.documents;
    parent.answers += node.answers;
  }
  for (const node of [...top.children, ...ordered]) visit(node, top);
  return { top, nodes, listed };
}

const ancestors = ({ parent }) => (parent.row ? [parent, ...ancestors(parent)] : []);
const isGroup = (node) => node.children.some((child) => !child.gone);
const lastPlace = () => Math.max(0, ...rows.map((row) => row.place)) + 1;

function add(parent, place = lastPlace()) {
  const row = { key: newKey(), id: null, parent, place, name: "", words: "", definition: "", code: "", removed: false, into: "" };
  rows.push(row);
  return row;
}

// Keeping the rows

function read() {
  rows = JSON.parse((written = store.value));
}

function write(now = true) {
  store.value = written = JSON.stringify(rows);
  store.dispatchEvent(new Event("input"));
  if (now) store.dispatchEvent(new Event("change"));
}

function changed(key, control = "[name=name]") {
  write();
  reveal(key, control);
}

/** Whether the rows say anything that the stored scheme does not. */
function edited() {
  const gist = (some) => JSON.stringify(some.filter((row) => row.id || TEXTS.some((name) => row[name])), Object.keys(rows[0] ?? {}));
  return gist(rows) !== gist(stored);
}

// Showing them

function fill(item, node, largest) {
  const { row } = node;
  const set = (selector, values) => {
    const element = item.querySelector(selector);
    for (const [name, value] of Object.entries(values)) if (element[name] !== value) element[name] = value;
  };
  const open = detailed.has(row.key) && !node.gone;
  if (open !== Boolean(item.querySelector(".details"))) {
    open ? item.append(part("details").content.firstElementChild.cloneNode(true)) : item.querySelector(".details").remove();
  }
  item.ariaLevel = node.depth + 1;
  item.style.setProperty("--depth", Math.min(node.depth, 6));
  item.classList.toggle("gone", node.gone);
  item.classList.toggle("group", node.children.length > 0);
  for (const name of open ? TEXTS : TEXTS.slice(0, 2)) set(`[name=${name}]`, { value: row[name], readOnly: node.gone });
  const example = rows.length <= 3 && !stored.length ? JSON.parse(say("examples"))[rows.indexOf(row)] : null;
  set("[name=name]", { placeholder: example?.[0] ?? "", title: row.name, ariaInvalid: row.key === mistaken ? "true" : null });
  set("[name=words]", { placeholder: example?.[1] ?? "", ariaDescription: row.name });
  set("[data-do=fold]", { ariaExpanded: String(!folded.has(row.key) || found.size > 0), ariaLabel: say("fold", row.name) });
  set("[data-do=details]", { ariaExpanded: String(open), ariaLabel: say("details", row.name), hidden: node.gone });
  set(".code", { textContent: row.code });
  const known = facts[row.key];
  set(".size", { hidden: !sorted || !known || node.gone, ariaLabel: say("documents", figure(node.documents)), href: `/search?${new URLSearchParams({ category: known?.path ?? "" })}` });
  set(".size b", { textContent: figure(node.documents) });
  set(".size small", { textContent: share.format(node.documents / (tree.top.documents || 1)) });
  set(".size progress", { max: largest, value: node.documents });
  const learned = known?.keywords?.length ? say("learned", known.keywords.join(", ")) : "";
  const inside = folded.has(row.key) && !found.size ? node.children.map((child) => child.row.name).join(" · ") : "";
  set(".about", { textContent: node.gone ? "" : inside || (open ? learned : row.definition || learned) });
  set(".fate", { hidden: !(row.removed || row.into) });
  set(".fate span", { textContent: row.into ? say("merged", node.heir.path) : say(node.answers ? "stranding" : "removed", figure(node.answers)) });
  const offered = (node.gone ? [] : (suggestions[row.key] ?? [])).map((word) => {
    const chip = Object.assign(document.createElement("button"), { type: "button", className: "chip", textContent: `+ ${word}`, value: word });
    chip.dataset.do = "take";
    return chip;
  });
  const chips = item.querySelector(".offered");
  if (chips.children.length !== offered.length || chips.firstChild?.value !== offered[0]?.value) chips.replaceChildren(...offered);
}

function render() {
  tree = grow();
  const shown = tree.listed.filter((node) =>
    filter.value.trim() ? found.has(node.row.key) : !ancestors(node).some(({ row }) => folded.has(row.key)),
  );
  const largest = Math.max(1, ...tree.top.children.map((node) => node.documents));
  const wanted = shown.slice(0, limit).map((node) => {
    const { key } = node.row;
    if (!items.has(key)) items.set(key, part("row").content.firstElementChild.cloneNode(true));
    const item = items.get(key);
    item.dataset.key = key;
    fill(item, node, largest);
    return item;
  });
  // Rows that stay are not touched, so that the one being typed in keeps its caret.
  const staying = new Set(wanted);
  for (const item of [...list.children]) if (!staying.has(item)) item.remove();
  wanted.forEach((item, place) => list.children[place] === item || list.insertBefore(item, list.children[place]));
  const nested = tree.listed.some((node) => node.depth);
  editor.classList.toggle("nested", nested);
  editor.classList.toggle("long", rows.some((row) => row.name.length + row.code.length > 24));
  editor.classList.toggle("coded", rows.some((row) => row.code));
  part("tools").hidden = !nested && rows.length <= 12 && !filter.value;
  part("folding").hidden = !nested;
  part("more").hidden = shown.length <= limit;
  const count = tree.listed.filter((node) => !node.gone && !isGroup(node) && node.row.name).length;
  part("shown").textContent = shown.length ? say("count", figure(count)) : filter.value ? say("nothing") : "";
  const lost = tree.listed.filter((node) => node.row.removed && !node.parent.gone).reduce((sum, node) => sum + node.answers, 0);
  part("pending").textContent = !edited() ? "" : `${say("unsaved")} ${lost ? say("returning", figure(lost)) : ""}`;
  part("apply").hidden = !edited();
  part("discard").hidden = !stored.length || !edited();
}

/** Unfold down to a row, and give one of its controls the focus. */
function reveal(key, control) {
  tree = grow();
  const node = tree.nodes.get(key);
  if (node) {
    for (const { row } of ancestors(node)) folded.delete(row.key);
    if (filter.value.trim()) for (const { row } of [node, ...ancestors(node)]) found.add(row.key);
  }
  render();
  if (node && !items.get(key)?.isConnected) (limit = Infinity), render();
  (node ? items.get(key).querySelector(control) : part("add")).focus();
}

function foldAll() {
  for (const node of grow().listed) if (node.children.length) folded.add(node.row.key);
}

// Questions

let candidates = [];
let target = null;
const finder = picker(dialog.querySelector(".picker"), () => candidates, (chosen) => {
  target = chosen;
  finder.value = chosen.path;
  part("agree").disabled = false;
  part("agree").focus();
});
finder.addEventListener("input", () => (part("agree").disabled = true));

/** Ask before acting, saying what is at stake. With `among`, the person also picks a category. */
function ask(title, stake, among, act) {
  part("ask-title").textContent = title;
  part("ask-stake").textContent = stake;
  [candidates, finder.value] = [among, ""];
  dialog.querySelector(".picker").hidden = !among;
  part("agree").disabled = Boolean(among);
  part("agree").onclick = () => (dialog.close(), act(target?.row?.key ?? ""));
  dialog.showModal();
  if (among) finder.click();
}

/** Ask the server something about the rows. They cannot change until it has answered. */
async function consult(address, problem, values = {}) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ rows: store.value, ...values })) body.append(name, value);
  const focused = document.activeElement;
  list.inert = true;
  editor.ariaBusy = "true";
  try {
    const response = await fetch(address, { method: "post", body, headers: { "HX-Request": "true" } });
    problem.textContent = response.ok ? "" : await response.text();
    return response.ok ? await response.json() : null;
  } catch {
    problem.textContent = part("alert").dataset.offline;
  } finally {
    list.inert = false;
    editor.ariaBusy = null;
    focused.focus();
  }
}

/** It gives whether the file was read with nothing to say about it. */
async function load(file) {
  const loaded = await consult("/categories/file", part("load-problem"), { file, replacing: part("replacing").checked });
  if (!loaded) return false;
  rows = loaded.rows;
  part("load-problem").textContent = loaded.notice;
  filter.value = part("outline").value = "";
  found.clear();
  sessionStorage.removeItem("outline");
  part("load").open = Boolean(loaded.notice);
  if (rows.length > UNFOLDED) foldAll();
  write();
  render();
  list.querySelector("[name=name]").focus();
  return !loaded.notice;
}

function shift({ row, parent }, step, control) {
  const other = parent.children[parent.children.findIndex((each) => each.row === row) + step]?.row;
  if (other) [row.place, other.place] = [other.place + (other.place === row.place ? step / 1024 : 0), row.place];
  changed(row.key, control);
}

const toggle = (set, key) => (set.delete(key) || set.add(key), render());
const others = (node) => tree.listed.filter((each) => !each.gone && each.row.name && ![each, ...ancestors(each)].includes(node));

const actions = {
  fold: ({ row }) => toggle(folded, row.key),
  details: ({ row }) => toggle(detailed, row.key),
  "fold-all": () => (foldAll(), render()),
  "unfold-all": () => (folded.clear(), render()),
  more: () => ((limit += PAGE), render()),
  add: () => changed(add("").key),
  up: (node) => shift(node, -1, "[data-do=up]"),
  down: (node) => shift(node, 1, "[data-do=down]"),
  inside(node) {
    const divide = () => changed(add(node.row.key).key);
    if (isGroup(node) || !node.answers) return divide();
    ask(say("divide", node.row.name), say("returning", figure(node.answers)), null, divide);
  },
  move(node) {
    // Under a category with answers of its own, it would send those back to review.
    const places = others(node).map((each) => (isGroup(each) || !each.answers ? each : { ...each, definition: say("returning", figure(each.answers)) }));
    ask(say("move", node.row.name), say("following", figure(node.answers)), [{ path: say("top") }, ...places], (parent) => {
      Object.assign(tree.nodes.get(node.row.key).row, { parent, place: lastPlace() });
      changed(node.row.key);
    });
  },
  merge(node) {
    const alike = others(node).filter((each) => isGroup(each) === isGroup(node));
    ask(say("merge", node.row.name), say("following", figure(node.answers)), alike, (into) => {
      tree.nodes.get(node.row.key).row.into = into;
      changed(node.row.key, "[data-do=restore]");
    });
  },
  remove(node) {
    const { key, id } = node.row;
    const remove = () => {
      tree.nodes.get(key).row.removed = true;
      if (!id && !node.children.length && !TEXTS.some((name) => node.row[name])) rows = rows.filter((row) => row.key !== key);
      changed(key, "[data-do=restore]");
    };
    if (node.answers) ask(say("remove", node.row.name), say("returning", figure(node.answers)), null, remove);
    else remove();
  },
  restore({ row }) {
    Object.assign(row, { removed: false, into: "" });
    changed(row.key);
  },
  discard: () => ask(part("discard").textContent, say("discarding"), null, () => part("discarding").requestSubmit()),
  take({ row }, { value }) {
    row.words = [row.words.replace(/[,\s]+$/, ""), value].filter(Boolean).join(", ");
    suggestions[row.key] = suggestions[row.key].filter((word) => word !== value);
    changed(row.key, suggestions[row.key].length ? ".chip" : "[name=words]");
  },
  async suggest() {
    const offered = await consult("/categories/suggestions", part("suggested"));
    if (!offered) return;
    suggestions = offered;
    part("suggested").textContent = say(Object.values(offered).flat().length ? "take" : "noSuggestions");
    render();
  },
  paste: () => load(new File([part("outline").value], `${say("pasted")}.txt`)),
  cancel: () => dialog.close(),
};

const nodeOf = (element) => tree.nodes.get(element.closest("[data-key]")?.dataset.key);

addEventListener("click", ({ target, detail }) => {
  const button = target.closest("[data-do]");
  // The second click of a pair may fall on a button that the first has brought there.
  if (button && (detail < 2 || button.matches("[data-do=up], [data-do=down], [aria-expanded]"))) actions[button.dataset.do](nodeOf(button), button);
});
list.addEventListener("input", ({ target }) => {
  nodeOf(target).row[target.name] = target.value;
  write(false);
  if (!part("pending").textContent) render();
});
list.addEventListener("change", () => (write(), render()));
// Enter starts the next category, as in a list; Alt with an arrow moves this one.
list.addEventListener("keydown", (event) => {
  if (!event.target.matches("input") || event.isComposing) return;
  const node = nodeOf(event.target);
  const step = event.altKey && { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (step) shift(node, step, `[name=${event.target.name}]`);
  if (event.key === "Enter" && node.row.name && !event.repeat) {
    const next = node.parent.children[node.parent.children.indexOf(node) + 1]?.row;
    changed((next && !next.name ? next : add(node.row.parent, next ? (node.row.place + next.place) / 2 : lastPlace())).key);
  }
  if (step || event.key === "Enter") event.preventDefault();
});
filter.addEventListener("input", () => {
  found.clear();
  const fitting = filter.value.trim() ? matching(grow().listed, filter.value) : [];
  for (const node of fitting) for (const { row } of [node, ...ancestors(node)]) found.add(row.key);
  limit = PAGE;
  render();
});
part("file").addEventListener("change", async ({ target }) => {
  if (target.files.length) await load(target.files[0]);
  target.value = "";
});
part("outline").value = sessionStorage.getItem("outline") ?? "";
part("outline").addEventListener("input", ({ target }) => sessionStorage.setItem("outline", target.value));
part("options").addEventListener("change", () => {
  const chosen = [...part("options").querySelectorAll("input")].map(({ name, checked }) => [name, checked]);
  moveTo(`/categories?${new URLSearchParams(chosen)}`);
});
// A list that is still in its box is used first. If it changes rows that were there, the person sees that before sorting.
part("sort").addEventListener("submit", async (event) => {
  if (!part("outline").value.trim()) return;
  event.preventDefault();
  event.stopPropagation();
  const blank = !rows.some((row) => row.name);
  part("load").open = true;
  if ((await actions.paste()) && blank) part("sort").requestSubmit(event.submitter);
});
// The form carries the rows too, so that it never sorts by less than what is on the screen.
part("sort").addEventListener("formdata", ({ formData }) => {
  formData.set("rows", store.value);
  formData.set("seen", store.dataset.seen);
});
// The server's reply may hold what was typed in another tab.
addEventListener("estante:swapped", () => store.value === written || (read(), render()));

read();
if (part("outline").value) part("load").open = true;
if (!rows.length) for (let blank = 0; blank < 3; blank++) add("");
if (rows.length > UNFOLDED) foldAll();
if (mistaken) reveal(mistaken, "[name=name]");
else render();
