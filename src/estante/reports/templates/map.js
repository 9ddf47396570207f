// The map of documents, in the page and in a report: see map.html. It imports nothing, so that a report can hold it.
//
// Points are written straight into pixels. That takes milliseconds for 100,000, and needs no graphics card.

const PAGE = 20;
/** In CSS pixels: how near a pointer must be to a point, and the radius of the keyboard's ring. */
const REACH = 14;
const RING = 26;
/** The pixels that a press may wander and still be a click, and the room around the whole map. */
const WANDER = 4;
const MARGIN = 22;
const MAX_ZOOM = 400;
const MAX_LABELS = 60;
const LABEL_HEIGHT = 17;
const POINTING_MS = 60;

const root = document.getElementById("map");
const [canvas, tip, list, heading] = ["canvas", ".map-tip", "ol", ".map-selection b"].map((x) => root.querySelector(x));
const tool = (name) => root.querySelector(`[data-tool=${name}]`);
const say = (phrase, value) => root.dataset[phrase].replace("{}", () => value);
const data = JSON.parse(root.dataset.map);
root.removeAttribute("data-map");
/** Distances on the map have no unit, so a wide canvas may widen it a little. */
const stretch = Math.min(Math.max((0.85 * canvas.clientWidth) / canvas.clientHeight || 1, 1), 1.5);
const [xs, ys, places] = [Float32Array.from(data.x, (x) => x * stretch), Float32Array.from(data.y), Int32Array.from(data.places)];
const { groups } = data;
const rows = Array.from(places.keys());
const ends = (values) => [Math.min, Math.max].map((of) => values.reduce((a, b) => of(a, b), values[0] ?? 0));
const [left, right, top, bottom] = [...ends(xs), ...ends(ys)];
const context = canvas.getContext("2d");

/** The map's point at the middle of the canvas, and how many times larger it is shown than when whole. */
const view = { x: (left + right) / 2, y: (top + bottom) / 2, zoom: 1 };
let [width, height, ratio, fit] = [0, 0, 1, 1];
let image, pixels, theme, frame;
let stale = true;
let selected = [];
let unselected = rows;
/** Those of the selected rows whose documents can be read, and how many of them are in the list. */
let readable = [];
let listed = 0;
let pointed = -1;
let pointing = 0;
let lasso = null;
let byKeyboard = false;

// Where things are

const scale = () => fit * view.zoom;
const screenX = (row) => (xs[row] - view.x) * scale() + width / 2;
const screenY = (row) => (ys[row] - view.y) * scale() + height / 2;
const onMap = (x, y) => [view.x + (x - width / 2) / scale(), view.y + (y - height / 2) / scale()];
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** The row with the least finite `cost(dx, dy)`, by its offset in pixels from a spot; or -1. */
function cheapest(x, y, cost, among = rows) {
  const [[mapX, mapY], factor] = [onMap(x, y), scale()];
  let [best, least] = [-1, Infinity];
  for (const row of among) {
    const value = cost((xs[row] - mapX) * factor, (ys[row] - mapY) * factor);
    if (value < least) [best, least] = [row, value];
  }
  return best;
}

const nearest = (x, y, reach) => cheapest(x, y, (dx, dy) => (dx * dx + dy * dy <= reach * reach ? dx * dx + dy * dy : Infinity));

/** The rows around a spot, the nearest first. */
function around(x, y, reach) {
  const distance = (row) => Math.hypot(screenX(row) - x, screenY(row) - y);
  return rows.filter((row) => distance(row) <= reach).sort((a, b) => distance(a) - distance(b));
}

/** The rows inside an outline. It is filled once, so that each point costs one look. */
function enclosed(outline) {
  const mask = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  for (const corner of outline) mask.lineTo(...corner);
  mask.fill();
  const filled = mask.getImageData(0, 0, width, height).data;
  return rows.filter((row) => {
    const [x, y] = [Math.floor(screenX(row)), Math.floor(screenY(row))];
    return x >= 0 && x < width && filled[4 * (y * width + x) + 3] > 127;
  });
}

/** Each group's name goes on its point nearest to the median, which is inside it even if it is in pieces. */
const labels = (() => {
  const members = groups.map(() => []);
  for (const row of rows) members[places[row]].push(row);
  const median = (own, value) => Float32Array.from(own, value).sort()[own.length >> 1];
  return members.filter((own) => own.length).sort((a, b) => b.length - a.length).map((own) => {
    const [x, y] = [median(own, (row) => xs[row]), median(own, (row) => ys[row])];
    const distance = (row) => (xs[row] - x) ** 2 + (ys[row] - y) ** 2;
    const row = own.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    return { row, spread: median(own, (each) => Math.abs(ys[each] - ys[row])) };
  });
})();

// Drawing

function readTheme() {
  const style = getComputedStyle(canvas);
  const packed = (alpha) => new Uint32Array(Uint8Array.from(groups.flatMap(({ colour }) => [...[1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)), alpha])).buffer);
  theme = { ink: style.color, paper: style.backgroundColor, font: `600 13px ${style.fontFamily}`, solid: packed(255), faint: packed(70) };
}

function redraw(points = true) {
  stale ||= points;
  frame ??= requestAnimationFrame(draw);
}

const radius = () => clamp((0.19 * Math.sqrt(width * height) * view.zoom ** 0.7) / Math.sqrt(rows.length), 0.5, 3.5);

function stamp(some, colours) {
  const [across, down, factor, size] = [image.width, image.height, scale() * ratio, radius() * ratio];
  const [edge, disc] = [Math.ceil(size), []];
  for (let y = -edge; y <= edge; y++) for (let x = -edge; x <= edge; x++) if (x * x + y * y <= size * size) disc.push(y * across + x);
  const [offsets, x0, y0] = [Int32Array.from(disc), across / 2 - view.x * factor, down / 2 - view.y * factor];
  for (let at = some.length - 1; at >= 0; at--) {
    const row = some[at];
    const x = xs[row] * factor + x0;
    const y = ys[row] * factor + y0;
    if (x < edge || y < edge || x >= across - edge || y >= down - edge) continue;
    const centre = (y | 0) * across + (x | 0);
    const colour = colours[places[row]];
    for (let each = 0; each < offsets.length; each++) pixels[centre + offsets[each]] = colour;
  }
}

function drawLabels() {
  const taken = [];
  Object.assign(context, { font: theme.font, textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 4, strokeStyle: theme.paper, fillStyle: theme.ink });
  for (const { row, spread } of labels) {
    const [spot, level, reach] = [screenX(row), screenY(row), spread * scale()];
    if (spot < 0 || spot > width || level < 0 || level > height) continue;
    // A name that would hide half of its group goes above it, or below at the top of the map.
    const lift = reach < LABEL_HEIGHT / 2 ? 2 * reach + 0.75 * LABEL_HEIGHT : 0;
    const y = level - lift < LABEL_HEIGHT / 2 ? level + lift : level - lift;
    const name = groups[places[row]].path.split(" > ").at(-1).replace(/^(?=.{31})(.{1,28}(?=\s)|.{28}).*$/su, "$1…");
    const half = context.measureText(name).width / 2 + 3;
    const x = clamp(spot, half, width - half);
    if (taken.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < LABEL_HEIGHT)) continue;
    context.strokeText(name, x, y);
    context.fillText(name, x, y);
    if (taken.push({ x, y, half }) === MAX_LABELS) break;
  }
}

function ring(x, y, size) {
  context.moveTo(x + size, y);
  context.arc(x, y, size, 0, 2 * Math.PI);
}

function draw() {
  frame = null;
  if (!image) return;
  if (stale) {
    pixels.fill(0);
    stamp(unselected, selected.length ? theme.faint : theme.solid);
    stamp(selected, theme.solid);
    stale = false;
  }
  context.putImageData(image, 0, 0);
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  drawLabels();
  context.beginPath();
  for (const corner of lasso ?? []) context.lineTo(...corner);
  context.closePath();
  if (pointed >= 0) ring(screenX(pointed), screenY(pointed), radius() + 3);
  if (pointed >= 0 && byKeyboard) ring(screenX(pointed), screenY(pointed), RING);
  Object.assign(context, { lineWidth: 1.5, strokeStyle: theme.ink }).stroke();
}

function resize() {
  [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, Math.min(devicePixelRatio, 2)];
  if (!width || !height) return;
  [canvas.width, canvas.height] = [Math.round(width * ratio), Math.round(height * ratio)];
  image = context.createImageData(canvas.width, canvas.height);
  pixels = new Uint32Array(image.data.buffer);
  fit = Math.min((width - 2 * MARGIN) / (right - left || 1), (height - 2 * MARGIN) / (bottom - top || 1));
  readTheme();
  stale = true;
  draw();
}

// Moving

function pan(dx, dy) {
  view.x = clamp(view.x - dx / scale(), left, right);
  view.y = clamp(view.y - dy / scale(), top, bottom);
  point(byKeyboard ? pointed : -1);
  redraw();
}

/** What is at (x, y) stays there. */
function zoom(factor, x = width / 2, y = height / 2) {
  const [mapX, mapY] = onMap(x, y);
  view.zoom = clamp(view.zoom * factor, 1, MAX_ZOOM);
  [view.x, view.y] = [mapX, mapY];
  pan(x - width / 2, y - height / 2);
}

function showWhole() {
  Object.assign(view, { x: (left + right) / 2, y: (top + bottom) / 2, zoom: 1 });
  pan(0, 0);
}

function bringIntoView(row) {
  const [x, y] = [screenX(row), screenY(row)];
  pan(clamp(x, MARGIN, width - MARGIN) - x, clamp(y, MARGIN, height - MARGIN) - y);
}

// Documents. Their texts are only ever put in as text.

const known = new Map();

/** Each row's id, opening and address; nothing for a document that has left the collection. */
async function documentsOf(some) {
  if (data.documents) return some.map((row) => data.documents[row] ?? ["", say("withheld")]);
  const wanted = some.filter((row) => !known.has(row));
  if (wanted.length) {
    const response = await fetch(`${root.dataset.source}?${new URLSearchParams(wanted.map((row) => ["key", data.keys[row]]))}`);
    const found = response.ok ? await response.json() : await Promise.reject(response);
    for (const row of wanted) known.set(row, found[data.keys[row]]);
  }
  return some.map((row) => known.get(row));
}

const element = (tag, text, more) => Object.assign(document.createElement(tag), { textContent: text }, more);

function described(row, [id, opening, href] = ["", say("gone")], linked = true) {
  const group = element("small", groups[places[row]].path);
  group.dataset.row = row;
  group.style.borderColor = groups[places[row]].colour;
  return [href && linked ? element("a", id, { href }) : element("b", id), " ", group, element("p", opening)];
}

function point(row, withTip = true) {
  if (row === pointed && !byKeyboard) return;
  pointed = row;
  canvas.classList.toggle("pointing", row >= 0);
  tip.replaceChildren();
  redraw(false);
  clearTimeout(pointing);
  if (row < 0 || !withTip) return;
  const mine = (pointing = setTimeout(async () => {
    const [found] = await documentsOf([row]).catch(() => [["", say("failed")]]);
    if (mine !== pointing || row !== pointed) return;
    tip.replaceChildren(...described(row, found, false));
    const [x, y, gap] = [screenX(row), screenY(row), byKeyboard ? RING + 6 : REACH];
    tip.style.left = `${clamp(x - tip.offsetWidth / 2, 0, width - tip.offsetWidth)}px`;
    tip.style.top = `${y > height / 2 ? y - gap - tip.offsetHeight : y + gap}px`;
  }, POINTING_MS));
}

function select(some, button = null) {
  const chosen = new Uint8Array(rows.length);
  for (const row of some) chosen[row] = 1;
  [selected, unselected, listed] = [some, rows.filter((row) => !chosen[row]), 0];
  readable = data.documents ? some.filter((row) => data.documents[row]) : some;
  for (const each of document.querySelectorAll("button[data-group]")) each.ariaPressed = each === button;
  heading.textContent = some.length ? say("selected", some.length.toLocaleString(document.documentElement.lang)) : say("nothing");
  tool("clear").hidden = !some.length;
  list.replaceChildren();
  redraw();
  listMore();
}

/** Resolves to the first item that it added. */
async function listMore() {
  const [mine, some] = [selected, readable.slice(listed, listed + PAGE)];
  tool("more").hidden = true;
  const found = await documentsOf(some).catch(() => null);
  if (mine !== selected) return;
  list.querySelector("[role=none]")?.remove();
  const items = (found ?? []).map((each, at) => {
    const item = element("li", "", { tabIndex: -1 });
    item.append(...described(some[at], each));
    item.onpointerenter = () => point(some[at], false);
    item.addEventListener("focusin", () => point(some[at], false));
    return item;
  });
  list.append(...(found ? items : [element("li", say("failed"), { role: "none" })]));
  listed += items.length;
  tool("more").hidden = listed >= readable.length;
  return items[0];
}

// The pointer

const pressed = new Map();
let pressedAt = null;
const spotOf = (event) => [event.offsetX, event.offsetY];
const lassoing = () => tool("lasso").ariaPressed === "true";

canvas.onpointerdown = (event) => {
  if (event.button) return;
  canvas.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, spotOf(event));
  byKeyboard = false;
  pressedAt = pressed.size === 1 ? spotOf(event) : null;
  lasso = pressedAt && (event.shiftKey || lassoing()) ? [pressedAt] : null;
};
canvas.onpointermove = (event) => {
  const [[x, y], last] = [spotOf(event), pressed.get(event.pointerId)];
  byKeyboard = false;
  if (!last) return point(nearest(x, y, REACH));
  if (pressedAt && Math.hypot(x - pressedAt[0], y - pressedAt[1]) < WANDER) return;
  pressedAt = null;
  const other = [...pressed.values()].find((each) => each !== last);
  pressed.set(event.pointerId, [x, y]);
  if (other) return zoom(Math.hypot(x - other[0], y - other[1]) / (Math.hypot(last[0] - other[0], last[1] - other[1]) || 1), ...other);
  if (!lasso) return pan(x - last[0], y - last[1]);
  lasso.push([x, y]);
  point(-1);
  redraw(false);
};
canvas.onpointerup = canvas.onpointercancel = (event) => {
  if (!pressed.delete(event.pointerId)) return;
  if (event.type === "pointerup" && (pressedAt || lasso)) select(pressedAt ? around(...pressedAt, REACH) : enclosed(lasso));
  lasso = pressedAt = null;
  redraw(false);
};
canvas.onpointerleave = canvas.onblur = list.onpointerleave = () => point(-1);
canvas.ondblclick = (event) => zoom(2, ...spotOf(event));
// The wheel is the page's until the map has been clicked, so that scrolling is not caught. A pinch comes with Ctrl.
canvas.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && document.activeElement !== canvas) return;
  event.preventDefault();
  zoom(2 ** clamp(-event.deltaY / (event.deltaMode ? 6 : event.ctrlKey ? 60 : 240), -0.5, 0.5), ...spotOf(event));
}, { passive: false });

// The keyboard

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const here = () => (pointed < 0 ? [width / 2, height / 2] : [screenX(pointed), screenY(pointed)]);

/** To the nearest point that lies that way, by at least a stride so that a crowd is soon crossed. */
function step([x, y]) {
  const towards = (stride) => cheapest(...here(), (dx, dy) => {
    const [ahead, aside] = [dx * x + dy * y, Math.abs(dx * y - dy * x)];
    return ahead > stride ? ahead + 3 * aside : Infinity;
  });
  const row = pointed < 0 ? nearest(...here(), Infinity) : [8, 0.001].map(towards).find((each) => each >= 0) ?? pointed;
  if (row < 0) return;
  point(row);
  bringIntoView(row);
}

const KEYS = {
  "+": () => zoom(1.6, ...here()),
  "=": () => zoom(1.6, ...here()),
  "-": () => zoom(1 / 1.6, ...here()),
  0: showWhole,
  Enter: () => select(around(...here(), RING)),
  Escape: () => select([]),
};
canvas.onkeydown = (event) => {
  const arrow = ARROWS[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || KEYS[event.key])) return;
  event.preventDefault();
  byKeyboard = !(arrow && event.shiftKey);
  if (!arrow) KEYS[event.key]();
  else if (byKeyboard) step(arrow);
  else pan((-arrow[0] * width) / 6, (-arrow[1] * height) / 6);
};

// The buttons

const TOOLS = {
  lasso: (button) => (button.ariaPressed = canvas.classList.toggle("lasso")),
  in: () => zoom(1.6),
  out: () => zoom(1 / 1.6),
  whole: showWhole,
  clear: () => (select([]), canvas.focus()),
  more: async () => (await listMore())?.focus(),
};

function selectGroups(button) {
  const wanted = new Set(button.dataset.group.split(" ").map(Number));
  select(rows.filter((row) => wanted.has(places[row])), button);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("#map [data-tool], button[data-group]");
  if (button?.dataset.tool) TOOLS[button.dataset.tool](button);
  else if (button) button.ariaPressed === "true" ? select([]) : selectGroups(button);
});

/** Show the groups under these paths from now on. */
export function rename(paths) {
  paths.forEach((path, place) => (groups[place].path = path));
  for (const each of list.querySelectorAll("small")) each.textContent = groups[places[each.dataset.row]].path;
  redraw(false);
}

new ResizeObserver(resize).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").onchange = resize;
const first = document.querySelector("button[data-group][aria-pressed=true]");
if (first) selectGroups(first);
