// The tree as an outline that folds. A row is a sentence, with the composite segment that attached it.

const ROWS = 100;
const LEVELS = 8;
const SENTENCE_LETTERS = 600;

class Tree extends Pane {
  constructor(root, view) {
    super(root, view);
    this.rows = view.data.tree;
    this.list = this.find(".dv-rows");
    const open = [];
    this.rows.forEach((row, index) => {
      while (open.at(-1)?.level >= row.level) open.pop();
      Object.assign(row, { index, parent: open.at(-1), inside: 0 });
      open.push(row);
    });
    for (const row of [...this.rows].reverse()) if (row.parent) row.parent.inside += row.inside + 1;
    this.refold();

    this.find(".dv-tools").onclick = ({ target }) => {
      if (!target.dataset.fold) return;
      let first = this.visible[this.part * ROWS];
      for (const row of this.rows) row.folded = target.dataset.fold === "all";
      while (first?.parent?.folded) first = first.parent;
      this.refold();
      this.show(this.partOf(first));
    };
    this.find("[type=checkbox]").onchange = ({ target }) => this.list.classList.toggle("dv-full", target.checked);
    const number = Object.assign(this.find("[type=number]"), { max: this.rows.length });
    number.onchange = () => number.value && this.go(this.rows[Math.min(Math.max(Math.round(number.value), 1), this.rows.length) - 1]);
  }

  refold() {
    this.visible = [];
    for (let row = this.rows[0]; row; row = this.rows[row.index + 1 + (row.folded ? row.inside : 0)]) this.visible.push(row);
  }

  partOf(row) {
    return row ? Math.floor(placeOf(this.visible, row.index, (it) => it.index) / ROWS) : 0;
  }

  showCharacter(at) {
    const row = this.rows[placeOf(this.rows, at, (it) => it.start)];
    this.show(this.partOf(row));
  }

  show(part) {
    const rows = this.visible.slice(part * ROWS, (part + 1) * ROWS);
    const last = rows.at(-1);
    const range = { first: rows[0]?.index + 1, last: last?.index + 1 + (last?.folded ? last.inside : 0), total: this.rows.length };
    const outermost = Math.min(...rows.map((it) => it.level));
    this.list.replaceChildren(...rows.map((row) => (row.element = this.draw(row, row.level - outermost))));
    this.turned(part, Math.ceil(this.visible.length / ROWS), this.say("rows", range), part ? rows[0].start : 0);
  }

  go(row) {
    if (!row) return;
    for (let outer = row.parent; outer; outer = outer.parent) outer.folded = false;
    this.refold();
    this.show(this.partOf(row));
    Object.assign(row.element, { tabIndex: -1, ariaCurrent: "true" }).focus({ preventScroll: true });
    row.element.scrollIntoView({ block: "center" });
  }

  draw(row, level) {
    const { joint, lists } = row;
    const how = make("p", "dv-how", make("b", "", figure(row.index + 1)));
    if (joint) {
      const passage = { first: joint.after + 1, last: row.index };
      const after = make("button", "dv-after", this.say(passage.first === passage.last ? "after-one" : "after-many", passage));
      after.onclick = () => this.go(this.rows[joint.after]);
      how.append(Object.assign(make("span", `dv-type dv-${joint.type}`, this.say(joint.type)), { title: this.say(`key-${joint.type}`) }), after);
    } else how.append(make("span", "", this.say("opening")));
    if (lists[0].length) how.append(make("span", "", `${this.say("topic")} `, make("b", "", lists[0][0])));
    const sentence = make("p", "dv-sentence", this.view.excerpt(row.start, row.end, SENTENCE_LETTERS));
    const folded = row.folded && row.inside && make("p", "dv-how", this.say("folded", { total: row.inside }));
    const body = make("div", "", how, sentence, this.segment(row, "basic"), joint && this.segment(joint, "composite"), folded);
    const item = make("li", "", row.inside ? this.toggle(row) : make("span"), body);
    item.style.setProperty("--level", Math.min(level, LEVELS));
    return item;
  }

  toggle(row) {
    const button = make("button", "dv-fold", row.folded ? "+" : "−");
    button.ariaExpanded = !row.folded;
    button.ariaLabel = button.title = this.say("fold", { number: row.index + 1, total: row.inside });
    button.onclick = () => {
      row.folded = !row.folded;
      this.refold();
      this.show(this.part);
      row.element.firstChild.focus({ preventScroll: true });
    };
    return button;
  }

  // A segment as the theory writes it. Each label says what it means when it is pointed at.
  segment({ id, lists }, kind) {
    const label = (text, key) => Object.assign(make("abbr", "", text), { title: this.say(`key-${key}`) });
    const cells = lists.flatMap(([focus, ...rest], place) => {
      const [end, key] = place ? ["imp", "implicit"] : ["exp", "explicit"];
      const head = make("span", "", label(`${this.say("focus")}-${end}`, key), ` ${focus ?? this.say("null")}`);
      return [head, rest.length && make("span", "", label(`${this.say("list")}-${end}`, "lists"), ` ${rest.join(", ")}`)];
    });
    return make("p", "dv-segment", make("b", "", label(id, kind)), ...cells);
  }
}
