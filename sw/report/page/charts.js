// The roofline, and the whole chip over time.

const label = (x, y, text, anchor = "start") => svg("text", { x, y, "text-anchor": anchor }, text);
const rule = (x1, y1, x2, y2) => svg("line", { class: "grid", x1, y1, x2, y2 });

function rooflineCard(kernel) {
  const { arithmetic, peak_operations_per_cycle, peak_bytes_per_cycle } = kernel.roofline;
  if (kernel.roofline.operations === 0) return card("Roofline", note("It does no arithmetic."));
  if (!("DRAM" in kernel.utilisation)) return card("Roofline", note("A plug-in's DRAM does not count its traffic."));
  const giga = run.chip.hot_mhz / 1000, unit = arithmetic === "int32" ? "op" : "FLOP";
  const peak = peak_operations_per_cycle * giga, bandwidth = peak_bytes_per_cycle * giga;
  const ridge = peak / bandwidth;
  const pointOf = (of) => ({
    kernel: of,
    intensity: of.roofline.operations / of.roofline.dram_bytes,
    rate: (of.roofline.operations / of.running_cycles) * giga,
  });
  const own = pointOf(kernel);
  const points = [...run.kernels.filter((other) => other !== kernel &&
    other.roofline.arithmetic === arithmetic && other.roofline.operations > 0).map(pointOf), own];

  // Both axes are powers of ten. A kernel with no DRAM traffic is a ring at the right edge.
  const finite = points.map(({ intensity }) => intensity).filter(Number.isFinite);
  const left = Math.floor(Math.log10(Math.min(ridge / 20, ...finite)));
  const right = Math.ceil(Math.log10(Math.max(ridge * 5, ...finite)));
  const bottom = Math.floor(Math.log10(Math.min(bandwidth * 10 ** left, ...points.map(({ rate }) => rate))));
  const top = Math.ceil(Math.log10(peak * 1.5));
  const x = (value) => (value === Infinity ? 600 : 60 + (540 * (Math.log10(value) - left)) / (right - left));
  const y = (value) => 220 - (205 * (Math.log10(value) - bottom)) / (top - bottom);
  const decades = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => 10 ** (from + i));
  const describe = ({ rate, intensity }) => `${brief(rate)} G${unit}/s ` +
    (Number.isFinite(intensity) ? `at ${brief(intensity)} ${unit}s a byte` : "with no DRAM traffic");

  const roof = Math.min(peak, own.intensity * bandwidth);
  return card("Roofline",
    svg("svg", { viewBox: "0 -8 625 264", style: "max-width:760px" },
      decades(left, right).map((at) => [rule(x(at), 15, x(at), 220), label(x(at), 234, brief(at), "middle")]),
      decades(bottom, top).map((at) => [rule(60, y(at), 600, y(at)), label(55, y(at) + 4, brief(at), "end")]),
      svg("polyline", { class: "roof", points: `60,${y(bandwidth * 10 ** left)} ${x(ridge)},${y(peak)} 600,${y(peak)}` }),
      label(596, y(peak) - 5, `${arithmetic}: ${count(peak)} G${unit}/s`, "end"),
      label(x(ridge) - 12, y(peak) - 2, `DRAM: ${count(bandwidth)} GB/s`, "end"),
      label(330, 251, `${unit}s a byte of DRAM traffic`, "middle"), label(60, 6, `G${unit}/s`),
      points.map((point) => svg("circle", {
        cx: x(point.intensity), cy: y(point.rate), r: point === own ? 6 : 4,
        fill: colour(point === own ? "memory_pipe" : "not_selected"), "stroke-width": 2,
        stroke: colour(point === own ? "memory_pipe" : "not_selected"),
        "fill-opacity": Number.isFinite(point.intensity) ? 1 : 0,
      }, svg("title", {}, `${point.kernel.name}: ${describe(point)}`)))),
    note(describe(own),
      `: ${percent(own.rate / roof)} of the roof above it, which is ${roof < peak ? "the DRAM's" : "that of arithmetic"}.`));
}

// Stacked areas. A layer is {name, paint, bins}, and `factor` turns its count a cycle into `unit`.
function timeChart(unit, layers, factor = 1, peak = 0) {
  const { starts } = run.series, width = run.series.bin_cycles * hot, cycles = run.series.cycles * hot;
  const edge = (bin) => (bin === starts.length ? cycles : bin * width);
  const shown = layers.filter((layer) => layer.bins?.some(Boolean));
  if (shown.length === 0) return note("None.");
  const value = (layer, i) => (layer.bins[i] / (edge(i + 1) - edge(i))) * factor;
  const totals = starts.map((_, i) => sum(shown.map((layer) => value(layer, i))));
  const step = roundStep(Math.max(peak, ...totals) / 4);
  const steps = Math.ceil(Math.max(peak, ...totals) / step);
  const x = (cycle) => 44 + (650 * cycle) / cycles, y = (at) => 130 - (112 * at) / (step * steps);

  const heights = starts.map(() => 0);
  const areas = shown.map((layer) => {
    const outline = heights.map((_, i) => `V${y((heights[i] += value(layer, i))).toFixed(1)}H${x(edge(i + 1)).toFixed(1)}`);
    return svg("path", { d: `M${x(0)},130${outline.join("")}V130Z`, fill: layer.paint });
  });
  const tick = roundStep(cycles / 6);
  const explain = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    const at = (((event.clientX - box.left) / box.width) * 700 - 44) * (cycles / 650);
    if (at < 0 || at >= cycles) return hideTip();
    const i = Math.floor(at / width);
    showTip(event, html("b", {}, `Cycles ${count(edge(i))} to ${count(edge(i + 1))} of work`),
      html("div", { class: "faint" }, `from cycle ${count(starts[i] * hot)} of the chip's clock`),
      shown.map((layer) => layer.bins[i] > 0 &&
        html("div", {}, swatch(layer.paint), `${layer.name}: ${brief(value(layer, i))} ${unit}`)));
  };
  return [
    svg("svg", { viewBox: "0 0 700 162", onmousemove: explain, onmouseleave: hideTip },
      Array.from({ length: steps + 1 }, (_, i) =>
        [rule(44, y(i * step), 694, y(i * step)), label(40, y(i * step) + 4, brief(i * step), "end")]),
      areas.reverse(),
      Array.from({ length: Math.floor((0.95 * cycles) / tick) + 1 }, (_, i) =>
        label(x(i * tick), 144, count(i * tick), "middle")),
      peak > 0 && [svg("line", { class: "roof", "stroke-dasharray": 4, x1: 44, x2: 694, y1: y(peak), y2: y(peak) }),
        label(694, y(peak) - 4, `peak: ${brief(peak)} ${unit}`, "end")],
      label(44, 10, unit), label(369, 159, "cycles of work", "middle")),
    html("div", { class: "legend" }, shown.map(({ name, paint }) => html("span", {}, swatch(paint), name)))];
}

// The warps on the chip, by kernel. The series has only the longest kernels by name.
function kernelChart() {
  const { kernels, warp_cycles, starts } = run.series;
  const paints = ["dependency", "memory", "barrier", "unit_busy", "branch", "shared_memory", "fetch"];
  const total = (layers, i) => sum(layers.map((bins) => bins[i]));
  return timeChart("warps an SM", [
    ...kernels.map((bins, i) =>
      ({ name: run.kernels[i].name.split("(")[0].slice(0, 40), paint: colour(paints[i]), bins })),
    { name: "others", paint: colour("not_selected"), bins: starts.map((_, i) => total(warp_cycles, i) - total(kernels, i)) },
  ], hot / run.chip.sms);
}

function wholeRun() {
  const { counters, warp_cycles, cycles } = run.series;
  if (cycles === 0 || run.totals.cycles === 0) return null;
  const layers = (...names) => names.map((name, i) => ({
    name: words(name.slice(name.indexOf(".") + 1)),
    paint: colour(["dependency", "memory", "barrier", "unit_busy"][i]),
    bins: counters[name],
  }));
  const warps = states.map(({ key }, i) => ({ name: words(key), paint: colour(key), bins: warp_cycles[i] }));
  const giga = run.chip.hot_mhz / 1000;
  const any = html("div"), names = Object.keys(counters).map((name) => ({ name }));
  return [
    html("h2", {}, "The whole chip over time"),
    note(`These charts have only the ${count(cycles * hot)} cycles in which the chip had work. `,
      "The latency of launches, copies and the host's waits are cut out."),
    html("div", { class: "row" },
      card("Warps", timeChart("warps an SM", warps.reverse(), hot / run.chip.sms)),
      card("DRAM", timeChart("GB/s", layers("dram.read_bytes", "dram.write_bytes"), giga,
        run.chip.dram_bytes_per_cycle * giga))),
    html("div", { class: "row" },
      card("L1 caches", timeChart("lines looked up a cycle", layers("l1.hits", "l1.misses", "l1.merged_misses"))),
      card("L2 cache", timeChart("requests a cycle", layers("l2.read_hits", "l2.read_misses", "l2.writes")))),
    html("div", { class: "row" },
      names.length > 0 &&
        card(["Any counter ", chooser("Counter", names, any, ({ name }) =>
          timeChart(`${unitOf(name)} a cycle`, layers(name)))], any),
      card("Kernels", kernelChart()))];
}
