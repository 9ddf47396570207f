// The groups beside their map. A name is saved as it is typed, by way of actions.js.

import { rename } from "/static/map.js";

const TYPING_MS = 700;

for (const field of document.querySelectorAll("#groups .name")) {
  const [row, sender] = [field.closest("li"), field.nextElementSibling];
  let [sent, timer] = [field.value, null];
  const save = () => {
    clearTimeout(timer);
    if (field.value === sent || !field.value.trim()) return;
    sent = field.value;
    sender.dataset.action = `/discover/rename?${new URLSearchParams({ group: row.dataset.item, name: sent })}`;
    sender.click();
    for (const control of row.querySelectorAll(":scope > [aria-label]:not(.name)")) {
      // The name comes last in each.
      control.ariaLabel = control.ariaLabel.slice(0, -row.dataset.name.length) + sent;
      if (control.dataset.group) control.title = control.ariaLabel;
    }
    row.dataset.name = sent;
  };
  field.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(save, TYPING_MS);
  };
  field.onchange = () => {
    if (!field.value.trim()) field.value = sent;
    save();
  };
  // Whoever names a group needs its documents in view.
  field.onfocus = () => row.querySelector("[data-group][aria-pressed=false]")?.click();
  addEventListener("beforeunload", (event) => field.value.trim() && field.value !== sent && (save(), event.preventDefault()));
}

// A name that was refused, and then given up, must not stay in its field.
document.getElementById("groups").addEventListener("click", ({ target }) => target.matches(".unsaved .quiet") && setTimeout(() => location.reload()), true);
document.addEventListener("estante:swapped", ({ target }) => target.id === "undo" && rename(JSON.parse(target.dataset.paths)));
