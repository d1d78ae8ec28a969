// The run's data, and the pieces that every view is built from. Text only ever enters the page as
// a text node, so a name that holds markup stays text.

const run = JSON.parse(document.getElementById("data").textContent);
const hot = run.chip.hot_clocks_per_cycle;

// What a warp does with a cycle: each stall, and then an issue.
const states = [...run.stalls, { key: "issue", meaning: "issues" }];
const ISSUE = states.length - 1;

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}
const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
function fill(element, ...children) {
  element.replaceChildren();
  build(element, {}, children);
}

const sum = (values) => values.reduce((a, b) => a + b, 0);
const ratio = (part, whole) => (whole ? part / whole : 0);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const groups = new Intl.NumberFormat("en-US");
const count = (value) => groups.format(Math.round(value));
const brief = (value) => (value >= 1000 ? count(value) : String(Number(value.toPrecision(3))));
// Digit for digit as percent() in verdict.cpp.
const percent = (share) =>
  (share > 0 && share < 0.0995 ? (Math.round(1000 * share) / 10).toFixed(1) : Math.round(100 * share)) + "%";
const plural = (number, noun, nouns = noun + "s") => `${count(number)} ${number === 1 ? noun : nouns}`;
const hex = (value, digits) => value.toString(16).padStart(digits, "0");
const words = (key) => key.replaceAll("_", " ").replace(/\b(dram|l2)\b/, (w) => w.toUpperCase());
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const colour = (name) => `var(--${name})`;

// 1, 2 or 5 times a power of ten, and at least `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
}

const card = (title, ...children) =>
  html("section", { class: "card" }, html("h3", {}, title), children);
const note = (...children) => html("p", { class: "faint" }, children);
const swatch = (paint) => html("i", { class: "swatch", style: `background:${paint}` });
const figures = (pairs) =>
  html("div", { class: "figures" }, pairs.filter(Boolean).map(([value, label]) =>
    html("div", {}, html("b", {}, value), html("span", {}, label))));

// `parts` are [share of the whole width, colour].
const bar = (parts) =>
  html("div", { class: "bar" }, parts.filter(([share]) => share > 0).map(([share, paint]) =>
    html("i", { style: `width:${100 * share}%;background:${paint}` })));

const bars = (rows) =>
  html("div", { class: "bars" }, rows.map(({ label, share, paint, text, hint }) => [
    html("span", { title: hint ?? "" }, label),
    bar([[share, paint ?? colour("accent")]]),
    html("span", {}, text ?? percent(share))]));

const table = (headings, rows) =>
  html("div", { class: "scroll" }, html("table", {},
    html("tr", {}, headings.map((heading) => html("th", {}, heading))),
    rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell))))));

// What a counter counts. Most say so in their last word.
function unitOf(counter) {
  if (counter === "chip.clock_cycles" || counter.endsWith("_beats")) return "cycles";
  if (counter.endsWith("_cycles")) return hot === 1 ? "cycles" : `scheduler clocks of ${hot} cycles`;
  if (counter.endsWith("instructions")) return "warp instructions";
  return counter.match(/bytes|flits|lane_ops|ulps|texels|threads|warps/)?.[0].replace("_ops", " operations") ??
    counter.match(/(primitives|patches|tiles|quads|pixels|samples)(\.|$)/)?.[1] ??
    { "l2.atomics": "lanes" }[counter] ??
    counter.match(/hits|misses|accesses|requests|passes|evictions|write_backs|writes|stalls|fills|walks|activates|copies|faults|batches|moves|atomics|results/)?.[0].replace("_", "-") ??
    "events";
}

const countsTable = (counts) => table(["Counter", "Count", "Unit"],
  Object.entries(counts).map(([name, value]) => [name, count(value), unitOf(name)]));

// Warp-cycles in each of `states`, of a kernel or of an instruction.
const cyclesByState = (of) =>
  [...run.stalls.map(({ key }) => (of.stalls ?? of)[key]), of.issue_cycles];
const stateBar = (of, whole) =>
  bar(cyclesByState(of).map((cycles, i) => [ratio(cycles, whole), colour(states[i].key)]));
const stateLegend = (shown = states) =>
  html("div", { class: "legend" }, shown.map(({ key, meaning }) =>
    html("span", { title: `The warp ${meaning}` }, swatch(colour(key)), words(key))));

const tip = document.getElementById("tip");
function showTip(event, ...children) {
  fill(tip, children);
  tip.hidden = false;
  const { width, height } = tip.getBoundingClientRect();
  const below = event.clientY + 16;
  tip.style.left = clamp(event.clientX + 14, 0, innerWidth - width - 20) + "px";
  tip.style.top = (below + height < innerHeight ? below : event.clientY - height - 10) + "px";
}
function hideTip() {
  tip.hidden = true;
}
