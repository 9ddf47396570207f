// What every page shares: failures, single keys, and the small conveniences of forms.

const notice = document.getElementById("alert");

/** Show a failure's message; without one, say that the server is gone. */
export function complain(message) {
  notice.textContent = message || notice.dataset.offline;
  notice.hidden = false;
}

const on = (type, listener) => document.addEventListener(type, listener);

on("htmx:sendError", () => complain());
on("htmx:responseError", ({ detail }) => {
  if (detail.elt.matches("p.waiting")) {
    detail.elt.className = "notice";
    detail.elt.textContent = detail.xhr.responseText;
  } else {
    complain(detail.xhr.responseText);
  }
});
on("htmx:beforeSwap", ({ detail }) => {
  if (!detail.isError && detail.requestConfig.verb === "post") notice.hidden = true;
});

// A key presses the button that declares it. On a judge's sheet, it is that of the current row.
on("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches("input, textarea, select") || !/^[a-z0-9]$/i.test(event.key)) return;
  const row = event.target.closest(".pool > li") ?? document.querySelector(".pool > li:not(:has([aria-pressed=true], button[aria-busy]))");
  const scope = document.querySelector(".pool") ? row : document;
  const button = scope?.querySelector(`[aria-keyshortcuts="${event.key.toLowerCase()}"]`);
  if (!button) return;
  event.preventDefault();
  button.click();
  if (row) (row.nextElementSibling ?? document.querySelector(".judging > aside")).focus();
});

// A choice sends its form. A key that steps through a closed list has not chosen yet: Enter, or leaving, does.
let stepping = false;
let stepped = null;

function send(control) {
  stepped = null;
  if (control === document.activeElement) sessionStorage.setItem("chosen", control.name);
  control.form.requestSubmit();
}

for (const type of ["keydown", "keypress"]) {
  on(type, (event) => {
    if (event.key === "Enter" && event.target === stepped) {
      event.preventDefault();
      return send(stepped);
    }
    stepping = event.target.matches("select") && !["Enter", "Tab"].includes(event.key);
    setTimeout(() => (stepping = false));
  });
}
on("change", ({ target }) => {
  if (!target.matches("[data-submit]")) return;
  if (stepping) stepped = target;
  else send(target);
});
on("focusout", ({ target }) => target === stepped && send(target));

// The list that led to this page has the focus again.
document.querySelector(`select[data-submit][name="${CSS.escape(sessionStorage.getItem("chosen") ?? "")}"]`)?.focus({ preventScroll: true });
sessionStorage.removeItem("chosen");

// The second click of a double click sends no form again.
on("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.form?.method === "post" && button.type === "submit") event.preventDefault();
});

const clicks = {
  "#alert": () => (notice.hidden = true),
  "[data-back]": () => (history.length > 1 ? history.back() : location.assign("/")),
  "[data-word]": (button) => {
    const field = button.closest("[data-row]").querySelector("[data-words]");
    field.value = [field.value.replace(/[,\s]+$/, ""), button.dataset.word].filter(Boolean).join(", ");
    field.scrollLeft = field.scrollWidth;
    (button.nextElementSibling ?? field).focus();
    button.remove();
  },
};
on("click", ({ target }) => {
  for (const [selector, act] of Object.entries(clicks)) {
    const element = target.closest(selector);
    if (element) act(element);
  }
});
