// The list of collections: sends a backup to be restored, and says what is being waited for.
import { complain } from "./page.js";

const status = document.getElementById("waiting");
const backup = document.getElementById("backup");

// Reloading must not send a form again: that of the last page would stop an Estante that was just started.
history.replaceState(null, "", document.body.dataset.address);

function say(words = "", waiting = false) {
  if (!status) return;
  status.textContent = words;
  status.classList.toggle("waiting", waiting);
}

document.addEventListener("submit", ({ target }) => target.dataset.waiting && say(target.dataset.waiting, true));
document.addEventListener("click", ({ target }) => target.matches("a[data-waiting]") && say(target.dataset.waiting));
addEventListener("pageshow", () => say());

backup?.addEventListener("change", async () => {
  const [file] = backup.files;
  if (!file) return;
  document.getElementById("alert").hidden = backup.disabled = true;
  document.querySelector(".notice.done")?.remove(); // the last restoration's news must not pass for this one's
  say(backup.dataset.waiting, true);
  try {
    const address = `/uploads/backup?${new URLSearchParams({ name: file.name })}`;
    const response = await fetch(address, { method: "PUT", body: file, headers: { "HX-Request": "true" } });
    if (response.ok) return location.assign((await response.json()).address);
    complain(await response.text());
  } catch {
    complain();
  }
  say();
  backup.disabled = false;
  backup.value = "";
  backup.focus();
});
