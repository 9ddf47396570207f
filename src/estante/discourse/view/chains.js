// The text with its mentions marked, and the list of chains beside it.

const PART = 20000;
// More hues than these could not be told apart. They go to the first listed chains that a part mentions.
const HUES = 8;
const LISTED = 60;
const STRIP_CELLS = 60;
const MOVES = { ArrowUp: "previous", ArrowDown: "next", ArrowLeft: "before", ArrowRight: "after", Enter: "antecedent", Escape: "clear" };

const bare = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

class Chains extends Pane {
  // The mention that was clicked or has the focus.
  chosen = null;
  lit = [];

  constructor(root, view) {
    super(root, view);
    const { names, kinds, relations, mentions } = view.data.chains;
    this.chains = names.map((name, rank) => ({ name, number: rank + 1, mentions: [] }));
    this.mentions = mentions.map(([start, end, kind, rank, antecedent, relation, confidence], index) => {
      const chain = this.chains[rank];
      const mention = { index, start, end, chain, antecedent, confidence, kind: kinds[kind], relation: relations[relation], marks: [] };
      mention.place = chain?.mentions.push(mention);
      return mention;
    });
    for (const mention of this.mentions) {
      const other = (mention.antecedent = this.mentions[mention.antecedent]);
      mention.bridge = Boolean(other) && mention.relation !== "coreference";
      if (mention.bridge) other.leaning ??= mention;
    }
    this.starts = this.cut();
    [this.text, this.list, this.tip] = [".dv-text", ".dv-list", ".dv-tip"].map((it) => this.find(it));
    this.order = this.chains;
    this.listen();
    this.fill();
  }

  // Where the parts start: at a line's or a sentence's beginning if one is near, and never inside a mention.
  cut() {
    const starts = [0];
    for (let at = PART; at < this.view.letters.length; at += PART) {
      const before = this.view.slice(at - PART / 10, at);
      const [rest] = [/\n([^\n]*)$/, /[.!?] ((?:(?![.!?] ).)*)$/s, /\s(\S*)$/].flatMap((it) => before.match(it)?.[1] ?? []);
      let start = at - [...(rest ?? "")].length;
      for (let index = placeOf(this.mentions, start, (it) => it.start); this.mentions[index]?.start > at - PART / 2; index--) {
        if (this.mentions[index].end > start) start = Math.min(start, this.mentions[index].start);
      }
      starts.push(start);
    }
    return starts;
  }

  listen() {
    const { text, list } = this;
    // Scrolling by keyboard moves the text under a resting pointer, which must not take the light away.
    text.onpointermove = ({ target }) => target.mention !== this.pointed && this.point(target.mention, target);
    text.onpointerleave = list.onpointerleave = () => this.point();
    text.onclick = ({ target }) => this.choose(target.mention);
    text.addEventListener("focusin", ({ target }) => target.mention && this.choose(target.mention));
    text.addEventListener("focusout", () => (this.tip.hidden = true));
    text.onkeydown = (event) => {
      if (!MOVES[event.key] || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.move(MOVES[event.key], event.target.mention, true);
    };
    const listed = (target) => target.closest("button")?.subject;
    const preview = ({ target }) => listed(target) && this.light(listed(target).mentions ?? [listed(target)]);
    list.onpointerover = preview;
    list.addEventListener("focusin", preview);
    list.addEventListener("focusout", () => this.point());
    list.onclick = ({ target, detail }) => {
      const subject = listed(target);
      if (!subject) return;
      const own = subject.mentions ?? [subject];
      const next = own[own.indexOf(this.chosen) + 1] ?? own[0];
      // A key's click has no `detail`. It takes the focus into the text, where the arrows go on.
      this.go(own.includes(this.chosen) ? next : (own.find((it) => it.marks.length) ?? own[0]), !detail);
    };
    list.onkeydown = (event) => {
      const item = event.target.closest("li");
      const other = { ArrowUp: item?.previousElementSibling, ArrowDown: item?.nextElementSibling }[event.key];
      if (!other) return;
      event.preventDefault();
      event.target.tabIndex = -1;
      other.firstChild.tabIndex = 0;
      other.firstChild.focus();
    };
    this.find(".dv-moves").onclick = ({ target }) => target.dataset.move && this.move(target.dataset.move, this.chosen);
    this.find("input").oninput = () => this.fill();
    this.find("select").onchange = ({ target }) => {
      const longest = (one, other) => other.mentions.length - one.mentions.length;
      this.order = target.value === "mentions" ? [...this.chains].sort(longest) : this.chains;
      this.fill();
      this.show(this.part);
    };
  }

  showCharacter(at) {
    this.show(Math.min(Math.floor(at / PART), this.starts.length - 1));
  }

  show(part) {
    const [start, end] = [this.starts[part], this.starts[part + 1] ?? this.view.letters.length];
    for (const mention of this.here ?? []) mention.marks = [];
    this.here = this.mentions.filter((it) => start <= it.start && it.start < end);
    this.colour();
    this.text.replaceChildren(this.marked(start, end));
    const total = this.starts.length;
    this.turned(part, total, this.say("part", { number: part + 1, total }), part * PART);
    this.root.style.setProperty("--from", `${(100 * start) / this.view.letters.length}%`);
    this.root.style.setProperty("--to", `${total > 1 ? (100 * end) / this.view.letters.length : 0}%`);
    for (const button of this.list.querySelectorAll("button")) this.paint(button, button.subject?.hue);
    this.rove(this.here.find((it) => it.chain && it.chain === this.chosen?.chain) ?? this.here[0]);
    this.point();
  }

  // A chain asks for the same hue in every part, and the first eight always get theirs.
  colour() {
    const [present, taken] = [new Set(this.here.map((it) => it.chain)), new Set()];
    this.order.forEach((chain, place) => {
      chain.hue = undefined;
      if (!present.has(chain) || taken.size === HUES) return;
      for (chain.hue = place % HUES; taken.has(chain.hue); ) chain.hue = (chain.hue + 1) % HUES;
      taken.add(chain.hue);
    });
  }

  paint(element, hue) {
    if (hue === undefined) delete element.dataset.hue;
    else element.dataset.hue = hue;
  }

  // The text is cut at every edge, as mentions may nest or cross. A piece belongs to the shortest over it.
  marked(start, end) {
    const { pages } = this.view.data;
    const tops = new Set(pages.length > 1 ? [start, ...pages.filter((it) => start < it && it < end)] : []);
    const edges = [...new Set([start, end, ...tops, ...this.here.flatMap((it) => [it.start, Math.min(it.end, end)])])];
    edges.sort((one, other) => one - other);
    const fragment = new DocumentFragment();
    let [open, next] = [[], 0];
    edges.slice(0, -1).forEach((left, place) => {
      const right = edges[place + 1];
      if (tops.has(left)) {
        const top = fragment.appendChild(make("span", "dv-page"));
        top.dataset.label = this.say("page", { number: placeOf(pages, left) + 1 });
      }
      open = open.filter((it) => it.end > left);
      while (this.here[next]?.start === left) open.push(this.here[next++]);
      const piece = this.view.slice(left, right);
      fragment.append(open.length ? this.mark(piece, open, left, right) : piece);
    });
    return fragment;
  }

  mark(piece, open, left, right) {
    const mention = open.reduce((one, other) => (other.end - other.start <= one.end - one.start ? other : one));
    const mark = Object.assign(make("span", "dv-mention", piece), { mention, tabIndex: -1, role: "button" });
    for (const each of open) each.marks.push(mark);
    this.paint(mark, mention.chain?.hue);
    const opening = open.filter((it) => it.start === left);
    mark.classList.toggle("dv-dropped", opening.some((it) => it.kind === "dropped"));
    mark.classList.toggle("dv-bridge", opening.some((it) => it.bridge));
    const tags = open.filter((it) => it.end === right && it.chain?.hue !== undefined).map((it) => it.chain.number);
    if (tags.length) mark.dataset.tag = tags.reverse().join(",");
    return mark;
  }

  markOf(mention) {
    return mention?.marks.find((it) => it.mention === mention) ?? mention?.marks[0];
  }

  // The text is one stop for Tab, and the arrows move within it.
  rove(mention) {
    const mark = this.markOf(mention);
    if (!mark) return;
    if (this.stop) this.stop.tabIndex = -1;
    (this.stop = mark).tabIndex = 0;
  }

  fill(count = LISTED) {
    const bridges = this.find("select").value === "bridges";
    const name = (it) => (bridges ? `${this.quote(it)} → ${this.quote(it.antecedent)}` : it.name);
    const wanted = bare(this.find("input").value.trim());
    const every = (bridges ? this.mentions.filter((it) => it.bridge) : this.order).filter((it) => !wanted || bare(name(it)).includes(wanted));
    const buttons = every.slice(0, count).map((subject) => {
      const button = Object.assign(make("button", "", make("span", "dv-name", name(subject))), { subject });
      if (bridges) return button;
      const { number, mentions } = subject;
      button.prepend(make("span", "dv-number", String(number)));
      button.append(make("span", "dv-count", figure(mentions.length)), this.strip(mentions));
      button.title = this.say("chain", { number, name: subject.name, total: mentions.length });
      this.paint(button, subject.hue);
      return button;
    });
    if (every.length > count) {
      buttons.push(make("button", "dv-more", this.say("more", { total: every.length - count })));
      buttons.at(-1).onclick = () => {
        this.fill(count * 4);
        this.list.children[count].firstChild.focus();
      };
    }
    buttons.forEach((button, place) => (button.tabIndex = place ? -1 : 0));
    this.list.replaceChildren(...buttons.map((button) => make("li", "", button)));
    if (!buttons.length) this.list.append(make("li", "muted", this.say("nothing")));
  }

  // Where in the whole text a chain is mentioned.
  strip(mentions) {
    const cells = new Set(mentions.map((it) => Math.floor((STRIP_CELLS * it.start) / this.view.letters.length)));
    const ticks = [...cells].map((cell) => {
      const tick = make("i");
      tick.style.left = `${(100 * cell) / STRIP_CELLS}%`;
      return tick;
    });
    return make("span", "dv-strip", ...ticks);
  }

  target(move, mention) {
    if (!mention) return undefined;
    const { chain, place, index, antecedent } = mention;
    const [previous, next] = [chain?.mentions[place - 2], chain?.mentions[place]];
    return { previous, next, antecedent, before: this.mentions[index - 1], after: this.mentions[index + 1] }[move];
  }

  move(move, from, focus) {
    if (move === "clear") return this.choose();
    // A mention that others cover has no mark of its own, so the chosen one counts before the focused.
    const target = this.target(move, this.chosen ?? from);
    if (target) this.go(target, focus);
  }

  go(mention, focus) {
    if (!mention.marks.length) this.show(placeOf(this.starts, mention.start));
    const mark = this.markOf(mention);
    const { top, bottom } = mark.getBoundingClientRect();
    if (top < 90 || bottom > innerHeight * 0.7) mark.scrollIntoView({ block: "center" });
    if (focus) mark.focus({ preventScroll: true });
    this.choose(mention);
  }

  choose(mention) {
    this.chosen = mention;
    this.rove(mention);
    this.point(mention);
    const row = this.list.querySelector("[aria-current]")?.parentNode;
    const outside = row && (row.offsetTop < this.list.scrollTop || row.offsetTop + row.offsetHeight > this.list.scrollTop + this.list.clientHeight);
    if (outside) this.list.scrollTop = row.offsetTop - this.list.clientHeight / 2;
  }

  // Tell of the mention under the pointer, or else of the chosen one.
  point(pointed, mark = this.markOf(pointed)) {
    this.pointed = pointed;
    const mention = pointed ?? this.chosen;
    this.light(mention?.chain?.mentions ?? (mention ? [mention] : []), mention);
    for (const button of this.list.querySelectorAll("button")) {
      if (mention && button.subject && [mention, mention.chain].includes(button.subject)) button.ariaCurrent = "true";
      else button.removeAttribute("aria-current");
    }
    for (const button of this.find(".dv-moves").children) {
      allow(button, button.dataset.move === "clear" ? this.chosen : this.target(button.dataset.move, this.chosen));
    }
    const hint = make("p", "muted", this.say(this.mentions.length ? "hint" : "no-chains"));
    this.find(".dv-told").replaceChildren(...(mention ? [...this.describe(mention), this.standing(mention)].filter(Boolean) : [hint]));
    this.find(".dv-card").classList.toggle("dv-idle", !mention);
    this.tip.hidden = !pointed || !mark;
    if (!this.tip.hidden) this.showTip(pointed, mark);
  }

  light(mentions, mention) {
    for (const mark of this.lit) mark.classList.remove("dv-lit", "dv-pointed", "dv-antecedent");
    this.lit = [];
    const add = (each, name) => each?.marks.forEach((mark) => (mark.classList.add(name), this.lit.push(mark)));
    for (const each of mentions) add(each, "dv-lit");
    add(mention, "dv-pointed");
    add(mention?.antecedent, "dv-antecedent");
    this.text.classList.toggle("dv-dim", this.lit.length > 0);
  }

  quote({ start, end, kind }) {
    const text = this.view.excerpt(start, end, 60);
    return kind === "dropped" ? this.say("subject-of", { text }) : `“${text}”`;
  }

  describe(mention) {
    const { antecedent, confidence, relation, leaning, chain } = mention;
    const lines = [make("p", "", make("b", "", this.quote(mention)), make("span", "muted", ` · ${this.say(mention.kind)}`))];
    if (!antecedent) return [...lines, make("p", "", chain ? this.say("first") : this.say("leaned-on", { text: this.quote(leaning) }))];
    const part = placeOf(this.starts, antecedent.start);
    const share = new Intl.NumberFormat(LOCALE, { style: "percent" }).format(confidence / 100);
    const name = antecedent.chain?.name;
    const unnamed = name && !bare(this.quote(antecedent)).includes(bare(name));
    const notes = [
      part !== placeOf(this.starts, mention.start) && this.say("elsewhere", { number: part + 1 }),
      this.say(confidence < 0 ? "by-rule" : "confidence", { share }),
    ];
    lines.push(make("p", "", `${this.say(relation)} `, make("b", "", this.quote(antecedent)), unnamed && ` (${name})`));
    return [...lines, make("p", "muted", notes.filter(Boolean).join(" · "))];
  }

  standing({ chain, place }) {
    if (!chain) return undefined;
    const words = this.say("place", { name: chain.name, number: place, total: chain.mentions.length });
    const line = make("p", "dv-standing", make("span", "dv-number", String(chain.number)), ` ${words}`);
    this.paint(line, chain.hue);
    return line;
  }

  // Below the mention, as its antecedent is above.
  showTip(mention, mark) {
    const { tip } = this;
    tip.replaceChildren(...this.describe(mention));
    tip.style.left = 0;
    const [box, frame] = [[...mark.getClientRects()].at(-1), this.root.getBoundingClientRect()];
    const fits = box.bottom + tip.offsetHeight + 8 < innerHeight;
    tip.style.left = `${Math.max(0, Math.min(box.left - frame.left, this.text.offsetWidth - tip.offsetWidth))}px`;
    tip.style.top = `${(fits ? box.bottom + 8 : box.top - tip.offsetHeight - 8) - frame.top}px`;
  }
}
