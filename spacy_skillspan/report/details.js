// What a row shows when it is opened. Users' text enters the page only as text nodes.
const { settings, scoped, items } = JSON.parse(document.getElementById("data").textContent);
const SVG = "http://www.w3.org/2000/svg";
const KINDS = { tool: "Tool", credential: "Credential", language: "Language", skill: "Skill", knowledge: "Knowledge" };

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}
const make = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);
const count = (number) => (number ?? 0).toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.001 ? 2 : 1)}%`;

// Wilson's 95% interval, as in statistics.py.
function interval(hits, total) {
  const z = 1.959964;
  const spread = z * Math.sqrt((hits * (total - hits)) / total + (z * z) / 4);
  return [-spread, spread].map((end) => Math.max(0, (hits + (z * z) / 2 + end) / (total + z * z)));
}

function range(hits, total) {
  const [low, high] = interval(hits, total).map(percent);
  return `${low.slice(0, -1)}–${high}`;
}

const opener = (place) => make("button", { class: "item", "aria-expanded": false, "data-item": place }, items[place].name);
const tag = (text) => [" ", make("span", { class: "tag" }, text)];
const block = (heading, ...content) => make("div", {}, make("h4", {}, heading), ...content);

// Each row is its first cell's content, then one text for each of the other headings.
function table([first, ...headings], rows, style = "") {
  const cell = (text, column) => make("td", { class: "number", "data-label": headings[column] }, text);
  return make("table", { class: style },
    make("thead", {}, make("tr", {}, make("th", {}, first), headings.map((text) => make("th", { class: "number" }, text)))),
    make("tbody", {}, rows.map(([name, ...cells]) => make("tr", {}, make("td", {}, name), cells.map(cell)))));
}

function facts(item) {
  const { postings, required, preferred } = item;
  const sentences = [
    `In ${count(postings)} of ${counted(settings.total, "posting")}, or ${percent(postings / settings.total)} (95% interval ${range(postings, settings.total)}).`,
    (required || preferred) && `Required in ${count(required)} and preferred in ${count(preferred)}.`,
    item.with_years && `The median experience asked for is ${counted(item.years ?? 0, "year")}, from ${counted(item.with_years, "posting")}.`,
    item.employers && `Asked for by ${counted(item.employers, "employer")}, of which ${item.top_employer} supplies ${Math.round(100 * item.top_employer_share)}% of the postings.`,
    item.category && `Category: ${item.category}.`,
  ];
  return make("p", {}, make("strong", {}, item.name), tag(KINDS[item.family]), " ", sentences.filter(Boolean).join(" "));
}

function example([sentence, id, wording, isSkill]) {
  const at = sentence.indexOf(wording);
  const mark = make("mark", { class: isSkill ? "SKILL" : "KNOWLEDGE" }, wording);
  const parts = at < 0 ? [sentence] : [sentence.slice(0, at), mark, sentence.slice(at + wording.length)];
  return make("li", {}, parts, id && make("span", { class: "note" }, ` (posting ${id})`));
}

function evidence(found, where) {
  const wordings = found.wordings.map(([text, postings]) => `“${text}” (${count(postings)})`);
  return [
    block(`Commonest wordings${where}, in postings`, make("p", {}, wordings.join(", "))),
    block([`Examples${where}`, ...(found.is_boilerplate ? tag("likely boilerplate") : [])], make("ul", {}, found.examples.map(example))),
  ];
}

// The same drawing as `trends` in charts.py.
function trendChart(name, periods) {
  const runs = [[]];
  periods.forEach(({ hits, size }, place) => {
    if (size < settings.fewest_drawn) runs.push([]);
    else runs.at(-1).push([place + 0.5, hits / size, ...interval(hits, size)]);
  });
  const highest = Math.max(...runs.flat().map((point) => point[3]));
  const step = 10 ** Math.floor(Math.log10(highest));
  const ceiling = Math.ceil(highest / step - 1e-9) * step;
  const path = (d, attributes) => shape("path", { d, "vector-effect": "non-scaling-stroke", "stroke-linecap": "round", ...attributes });
  const marks = runs.filter((run) => run.length).flatMap((run) => {
    const [line, lower, upper] = [1, 2, 3].map((value) => run.map((point) => `${point[0]},${1 - point[value] / ceiling}`));
    return [
      path(`M${[...upper, ...lower.reverse()].join(" ")}z`, { opacity: 0.2, "stroke-width": 3 }),
      path(`M${line.join(" ")}`, { fill: "none", "stroke-width": 2 }),
      path(line.map((point) => `M${point}h.001`).join(""), { "stroke-width": 6 }),
    ];
  });
  const frame = { viewBox: `0 0 ${periods.length} 1`, preserveAspectRatio: "none", overflow: "visible" };
  return shape("svg", { width: "100%", height: 150, "font-size": 12, fill: "currentColor", role: "img", "aria-label": `Share over time: ${name}` },
    shape("text", { y: 13 }, `${+(100 * ceiling).toPrecision(3)}%`),
    [18, 128].map((y) => shape("line", { x2: "100%", y1: y, y2: y, stroke: "currentColor", opacity: 0.3 })),
    shape("svg", { ...frame, y: 18, height: 110, style: "fill:var(--accent);stroke:var(--accent)" }, marks),
    shape("text", { y: 144 }, periods[0].name),
    shape("text", { x: "100%", y: 144, "text-anchor": "end" }, periods.at(-1).name));
}

const partsOf = (item, column) => settings.sizes[column].map(([name, size], place) => ({ name, size, hits: item[column][place] }));

function shareTable(heading, parts) {
  const row = ({ name, hits, size }) =>
    size ? [name, percent(hits / size), range(hits, size), `${count(hits)} of ${count(size)}`] : [name, "–", "–", "0"];
  return table([heading, "Share", "95% interval", "Postings"], parts.map(row), "stacked");
}

const folded = (summary, content) => make("details", {}, make("summary", { class: "note" }, summary), content);

function trend(item) {
  if (!(settings.sizes.period?.length > 1)) return null;
  const periods = partsOf(item, "period");
  return block("Over time", trendChart(item.name, periods), folded("The figures", shareTable("Period", periods)));
}

// The groups in which the share is most surely high come first, so a group of two does not lead.
function groups(item, [column, name]) {
  const sureShare = ({ hits, size }) => interval(hits, size)[0];
  const parts = partsOf(item, column).sort((a, b) => sureShare(b) - sureShare(a));
  const rest = parts.splice(6);
  return block(`By ${name}`, shareTable("Group", parts), rest.length && folded(`${count(rest.length)} more`, shareTable("Group", rest)));
}

function companions(item) {
  const rows = (item.companions ?? []).filter(([place]) => items[place]).map(([place, together]) =>
    [opener(place), percent(together / item.postings), percent(items[place].postings / settings.total)]);
  const none = make("p", { class: "note" }, "Nothing comes with it more often than by chance.");
  return block("Often asked for with it", rows.length ? table(["Item", "With it", "Overall"], rows, "stacked") : none);
}

function details({ item: place, scope, part }) {
  const item = items[place];
  if (scope !== undefined) {
    const whole = make("button", { class: "screen-only" }, "See it in all postings");
    const panel = make("div", { class: "details" }, evidence(scoped[scope], ` in ${part}`), make("p", {}, whole));
    whole.addEventListener("click", () => panel.replaceWith(details({ item: place })));
    return panel;
  }
  const blocks = [trend(item), ...Object.entries(settings.groupings).map((grouping) => groups(item, grouping)), companions(item)];
  return make("div", { class: "details" }, facts(item), evidence(item, ""), make("div", { class: "columns" }, blocks));
}

function toggle(button) {
  const wasOpen = button.ariaExpanded === "true";
  // A companion replaces the item that it was chosen from, so that panels never nest.
  const panel = button.closest(".details");
  if (panel) {
    const next = Object.assign(details(button.dataset), { tabIndex: -1 });
    panel.replaceWith(next);
    return next.focus();
  }
  const row = button.closest("tr");
  if (row.nextElementSibling?.className === "opened") row.nextElementSibling.remove();
  for (const other of row.querySelectorAll("button.item")) other.ariaExpanded = other === button && !wasOpen;
  if (!wasOpen) row.after(make("tr", { class: "opened" }, make("td", { colspan: row.cells.length }, details(button.dataset))));
}

document.addEventListener("click", ({ target }) => target.matches("button.item") && toggle(target));
