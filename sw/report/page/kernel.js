// One kernel: its verdict, where its time goes, and its occupancy.

function verdictCard(kernel, goToLine) {
  const place = (finding) => finding.file !== undefined && [" ", html("button",
    { class: "link", onclick: () => goToLine(finding.file, finding.line) },
    `${baseName(finding.file)}:${finding.line}`)];
  const [first, ...others] = kernel.limits;
  return card("What limits it",
    html("p", { class: "verdict" }, first.text, place(first)),
    others.map((limit) => html("p", {}, html("b", {}, "Then: "), limit.text, place(limit))),
    kernel.findings.map((finding) => html("p", {},
      html("span", { class: "tag" }, words(finding.key)), " ", finding.text, place(finding))));
}

function stallCard(kernel) {
  const rows = cyclesByState(kernel).map((cycles, i) => ({
    label: words(states[i].key),
    hint: `The warp ${states[i].meaning}`,
    share: ratio(cycles, kernel.warp_cycles),
    paint: colour(states[i].key),
  }));
  const shown = rows.filter(({ share }) => share >= 0.0005).sort((a, b) => b.share - a.share);
  return card("What a warp does with its time", bars(shown),
    note(`Most often, ${shown[0].hint.replace("The", "the")}. It issues once in `,
      `${brief(ratio(kernel.warp_cycles, kernel.warp_instructions))} cycles.`));
}

function useCard(kernel) {
  const { sms_used } = kernel.occupancy;
  return card("How busy each part is",
    bars(Object.entries(kernel.utilisation).map(([label, share]) => ({
      label, share, hint: "Share of its peak",
      paint: colour(kernel.limits.some(({ bar }) => bar === label) ? "memory" : "accent"),
    }))),
    note(`Over the ${count(kernel.running_cycles)} cycles in which it had warps on the chip. `,
      `An SM's parts count only while that SM had some: ${brief(sms_used)} of ${run.chip.sms} SMs, on average.`),
    kernel.launches === 0 && note("Only the shader's own traffic counts. ",
      "That of clears, vertex fetch and the ROPs is in the stages above."));
}

function occupancyCard(kernel) {
  const { occupancy } = kernel, slots = run.chip.warps;
  const warps = (label, value) =>
    ({ label, share: value / slots, text: `${brief(value)} of ${slots} warps` });
  const achieved = kernel.warp_cycles ? [warps("achieved", occupancy.achieved_warps)] : [];
  if (!occupancy.limiter) return card("Occupancy", bars(achieved));

  const product = (size) => size[0] * size[1] * size[2];
  const causes = {
    grid: `The grid is too small to fill the chip: it has ${plural(product(occupancy.grid), "block")} for ${run.chip.sms} SMs.`,
    warps: "An SM holds as many of these blocks as it has warp slots for.",
    registers: `Registers limit it: a thread takes ${kernel.registers}.`,
    shared_memory: `Shared memory limits it: a block takes ${count(occupancy.shared_bytes)} bytes.`,
    blocks: "The number of blocks that an SM holds limits it, since each is small.",
  };
  const labels = { blocks: "block slots", warps: "warp slots", registers: "registers", shared_memory: "shared memory" };
  const allowed = Object.entries(occupancy.blocks_allowed_by);
  const counts = allowed.map(([, blocks]) => blocks), least = Math.min(...counts);
  return card("Occupancy",
    html("p", {}, causes[occupancy.limiter]),
    bars([warps("possible", occupancy.warps), ...achieved]),
    note(`Blocks of ${occupancy.block.join(" × ")} threads for which an SM has enough…`),
    bars(allowed.map(([resource, blocks]) => ({
      label: labels[resource], share: blocks / Math.max(...counts), text: plural(blocks, "block"),
      paint: colour(blocks === least ? "memory" : "not_selected"),
    }))));
}

function showKernel(target, kernel) {
  const title = html("h2", {}, kernel.name);
  const code = new CodeView(kernel);
  const goToLine = (file, line) => {
    code.chooseLine(file, line);
    code.element.scrollIntoView({ behavior: "smooth", block: "nearest" });
  };
  if (kernel.warp_cycles === 0) {
    const why = run.engine === "functional"
      ? "The functional engine has no cycles. Run with --engine model or rtl to see where they go."
      : kernel.verdict;
    fill(target, title, card("What limits it", html("p", {}, why)), code.element, occupancyCard(kernel));
    return code.start();
  }
  const timeline = new TimelineView(kernel, code);
  fill(target, title, verdictCard(kernel, goToLine),
    html("div", { class: "row" }, stallCard(kernel), useCard(kernel)),
    code.element, timeline.element,
    html("div", { class: "row" }, occupancyCard(kernel), rooflineCard(kernel)));
  code.start();
  timeline.start();
}
