// Source, PTX and machine code side by side. Choosing a line in one marks its code in the others.

const LINE_HEIGHT = 20, PANE_LINES = 24;
const FIRST_FIGURE = run.columns.indexOf("issue_cycles");

function totalOf(instructions) {
  const total = {};
  for (const key of run.columns.slice(FIRST_FIGURE)) {
    total[key] = sum(instructions.map((instruction) => instruction[key]));
  }
  total.cycles = sum(cyclesByState(total));
  return total;
}

function groupBy(items, keyOf) {
  const result = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!result.has(key)) result.set(key, []);
    result.get(key).push(item);
  }
  return result;
}

// A list that builds only the lines in sight, since a kernel may have very many.
class Pane {
  constructor(headings, rows, cellsOf, view) {
    Object.assign(this, { rows, cellsOf, view });
    this.content = html("div", { style: `height:${rows.length * LINE_HEIGHT}px` });
    this.list = html("div", { class: "lines", tabindex: 0, onscroll: () => this.draw() }, this.content);
    this.element = html("div", { class: "pane" }, html("div", { class: "line" }, headings), this.list);
  }

  isChosen(row) {
    return row.code.some((instruction) => this.view.chosen.has(instruction));
  }

  draw() {
    const first = Math.floor(this.list.scrollTop / LINE_HEIGHT);
    fill(this.content, this.rows.slice(first, first + PANE_LINES + 1).map((row, i) => html("div", {
      class: `line ${row.code.length ? "has-code" : "faint"} ${this.isChosen(row) ? "chosen" : ""}`,
      style: `top:${(first + i) * LINE_HEIGHT}px`,
      onclick: () => row.code.length && this.view.choose(row.code, this),
    }, this.cellsOf(row))));
  }

  reveal(instruction) {
    const index = this.rows.findIndex((row) => row.code.includes(instruction));
    if (index >= 0) this.list.scrollTop = (index - Math.floor(PANE_LINES / 2)) * LINE_HEIGHT;
  }
}

class CodeView {
  constructor(kernel) {
    const { listing } = kernel;
    this.kernel = kernel;
    this.chosen = new Set();
    this.files = new Map(listing.sources.map(({ file, name, lines }) =>
      [file, { name, text: new Map(lines) }]));
    this.instructions = listing.instructions.map((row) => {
      const instruction = {};
      run.columns.forEach((key, i) => (instruction[key] = row[i] ?? 0));
      instruction.cycles = sum(cyclesByState(instruction));
      return instruction;
    });
    this.byPc = new Map(this.instructions.map((instruction) => [instruction.pc, instruction]));

    this.panes = [this.sourcePane(), this.ptxPane(), this.machinePane()];
    const lines = Math.min(PANE_LINES, Math.max(...this.panes.map(({ rows }) => rows.length)) + 1);
    for (const { list } of this.panes) list.style.height = `${lines * LINE_HEIGHT}px`;
    this.details = html("div", { class: "details" });
    this.element = card("Source, PTX and machine code",
      this.instructions.length < listing.length &&
        note(`The ${count(this.instructions.length)} costliest of its ${count(listing.length)} instructions.`),
      html("div", { class: "panes" }, this.panes.map(({ element }) => element)), this.details);
  }

  start() {
    const blamed = this.kernel.limits.at(-1);
    this.chooseLine(blamed.file, blamed.line);
    for (const pane of this.panes) pane.draw();
  }

  placeOf({ file, line }) {
    return `${baseName(this.files.get(file).name)}:${line}`;
  }

  sourceOf({ file, line }) {
    return this.files.get(file).text.get(line)?.trim() ?? "";
  }

  // A row for each line, and one for each gap between them.
  static rowsOf(lines, codeOf) {
    return lines.flatMap(([number, text], i) => {
      const row = { number, text, code: codeOf(number) ?? [] };
      return i > 0 && number > lines[i - 1][0] + 12 ? [{ text: "⋯", code: [] }, row] : [row];
    });
  }

  static cell(text, hint = "", isWaste = false) {
    return html("span", { class: `cell ${isWaste ? "waste" : ""}`, title: hint }, text ?? "");
  }

  heat(total, most) {
    const share = ratio(total?.cycles, this.kernel.warp_cycles);
    return [CodeView.cell(share >= 0.0005 ? percent(share) : "", total ? `${count(total.cycles)} warp-cycles` : ""),
      html("span", { class: "heat" }, total && stateBar(total, most))];
  }

  static heatHeading() {
    return [CodeView.cell("time", "Share of the warps' cycles"), html("span", { class: "heat" })];
  }

  sourcePane() {
    const { cell } = CodeView;
    const byLine = groupBy(this.instructions, ({ file, line }) => `${file}:${line}`);
    const rows = this.kernel.listing.sources.flatMap(({ file, name, lines }) => [
      { text: `── ${baseName(name)} ──`, code: [] },
      ...CodeView.rowsOf(lines, (number) => byLine.get(`${file}:${number}`))]);
    for (const row of rows) if (row.code.length) row.total = totalOf(row.code);
    const most = rows.reduce((cycles, { total }) => Math.max(cycles, total?.cycles ?? 0), 0);
    const times = (all, excess, unit) => cell(`${brief(all / (all - excess))}×`,
      `${count(all)} ${unit}, where ${count(all - excess)} would do`, excess > 0.15 * all);
    // A column is left out if the kernel has none of what it counts.
    const columns = [
      ["warp_instructions", "lanes", "Lanes at work in an instruction, of 32", (total) => {
        const lanes = total.working_lanes / total.warp_instructions;
        return cell(brief(lanes), `${brief(lanes)} of 32 lanes`, lanes < 24);
      }],
      ["divergent_branches", "split", "Share of the branches and early exits at which the warp diverged",
        (total) => cell(percent(total.divergent_branches / total.branches),
          `${count(total.divergent_branches)} of ${plural(total.branches, "branch", "branches")}`, true)],
      ["shared_passes", "banks", "Passes over shared memory, as a multiple of the least possible",
        (total) => times(total.shared_passes, total.bank_conflicts, "passes")],
      ["global_sectors", "sect.", "Sectors of global memory, as a multiple of the least possible",
        (total) => times(total.global_sectors, total.excess_sectors, "sectors")],
    ].filter(([key]) => this.kernel[key] > 0);
    const headings = [cell("line"), CodeView.heatHeading(),
      columns.map(([, title, hint]) => cell(title, hint)), " Source"];
    return new Pane(headings, rows, ({ number, text, total }) => [
      cell(number), this.heat(total, most),
      columns.map(([key, , , cellOf]) => (total?.[key] ? cellOf(total) : cell())), " " + text], this);
  }

  ptxPane() {
    const byLine = groupBy(this.instructions, ({ ptx }) => ptx);
    const rows = CodeView.rowsOf(this.kernel.listing.ptx, (number) => byLine.get(number));
    return new Pane([CodeView.cell("line"), " PTX"], rows, ({ number, text }) =>
      [CodeView.cell(number), " " + text.trim().replace(/\s+/g, " ")], this);
  }

  machinePane() {
    const { cell } = CodeView;
    const most = this.instructions.reduce((most, { cycles }) => Math.max(most, cycles), 0);
    const rows = this.instructions.map((instruction) => ({ code: [instruction] }));
    return new Pane([cell("pc"), CodeView.heatHeading(), "Machine code"], rows, ({ code: [one] }) =>
      [cell(hex(one.pc, 4)), this.heat(one, most), one.text], this);
  }

  chooseLine(name, line) {
    this.choose(this.instructions.filter((instruction) =>
      instruction.line === line && this.files.get(instruction.file).name === name));
  }

  // `source` is the pane that was clicked, which stays where it is.
  choose(code, source) {
    if (code.length === 0) return;
    this.chosen = new Set(code);
    const costliest = code.reduce((a, b) => (b.cycles > a.cycles ? b : a));
    for (const pane of this.panes) {
      if (pane !== source) pane.reveal(costliest);
      pane.draw();
    }
    this.describe(code);
  }

  describe(code) {
    const total = totalOf(code);
    const each = (key, per) => brief(ratio(total[key], total[per]));
    const facts = [
      total.warp_instructions === 0 ? "No issue was recorded" :
        `${count(total.warp_instructions)} issues, ${each("working_lanes", "warp_instructions")} lanes at work, ` +
        `${count(total.cycles)} warp-cycles`,
      total.awaited_cycles && `other instructions waited ${count(total.awaited_cycles)} warp-cycles for its results`,
      total.branches && `${count(total.divergent_branches)} of ${count(total.branches)} branches diverged`,
      total.shared_accesses && `${count(total.shared_accesses)} shared accesses of ` +
        `${each("shared_passes", "shared_accesses")} passes, ${each("bank_conflicts", "shared_accesses")} from conflicts`,
      total.global_accesses && `${count(total.global_accesses)} global accesses of ` +
        `${each("global_sectors", "global_accesses")} sectors, ${each("excess_sectors", "global_accesses")} needless`,
      total.local_accesses && `${count(total.local_accesses)} local accesses`,
      total.load_store_cycles && `${count(total.load_store_cycles)} cycles of the load/store unit`];
    const title = this.placeOf(code[0]) + (code.length === 1 ? `, ${code[0].text}` : "");
    fill(this.details,
      html("p", {}, html("b", {}, title), `: ${facts.filter(Boolean).join("; ")}.`),
      html("div", { class: "legend" }, cyclesByState(total).map((cycles, i) => cycles > 0 &&
        html("span", { title: `The warp ${states[i].meaning}` }, swatch(colour(states[i].key)),
          `${words(states[i].key)} ${percent(cycles / total.cycles)}`))));
  }
}
