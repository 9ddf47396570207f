// Answers. Each names what was on the screen, and is applied once and in order, or shown as not saved.
//
//   data-action="URL"  a button that posts there (or data-method="get"), or a textarea that is saved as it is typed
//   data-item="KEY"    what the controls inside answer about; a failure is shown in it, under its data-name
//   data-live          in a reply: takes the place of the element with its id; data-address takes its URL too

const TYPING_MS = 400;
/** How long a button is deaf after it has come under a pointer that was aimed at another. */
const SETTLING_MS = 500;
/** Longer than the server waits for a locked collection. */
const PATIENCE_MS = 90_000;

const notes = document.getElementById("unsaved");
const tab = crypto.getRandomValues(new Uint32Array(4)).join("-");
/** The actions that are not saved yet, oldest first. One that the server `refused` holds up no other. */
let queue = [];
let count = 0;
let sending = null;
let pointer = null;
let released = Promise.resolve();
let lastAnswered = false;

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const edited = (control) => "seen" in control.dataset && control.value !== control.dataset.seen;
const stalled = () => queue.some((each) => each.problem && !each.refused);

/** Whether an action with an address that starts so is on its way, or waits to be tried again. */
export const underWay = (start) => queue.some((each) => !each.refused && each.address.startsWith(start));

function enqueue(control, field = null) {
  const { item, name } = control.closest("[data-item]")?.dataset ?? {};
  const { action: address, method = "post" } = control.dataset;
  const sameSlot = (each) => each.item === item && each.field === field;
  queue = queue.filter((each) => !(each.refused && sameSlot(each)));
  const last = queue.findLast(sameSlot);
  if (last?.address !== address || (field && last === sending)) {
    queue.push({ number: ++count, address, method, item, name, field });
  }
  resume();
}

/** Send what waits, one at a time, until it is all saved or the server cannot be reached. */
async function resume() {
  for (const each of queue) if (!each.refused) each.problem = null;
  await steadily(show);
  while (!sending && !stalled() && (sending = queue.find((each) => !each.refused))) {
    const action = sending;
    const apply = await send(action);
    if (apply) queue = queue.filter((each) => each !== action);
    await steadily(() => (apply?.(), show()));
    sending = null;
  }
}

/** Resolves to the change that the reply makes to the page, or to nothing if the action has a `problem`. */
async function send(action) {
  const { field, method } = action;
  const typed = field?.value;
  try {
    const response = await fetch(action.address, {
      method,
      // A text may have changed since it was last tried, so it has no number: the server merges it with what it has.
      headers: { "HX-Request": "true", "Estante-Action": field ? tab : `${tab} ${action.number}` },
      body: field && new URLSearchParams({ [field.name]: typed, seen: field.dataset.seen }),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const text = await response.text();
    if (response.ok) {
      const reply = new DOMParser().parseFromString(text, "text/html");
      return () => {
        if (field) settle(field, typed, reply.getElementById(field.id).value);
        swap(reply, response.url);
      };
    }
    const ours = response.headers.get("Content-Type")?.startsWith("text/plain");
    action.problem = (ours && text) || notes.dataset.offline;
    // After a redirect it is the next page that failed, and the action itself was carried out.
    action.refused = response.status < 500 && ![401, 409].includes(response.status) && !response.redirected;
  } catch {
    action.problem = notes.dataset.offline;
  }
}

/** Make this the page's address: a reload, or a switch of language, comes back to it. */
export function moveTo(address) {
  history.replaceState(null, "", address);
  for (const link of all("a.switch[lang]")) link.search = new URLSearchParams({ then: location.pathname + location.search });
}

function swap(reply, address) {
  const focused = document.activeElement.id;
  for (const fresh of all("[data-live][id]", reply)) {
    const old = document.getElementById(fresh.id);
    if (!old || old.isEqualNode(fresh)) continue;
    old.replaceWith(fresh);
    window.htmx.process(fresh);
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
    if ("address" in fresh.dataset) moveTo(address);
    fresh.dispatchEvent(new Event("estante:swapped", { bubbles: true }));
  }
}

/** Mark the controls whose answer is on its way, and the items whose answer is stuck. */
function show() {
  notes.toggleAttribute("data-waiting", queue.length > 0); // also when its button has left the screen
  for (const control of all("[data-action]")) {
    const waits = edited(control) || queue.some((each) => each.address === control.dataset.action);
    control.ariaBusy = waits ? "true" : null;
  }
  for (const note of all(".unsaved")) note.remove();
  const stuck = queue.filter((each) => each.problem || stalled());
  for (const key of new Set(stuck.map((each) => each.item))) {
    const own = stuck.filter((each) => each.item === key);
    const note = notes.querySelector("template").content.firstElementChild.cloneNode(true);
    const [title, reason, retry, discard] = note.children;
    title.textContent = title.textContent.replace("{item}", () => own[0].name ?? document.title);
    reason.textContent = own.find((each) => each.problem)?.problem ?? notes.dataset.behind;
    retry.onclick = () => {
      for (const each of own) each.refused = false;
      resume();
    };
    discard.onclick = (event) => {
      if (event.detail > 1) return;
      queue = queue.filter((each) => !own.includes(each));
      for (const { field } of own) if (field) settle(field, field.value, field.dataset.seen);
      resume();
    };
    const item = all("[data-item]").find((each) => each.dataset.item === key);
    (item ?? notes).append(note);
    if (item?.contains(document.activeElement)) note.scrollIntoView({ block: "nearest" });
  }
}

/** Change the page, but not in the middle of a click, and so that no click falls on a button that has just come. */
async function steadily(change) {
  await released;
  const aimedAt = () => pointer && document.elementFromPoint(...pointer)?.closest("button[data-action]");
  const before = aimedAt();
  const deaf = before?.ariaDisabled;
  change();
  const button = aimedAt();
  if (!button || button === before || (!deaf && button.dataset.action === before?.dataset.action)) return;
  button.ariaDisabled = "true";
  setTimeout(() => (button.ariaDisabled = null), SETTLING_MS);
}

// The browser keeps a text until the server has it, so that it outlasts a reload or a closed tab.
const draftKey = (field) => `${notes.dataset.collection} ${field.dataset.action}`;

function drafts(use) {
  try {
    return use(localStorage);
  } catch {
    return null; // storage is full or forbidden; leaving the page still warns
  }
}

function keepDraft(field) {
  const { value, dataset: { seen } } = field;
  const key = draftKey(field);
  drafts((kept) => (value === seen ? kept.removeItem(key) : kept.setItem(key, JSON.stringify({ value, seen }))));
}

/** The server now has `stored`, which is more than `typed` if another tab wrote there too. */
function settle(field, typed, stored) {
  const merged = field.value === typed && stored !== typed.trim();
  if (merged) field.value = stored;
  field.dataset.seen = merged ? stored : typed;
  keepDraft(field);
}

const fields = all("textarea[data-action]");
for (const field of fields) {
  let timer;
  const save = () => {
    clearTimeout(timer);
    enqueue(field, field);
  };
  field.dataset.seen = field.defaultValue;
  const draft = drafts((kept) => JSON.parse(kept.getItem(draftKey(field))));
  if (draft) {
    [field.value, field.dataset.seen] = [draft.value, draft.seen];
    field.closest("details")?.setAttribute("open", "");
    save();
  }
  field.addEventListener("input", () => {
    keepDraft(field);
    field.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(save, TYPING_MS);
  });
  field.addEventListener("change", () => edited(field) && save());
}

/** Hold a link or a form back until the answers before it are saved. If one fails, the page stays. */
async function afterAnswers(event, goOn) {
  if (!queue.length || queue.some((each) => each.problem) || event.defaultPrevented) return;
  event.preventDefault();
  while (queue.length && !queue.some((each) => each.problem)) await pause(50);
  if (!queue.length) goOn();
}

addEventListener("pointermove", (event) => (pointer = [event.clientX, event.clientY]));
addEventListener("pointerdown", (event) => {
  pointer = [event.clientX, event.clientY];
  released = new Promise((done) => {
    addEventListener("click", done, { once: true });
    // A press may end in no click, and a menu or a drag may take even its release away.
    addEventListener("pointerup", () => setTimeout(done), { once: true });
    setTimeout(done, 1000);
  });
});
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && event.target.matches("button[data-action]")) event.preventDefault();
});
addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action]");
  const link = event.target.closest("a[href]:not([target], [href^='#'])");
  // `detail` counts the clicks of a series, and is 0 for a key.
  if (event.detail > 1 && lastAnswered) return event.preventDefault();
  lastAnswered = Boolean(button ?? event.target.closest(".unsaved"));
  if (button && !(event.detail && button.ariaDisabled)) enqueue(button);
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    afterAnswers(event, () => location.assign(link.getAttribute("href")));
  }
});
addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  // An answer may have replaced the form meanwhile, and only one in the page can be sent.
  afterAnswers(event, () => (form.isConnected || notes.append(form), form.requestSubmit(submitter?.form === form ? submitter : null)));
});
addEventListener("beforeunload", (event) => (queue.length || fields.some(edited)) && event.preventDefault());
