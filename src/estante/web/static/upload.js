// Sends dropped or chosen files: their names and sizes first, then the bytes of those that are wanted.
import { complain } from "./page.js";

const AT_ONCE = 4;
const zone = document.getElementById("drop");
const sending = document.getElementById("sending");
const bar = sending.querySelector("progress");

class Refusal extends Error {}

async function call(method, address, body, type = "application/octet-stream") {
  const response = await fetch(address, { method, body, headers: { "Content-Type": type, "HX-Request": "true" } });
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
  return (await (await call("POST", address)).json()).address;
}

async function send(sources) {
  if (!sending.hidden) return;
  sending.hidden = false;
  const job = await transfer(sources).catch((error) => {
    complain(error instanceof DOMException ? zone.dataset.unreadable : error instanceof Refusal && error.message);
  });
  sending.hidden = true;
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
