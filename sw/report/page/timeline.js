// One SM's warps, cycle by cycle: a row for each slot. Times here are scheduler clocks.

const GUTTER = 56, AXIS = 20, MAP_HEIGHT = 34, MOST_PIXELS_A_CYCLE = 160;

// A row has its spans in order of time, as parallel arrays.
function timelineRows(warps) {
  const rows = new Map();
  for (const [slot, launch, block, index, start, spans] of warps) {
    if (!rows.has(slot)) {
      rows.set(slot, { slot, from: [], to: [], state: [], pc: [], detail: [], latency: [], warp: [] });
    }
    const row = rows.get(slot), warp = { launch, block, index, start };
    let cycle = start;
    for (let i = 0; i < spans.length; i += 4) {
      const isIssue = spans[i] >= ISSUE;
      if (spans[i] > ISSUE) {  // the two of a pair share a cycle
        if (cycle > start) row.to[row.to.length - 1] -= 0.5;
        else cycle += 1;
      }
      row.from.push(spans[i] > ISSUE ? cycle - 0.5 : cycle);
      if (spans[i] <= ISSUE) cycle += isIssue ? 1 : spans[i + 1];
      row.to.push(cycle);
      row.state.push(Math.min(spans[i], ISSUE));
      row.latency.push(isIssue ? spans[i + 1] : 0);
      row.pc.push(spans[i + 2]);
      row.detail.push(isIssue ? ~spans[i + 3] : spans[i + 3]);  // active lanes, or 1 + the cause's pc
      row.warp.push(warp);
    }
    warp.end = cycle;
  }
  return [...rows.values()].sort((a, b) => a.slot - b.slot);
}

// The first span that ends after `cycle`.
function spanAfter(row, cycle) {
  let low = 0, high = row.to.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (row.to[middle] > cycle) high = middle;
    else low = middle + 1;
  }
  return low;
}

function lanesIn(mask) {
  let lanes = 0;
  for (; mask; mask &= mask - 1) ++lanes;
  return lanes;
}

class TimelineView {
  constructor(kernel, code) {
    const { sm, is_cut, warps } = kernel.timeline;
    this.code = code;
    this.rows = timelineRows(warps);
    if (this.rows.length === 0) {
      this.element = card("Pipeline timeline", note("It had no warp on the SM, and in the cycles, that were traced."));
      return;
    }
    this.begin = Math.min(...this.rows.map(({ from }) => from[0]));
    this.end = Math.max(...this.rows.map(({ to }) => to.at(-1)));
    this.rowHeight = clamp(Math.floor(640 / this.rows.length), 13, 28);
    this.map = html("canvas", { class: "map" });
    this.canvas = html("canvas", { class: "warps", tabindex: 0, "aria-label": "Timeline of warps" });
    this.range = html("span", { class: "faint" });
    const button = (label, onclick) => html("button", { onclick }, label);
    this.element = card(`Pipeline timeline of SM ${sm}`,
      html("div", { class: "tools" },
        button("Zoom in", () => this.zoom(1 / 3)), button("Zoom out", () => this.zoom(3)),
        button("All", () => this.show(this.begin, this.end)),
        button("Go to the chosen code", () => this.findChosen()), this.range),
      this.map, this.canvas, stateLegend(),
      note("Drag to move; Ctrl and the wheel, a double click or + and − to zoom; drag on the strip to pick a range. ",
        "An issue is as tall as its share of active lanes, and shows its mask when there is room. ",
        "Cycles here are on the chip's clock, as in messages, waves and the debugger. It also runs between kernels. ",
        is_cut && `The page has room only up to cycle ${count(this.end * hot)}: see --trace-from and --trace.`));
    this.listen();
  }

  start() {
    if (!this.canvas) return;
    const { launch } = this.rows.find(({ from }) => from[0] === this.begin).warp[0];
    const ends = this.rows.map(({ warp }) => warp.findLast((each) => each.launch === launch)?.end ?? 0);
    this.show(this.begin, Math.max(...ends));
    new ResizeObserver(() => this.canvas.isConnected && this.width !== this.canvas.clientWidth - GUTTER &&
      this.show(this.from, this.to)).observe(this.canvas);
  }

  x(cycle) {
    return GUTTER + (cycle - this.from) * this.scale;
  }

  cycleAt(event) {
    return this.from + (event.offsetX - GUTTER) / this.scale;
  }

  show(from, to) {
    this.width = Math.max(100, this.canvas.clientWidth - GUTTER);
    const length = Math.min(Math.max(to - from, this.width / MOST_PIXELS_A_CYCLE), this.end - this.begin);
    this.from = clamp((from + to - length) / 2, this.begin, this.end - length);
    this.to = this.from + length;
    this.scale = this.width / length;
    this.range.textContent = `cycles ${count(this.from * hot)} to ${count(this.to * hot)} of the chip's clock`;
    this.readColours();
    this.drawMap();
    this.draw();
  }

  zoom(factor, centre = (this.from + this.to) / 2) {
    this.show(centre - (centre - this.from) * factor, centre + (this.to - centre) * factor);
  }

  move(cycles) {
    this.show(this.from + cycles, this.to + cycles);
  }

  // The next issue of it after the last one found, going round at the end.
  findChosen() {
    const pcs = new Set([...this.code.chosen].map(({ pc }) => pc));
    const firstAfter = (cycle) => Math.min(...this.rows.map((row) =>
      row.from.find((from, i) => from > cycle && row.state[i] === ISSUE && pcs.has(row.pc[i])) ?? Infinity));
    const next = firstAfter(this.found ?? -1);
    const cycle = next < Infinity ? next : firstAfter(-1), half = this.width / 44 / 2;
    if (cycle === Infinity) return;
    this.found = cycle + half;
    this.show(cycle - half, cycle + half);
  }

  listen() {
    const { canvas, map } = this;
    const drag = (element, onMove, onClick) => element.addEventListener("pointerdown", (down) => {
      const view = { from: this.from, to: this.to, x: down.offsetX };
      let hasMoved = false;
      element.setPointerCapture(down.pointerId);
      element.onpointermove = (event) => {
        hasMoved ||= Math.abs(event.offsetX - view.x) > 3;
        if (hasMoved) onMove(event, view);
      };
      element.onlostpointercapture = () => (element.onpointermove = null);
      element.onclick = (event) => hasMoved || onClick(event);
    });
    const onMap = (x) => this.begin + ((x - GUTTER) / this.width) * (this.end - this.begin);
    drag(map,
      (event, { x }) => this.show(onMap(Math.min(x, event.offsetX)), onMap(Math.max(x, event.offsetX))),
      (event) => this.move(onMap(event.offsetX) - (this.from + this.to) / 2));
    drag(canvas,
      (event, { from, x }) => this.move(from + (x - event.offsetX) / this.scale - this.from),
      (event) => this.chooseAt(event));
    canvas.addEventListener("dblclick", (event) => this.zoom(event.shiftKey ? 4 : 1 / 4, this.cycleAt(event)));
    canvas.addEventListener("wheel", (event) => {
      const zooms = event.ctrlKey || event.metaKey;
      if (!zooms && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
      event.preventDefault();
      if (zooms) this.zoom(1.01 ** clamp(event.deltaY, -40, 40), this.cycleAt(event));
      else this.move(event.deltaX / this.scale);
    }, { passive: false });
    canvas.addEventListener("keydown", (event) => {
      const factor = { "+": 1 / 2, "=": 1 / 2, "-": 2 }[event.key];
      const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (factor) this.zoom(factor);
      if (direction) this.move((direction * (this.to - this.from)) / 5);
    });
    canvas.addEventListener("mousemove", (event) => this.explain(event));
    canvas.addEventListener("mouseleave", hideTip);
  }

  spanAt(event) {
    const row = this.rows[Math.floor((event.offsetY - AXIS) / this.rowHeight)];
    const cycle = this.cycleAt(event), i = row && spanAfter(row, cycle);
    return row && event.offsetX >= GUTTER && row.from[i] <= cycle ? { row, i } : {};
  }

  chooseAt(event) {
    const { row, i } = this.spanAt(event);
    const instruction = row && this.code.byPc.get(row.pc[i]);
    if (!instruction) return;
    this.code.choose([instruction]);
    this.draw();
  }

  explain(event) {
    const { row, i } = this.spanAt(event);
    if (!row) return hideTip();
    const text = (pc) => html("div", { class: "mono" }, `${hex(pc, 4)}  ${this.code.byPc.get(pc)?.text ?? ""}`);
    const { launch, block, index } = row.warp[i], instruction = this.code.byPc.get(row.pc[i]);
    const detail = row.detail[i], cycle = count(Math.floor(row.from[i]) * hot);
    showTip(event,
      html("div", { class: "faint" },
        `Warp ${index} of block ${block}, launch ${launch}, on scheduler ${row.slot % run.chip.schedulers}`),
      row.state[i] === ISSUE
        ? [html("b", {}, `Issues at cycle ${cycle} in ${plural(lanesIn(detail), "lane")}`),
          row.latency[i] > 0 && `; its result takes ${count(row.latency[i] * hot)} cycles`,
          html("div", { class: "mask" }, Array.from({ length: 32 }, (_, lane) =>
            html("i", { class: (detail >> lane) & 1 ? "on" : "" }))), text(row.pc[i])]
        : [html("b", {}, `For ${plural((row.to[i] - row.from[i]) * hot, "cycle")} from cycle ${cycle} it ${states[row.state[i]].meaning}`),
          text(row.pc[i]), detail > 0 && ["needs the result of", text(detail - 1)]],
      instruction && html("div", { class: "faint" },
        `${this.code.placeOf(instruction)}: ${this.code.sourceOf(instruction)}`));
  }

  readColours() {
    const style = getComputedStyle(this.canvas);
    this.paint = (name) => style.getPropertyValue(`--${name}`).trim();
    this.colours = states.map(({ key }) => this.paint(key));
  }

  prepare(canvas, height) {
    canvas.style.height = `${height}px`;
    canvas.width = (this.width + GUTTER) * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const context = canvas.getContext("2d");
    context.scale(devicePixelRatio, devicePixelRatio);
    context.imageSmoothingEnabled = false;
    context.font = "10px ui-monospace, monospace";
    context.textBaseline = "middle";
    return context;
  }

  // An image of `bands`, each a list of rows. A column of a band stacks the states within it.
  blend(bands, from, to, height, gap) {
    const { width } = this, scale = width / (to - from);
    const image = new ImageData(width, bands.length * height);
    const pixels = new Uint32Array(image.data.buffer);
    const bytes = this.colours.map((rgb) => [1, 3, 5].map((at) => parseInt(rgb.substr(at, 2), 16)));
    const paints = new Uint32Array(new Uint8Array(bytes.flatMap((rgb) => [...rgb, 255])).buffer);
    bands.forEach((rows, band) => {
      const shares = new Float32Array(width * states.length);
      for (const row of rows) {
        for (let i = spanAfter(row, from); row.from[i] < to; ++i) {
          const left = Math.max(0, (row.from[i] - from) * scale);
          const right = Math.min(width, (row.to[i] - from) * scale);
          for (let x = Math.floor(left); x < right; ++x) {
            shares[x * states.length + row.state[i]] += Math.min(right, x + 1) - Math.max(left, x);
          }
        }
      }
      const room = height - gap;
      for (let x = 0; x < width; ++x) {
        let y = 0, top = 0;
        for (let state = ISSUE; state >= 0; --state) {
          const size = (shares[x * states.length + state] / rows.length) * room;
          top += state === ISSUE && size > 0 ? Math.max(size, 1) : size;  // an issue always shows
          for (; y < Math.min(room, Math.round(top)); ++y) {
            pixels[(band * height + room - 1 - y) * width + x] = paints[state];
          }
        }
      }
    });
    const canvas = html("canvas", { width, height: image.height });
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }

  drawMap() {
    const context = this.prepare(this.map, MAP_HEIGHT);
    if (this.mapImage?.width !== this.width) {
      this.mapImage = this.blend([this.rows], this.begin, this.end, MAP_HEIGHT, 0);
    }
    context.drawImage(this.mapImage, GUTTER, 0);
    const scale = this.width / (this.end - this.begin);
    context.fillStyle = context.strokeStyle = this.paint("text");
    context.lineWidth = 2;
    context.strokeRect(GUTTER + (this.from - this.begin) * scale + 1, 1,
      Math.max(1, (this.to - this.from) * scale - 2), MAP_HEIGHT - 2);
    context.fillStyle = this.paint("faint");
    context.fillText("all", 0, MAP_HEIGHT / 2);
  }

  draw() {
    const height = AXIS + this.rows.length * this.rowHeight;
    const context = this.prepare(this.canvas, height);
    context.fillStyle = this.paint("faint");
    this.rows.forEach(({ slot }, i) => context.fillText(`warp ${slot}`, 0, AXIS + (i + 0.5) * this.rowHeight));
    context.beginPath();
    context.rect(GUTTER, 0, this.width, height);
    context.clip();
    const step = Math.max(hot, roundStep((100 * hot) / this.scale));
    for (let cycle = Math.ceil((this.from * hot) / step) * step; cycle < this.to * hot; cycle += step) {
      context.fillRect(this.x(cycle / hot), 4, 1, AXIS - 6);
      context.fillText(count(cycle), this.x(cycle / hot) + 4, AXIS / 2);
    }
    if (this.scale < 1.5) {
      context.drawImage(this.blend(this.rows.map((row) => [row]), this.from, this.to, this.rowHeight, 2), GUTTER, AXIS);
    } else {
      const chosen = new Set([...this.code.chosen].map(({ pc }) => pc));
      this.rows.forEach((row, i) => this.drawRow(context, row, AXIS + i * this.rowHeight, chosen));
    }
  }

  drawRow(context, row, top, chosen) {
    const height = this.rowHeight - 2;
    for (let i = spanAfter(row, this.from); row.from[i] < this.to; ++i) {
      const isIssue = row.state[i] === ISSUE;
      const left = isIssue ? this.x(row.from[i]) : Math.max(GUTTER, this.x(row.from[i]));
      const width = Math.min(this.x(row.to[i]), 2 * (GUTTER + this.width)) - left - (this.scale > 6 ? 1 : 0);
      context.fillStyle = this.colours[row.state[i]];
      if (isIssue) {
        this.drawIssue(context, row, i, { left, top, width, height }, chosen.has(row.pc[i]));
        continue;
      }
      context.fillRect(left, top, width, height);
      const label = words(states[row.state[i]].key);
      context.fillStyle = "#1c2330";
      if (width > 6 * label.length + 8) context.fillText(label, left + 4, top + height / 2 + 1);
    }
  }

  drawIssue(context, row, i, { left, top, width, height }, isChosen) {
    const mask = row.detail[i];
    context.globalAlpha = 0.3;
    context.fillRect(left, top, width, height);
    context.globalAlpha = 1;
    if (width < 20) {
      const filled = Math.max(1, (height * lanesIn(mask)) / 32);
      context.fillRect(left, top + height - filled, width, filled);
    } else {
      // The mask is a band, with lane 0 on the left, under the opcode.
      const band = height > 18 ? 8 : 3;
      context.fillRect(left, top, width, height - band);
      for (let lane = 0; lane < 32; ++lane) {
        if ((mask >> lane) & 1) context.fillRect(left + (lane * width) / 32, top + height - band, width / 32 + 0.3, band);
      }
      const text = this.code.byPc.get(row.pc[i])?.text.replace(/^@\S+ /, "") ?? "";
      context.fillStyle = "#ffffff";
      context.fillText(width > 100 ? text.slice(0, (width - 4) / 6.1) : text.split(/[. ]/)[0],
        left + 2, top + (height - band) / 2 + 1, width - 4);
    }
    if (isChosen && width > 5) {
      context.strokeStyle = this.paint("text");
      context.strokeRect(left - 0.5, top - 0.5, width + 1, height + 1);
    }
  }
}
