// Finding a category by typing: a combobox over a list of {path, code, words, definition}.

const SHOWN = 50;

/** A text without case or accents. */
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** How well the typed text fits a category, the best lowest; undefined if some word of it is missing. */
function rank(category, typed) {
  category.plain ??= [category.path.split(" > ").at(-1), category.path, category.code ?? "", category.words ?? "", category.definition ?? ""].map(plain);
  const [name, path, code, words, definition] = category.plain;
  const parts = typed.split(/[\s>]+/).filter(Boolean);
  const begins = (text) => parts.every((part) => ` ${text.replace(/[-,/(]/g, " ")}`.includes(` ${part}`));
  const holds = (text) => parts.every((part) => text.includes(part));
  const tests = [
    () => [name, path, code, code.replace(/\.$/, "")].includes(typed),
    () => name.startsWith(typed) || code.startsWith(typed),
    () => begins(name),
    () => begins(`${code} ${path}`),
    () => begins(`${path} ${words}`),
    () => holds(`${code} ${path}`),
    () => begins(`${path} ${words} ${definition}`),
  ];
  if (!holds(category.plain.join(" "))) return undefined;
  const place = tests.findIndex((test) => test());
  return place < 0 ? undefined : place;
}

/** The categories that fit what was typed, the best first, and otherwise in the scheme's order. */
export function matching(categories, text) {
  const typed = plain(text);
  if (!typed) return categories;
  const ranked = categories.map((category) => [rank(category, typed), category]);
  return ranked.filter(([place]) => place !== undefined).sort((a, b) => a[0] - b[0]).map(([, category]) => category);
}

/** Bring the markup of the `picker` macro to life. `choose` gets the category that was picked. */
export function picker(root, categories, choose) {
  const [input, list, note] = ["input", "[role=listbox]", "[role=status]"].map((each) => root.querySelector(each));
  let found = [];
  let active = 0;

  function activate(place) {
    active = place;
    for (const [at, option] of [...list.children].entries()) option.ariaSelected = at === place;
    input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
    list.children[place]?.scrollIntoView({ block: "nearest" });
  }

  function option(category, place) {
    const levels = category.path.split(" > ");
    const item = Object.assign(document.createElement("li"), { id: `${list.id}-${place}`, role: "option" });
    const lines = { small: levels.slice(0, -1).join(" › "), b: `${category.code ?? ""} ${levels.at(-1)}`.trim(), p: category.definition || category.words };
    for (const [tag, text] of Object.entries(lines)) {
      if (text) item.append(Object.assign(document.createElement(tag), { textContent: text }));
    }
    item.onclick = () => pick(category);
    return item;
  }

  function open(text = input.value) {
    const all = matching(categories(), text);
    found = all.slice(0, SHOWN);
    list.replaceChildren(...found.map(option));
    note.textContent = !all.length ? note.dataset.none : all.length > SHOWN ? note.dataset.more : "";
    input.ariaExpanded = true;
    // With nothing typed, Enter must not pick whatever comes first.
    activate(text.trim() ? 0 : -1);
  }

  function close() {
    found = [];
    list.replaceChildren();
    note.textContent = "";
    input.ariaExpanded = false;
    input.removeAttribute("aria-activedescendant");
  }

  function pick(category) {
    close();
    choose(category);
  }

  input.addEventListener("input", () => open());
  input.addEventListener("click", () => open(input.value === input.defaultValue ? "" : input.value));
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the input keeps the focus
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const expanded = input.ariaExpanded === "true";
    if (event.isComposing) return;
    if (step && found.length) activate(Math.max(0, Math.min(found.length - 1, active + step)));
    else if (step) open(input.value === input.defaultValue ? "" : input.value);
    else if (event.key === "Escape" && expanded) close();
    else if (event.key !== "Enter" || !expanded) return;
    else if (found[active] && !event.repeat) pick(found[active]);
    event.preventDefault();
  });
  if (document.activeElement === input && input.value !== input.defaultValue) open();
  return input;
}

// A picker in a form fills the hidden field after it, and shows nothing but what that field holds.
for (const root of document.querySelectorAll(".picker:has(+ input[type=hidden])")) {
  const field = root.nextElementSibling;
  const source = root.closest("[data-categories]");
  let categories;
  const input = picker(root, () => (categories ??= JSON.parse(source.dataset.categories)), ({ path, value = path }) => {
    field.value = value;
    input.value = input.defaultValue = value && path;
    if ("submit" in field.dataset) field.form.requestSubmit();
  });
  input.addEventListener("focus", () => input.select());
  input.addEventListener("blur", () => {
    if (!input.value.trim()) field.value = input.defaultValue = "";
    input.value = input.defaultValue;
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter" || input.value.trim() || !field.value) return;
    field.value = "";
    if ("submit" in field.dataset) field.form.requestSubmit();
  });
}
