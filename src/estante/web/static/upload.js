// Sends dropped or chosen files: their names and sizes first, then the bytes of those that are wanted.
// It also keeps the questions about them in step with what is chosen.
import { complain } from "./page.js";

const AT_ONCE = 4;
const zone = document.getElementById("drop");
const sending = document.getElementById("sending");
const bar = sending.querySelector("progress");

class Refusal extends Error {}

/** The upload under way: its address, once it has one, and what stops it. */
let current = {};

async function call(method, address, body, type = "application/octet-stream") {
  const headers = { "Content-Type": type, "HX-Request": "true" };
  const response = await fetch(address, { method, body, headers, signal: current.stopper?.signal });
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/** The files under a dropped entry, each with its path from there. */
async function* walk(entry) {
  if (entry.isFile) {
    yield { name: entry.fullPath.slice(1), file: await new Promise((done, fail) => entry.file(done, fail)) };
    return;
  }
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const child of batch) yield* walk(child);
  }
}

async function transfer(sources) {
  const files = [];
  for (const source of sources) for await (const file of source) files.push(file);
  if (!files.length) throw new Refusal(zone.dataset.empty);
  const list = JSON.stringify(files.map(({ name, file }) => ({ name, size: file.size })));
  const { address, wanted } = await (await call("POST", "/uploads", list, "application/json")).json();
  current.address = address;
  bar.max = wanted.length || 1;
  bar.value = 0;
  const places = wanted.values();
  const sender = async () => {
    for (const place of places) {
      // A file that fails here is named afterwards, among the skipped ones.
      await call("PUT", `${address}/${place}`, files[place].file).catch(() => {});
      bar.value += 1;
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, sender));
  if (current.stopper.signal.aborted) {
    current = {};
    return (await call("POST", `${address}/stop`)) && "/";
  }
  current = {};
  return (await (await call("POST", address)).json()).address;
}

async function send(sources) {
  if (!sending.hidden) return;
  sending.hidden = false;
  current = { stopper: new AbortController() };
  const job = await transfer(sources).catch((error) => {
    if (error.name === "AbortError") return;
    complain(error instanceof DOMException ? zone.dataset.unreadable : error instanceof Refusal && error.message);
  });
  sending.hidden = true;
  current = {};
  if (job) location.assign(job);
}

const chosen = (file) => [{ name: file.webkitRelativePath || file.name, file }];

zone.addEventListener("change", ({ target }) => {
  send(Array.from(target.files, chosen));
  target.value = "";
});
addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
addEventListener("dragleave", () => zone.classList.remove("over"));
addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  send(items.map((item) => (item.webkitGetAsEntry() ? walk(item.webkitGetAsEntry()) : chosen(item.getAsFile()))));
});
addEventListener("beforeunload", (event) => sending.hidden || event.preventDefault());
addEventListener("pagehide", () => current.address && navigator.sendBeacon(`${current.address}/stop`));
sending.querySelector("button").addEventListener("click", () => current.stopper?.abort());

/** Mark the columns chosen for a table, and bring the text's into view. */
function mark(group) {
  const [text, id, title] = Array.from(group.querySelectorAll("select"), (select) => select.value);
  for (const row of group.querySelectorAll("tr")) {
    for (const cell of row.cells) {
      const place = String(cell.cellIndex);
      cell.className = place === text || (text && place === title) ? "as-text" : text && place === id ? "as-id" : "";
    }
  }
  const doubt = group.querySelector("[data-doubted]");
  if (doubt) doubt.hidden = doubt.dataset.doubted !== text;
  const [frame, heading] = [group.querySelector(".scroll"), group.querySelector("th.as-text")];
  if (heading) frame.scrollLeft = Math.min(heading.offsetLeft, heading.offsetLeft + heading.offsetWidth - frame.clientWidth);
}

for (const group of document.querySelectorAll(".columns")) {
  group.addEventListener("change", () => mark(group));
  // The reply shows the rows again, in that encoding.
  group.querySelector("select[name=encoding]")?.addEventListener("change", () => group.form.requestSubmit());
  addEventListener("pageshow", () => mark(group));
}
for (const field of document.querySelectorAll("input[name=prefix]")) {
  field.addEventListener("input", () => (field.form.querySelector("output").value = field.value.trimStart()));
}
