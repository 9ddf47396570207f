// Draws each anaphoric link as an arrow over the text. The table below the text is their source.

const SVG = "http://www.w3.org/2000/svg";
const BEND = 20;
let links = [];

function draw() {
  const frame = document.getElementById("linked");
  if (!frame) return;
  const marks = [...frame.querySelectorAll("mark")];
  const within = (start, end) => marks.filter(({ dataset }) => start <= +dataset.at && +dataset.at < end);
  const origin = frame.getBoundingClientRect();
  const edges = (mark) => {
    const box = mark.getClientRects()[0];
    return [box.left + box.width / 2 - origin.left, box.top - origin.top, box.bottom - origin.top];
  };
  links = [...document.querySelectorAll("[data-link]")].map((row) => {
    const [a, b, c, d] = row.dataset.link.split(" ").map(Number);
    const [anaphor, antecedent] = [within(a, b), within(c, d)];
    const arrow = document.createElementNS(SVG, "path");
    if (anaphor.length && antecedent.length) {
      const [[x1, y1], [x2, top, bottom]] = [edges(anaphor[0]), edges(antecedent[0])];
      // An antecedent on an earlier line is reached from below.
      const [y2, bend] = bottom < y1 ? [bottom, BEND] : [top, -BEND];
      arrow.setAttribute("d", `M${x1} ${y1}C${x1} ${y1 - BEND} ${x2} ${y2 + bend} ${x2} ${y2}`);
      arrow.classList.add(row.classList[0]);
    }
    return [row, arrow, ...anaphor, ...antecedent];
  });
  frame.querySelector("g").replaceChildren(...links.map(([, arrow]) => arrow));
}

function light({ target }) {
  const touched = target.closest("mark, [data-link]");
  const lit = new Set(links.filter((parts) => parts.includes(touched)).flat());
  for (const part of links.flat()) part.classList.toggle("lit", lit.has(part));
}

document.addEventListener("htmx:afterSettle", draw);
document.addEventListener("pointerover", light);
document.addEventListener("focusin", light);
addEventListener("resize", draw);
draw();
