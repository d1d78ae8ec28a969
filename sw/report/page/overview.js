// The run as a whole: its totals, how it ended, the rendered frame, and the list of kernels.

function heading() {
  const { chip, totals } = run;
  const about = [chip.description, ...chip.settings, `${run.engine} engine`];
  return [
    html("div", {},
      html("h1", {}, `${run.title} on ${chip.name}`),
      html("span", { class: "faint" }, about.join(" · "))),
    figures([
      [words(run.outcome), "outcome"],
      run.program_status !== null && [run.program_status, "the program's status"],
      totals.cycles && [count(totals.cycles), run.frame.steps.length ? "cycles of drawing" : "cycles in kernels"],
      totals.cycles && [`${brief(totals.cycles / chip.hot_mhz)} µs`, `at ${chip.hot_mhz} MHz`],
      [count(totals.warp_instructions), "warp instructions"],
      totals.launches && [count(totals.launches), totals.launches === 1 ? "launch" : "launches"],
      totals.differing_lane_ops && [count(totals.differing_lane_ops), `of ${count(totals.checked_lane_ops)} RTL results differ`],
      run.outcome === "ok" && [count(totals.checked_lane_ops), "RTL results checked"]])];
}

// How the run ended, whose RTL it ran on, and how far that was checked.
function standing() {
  if (run.outcome === "ok" && run.replaced_files.length === 0) return null;
  const failed = run.has_stopped || run.outcome === "failed";
  const skipped = run.counters["fast_forward.warp_instructions"];
  const title = run.has_stopped ? `The run stopped: ${words(run.outcome)}`
    : run.outcome === "ok" ? "Replaced RTL" : run.standing[0].toUpperCase() + run.standing.slice(1);
  return html("section", { class: `card ${failed ? "failure" : run.outcome === "ok" ? "" : "caution"}` },
    html("h3", {}, title),
    run.message !== "" && html("pre", {}, run.message),
    run.message_origin > 0 && note("A message counts cycles from the last reset of the device. ",
      `This page counts on, and has that reset at cycle ${count(run.message_origin)} of the chip's clock.`),
    run.signal && html("p", {}, `The program was ended by ${run.signal}.`),
    run.checks.split("\n").filter(Boolean).map((line) => html("p", {}, line.trim() + ".")),
    run.engine !== "rtl" && html("p", {}, `The ${run.engine} engine runs no RTL, so this run says nothing about it.`),
    skipped > 0 && html("p", {}, `${plural(skipped, "warp instruction")} were fast-forwarded. `,
      "They used no RTL and took no cycles, and the kernels' figures leave them out."),
    run.replaced_files.length > 0 && html("p", {}, "Your RTL files that took part: ",
      html("span", { class: "mono" }, run.replaced_files.join(", "))),
    run.has_stopped && note(run.outcome === "interrupted"
      ? "The figures below are the last that were saved, and may lack later launches."
      : "The figures below are those up to that point."));
}

// Options that each replace what `target` shows. The first is chosen.
function chooser(label, items, target, view) {
  const show = (index) => fill(target, view(items[index]));
  show(0);
  return items.length > 1 && html("select",
    { "aria-label": label, onchange: (event) => show(event.target.selectedIndex) },
    items.map(({ name }) => html("option", {}, name)));
}

function stagesOf(step) {
  const stages = Object.entries(step.stages);
  const most = Math.max(...stages.map(([, share]) => share));
  const [busiest] = stages.find(([, share]) => share === most) ?? [];
  return [
    busiest && html("p", { class: "verdict" },
      `The busiest stage is ${words(busiest)}, at ${percent(most)} of ${count(step.cycles)} cycles.`,
      step === run.frame.steps[0] ? " That is a mean over the frame: choose a part to see what limits it."
        : most < 0.6 && " No stage is near its limit for long, so latency sets much of the time."),
    bars(stages.map(([name, share]) =>
      ({ label: words(name), share, paint: colour(name === busiest ? "memory" : "accent") }))),
    countsTable(Object.fromEntries(Object.entries(step.counts).filter(([, value]) => value > 0)))];
}

function frame() {
  const { pictures, steps } = run.frame;
  if (steps.length === 0) return null;
  const picture = html("div"), stages = html("div", { style: "margin-top:8px" });
  const image = ({ name, png }) =>
    html("img", { class: "picture", alt: name, src: `data:image/png;base64,${png}` });
  return html("div", { class: "row" },
    pictures.length > 0 && card("Picture", chooser("View", pictures, picture, image), picture),
    card("Stages", chooser("Part", steps, stages, stagesOf), stages));
}

function kernelList(choose) {
  if (run.kernels.length === 0) return card("Kernels", note("No kernel ran."));
  const list = table(
    ["Kernel", "Launches", "Cycles", "Warp instructions", "Lanes at work", "Warps' time", "Limited by"],
    run.kernels.map((kernel, index) => [
      html("button", { class: "link", onclick: () => choose(index) }, kernel.name),
      kernel.launches ? count(kernel.launches) : "shader",
      ...(kernel.warp_instructions === 0 ? ["–", "–", "–", "", "not timed"] : [
        count(kernel.cycles),
        count(kernel.warp_instructions),
        `${ratio(kernel.working_lanes, kernel.warp_instructions).toFixed(1)} / 32`,
        stateBar(kernel, kernel.warp_cycles),
        html("span", { class: "tag" }, words(kernel.limiter))])]));
  const overlap = sum(run.kernels.map(({ cycles }) => cycles)) > run.totals.cycles;
  const left = run.totals.kernels - run.kernels.length;
  return card("Kernels", list,
    overlap && note("Some ran at the same time, so their cycles add up to more than the run's."),
    left > 0 && note(`${count(left)} shorter kernels are left out.`));
}

function appendix() {
  const folded = (title, ...children) =>
    html("details", { class: "card" }, html("summary", {}, title), children);
  const left = run.totals.launches - run.launches.length;
  return html("div", { class: "row", style: "align-items:start" },
    run.launches.length > 0 && folded("Launches",
      table(["Kernel", "Grid", "Block", "Cycles", "Warp instructions"], run.launches.map((launch) =>
        [launch.name, launch.grid.join(" × "), launch.block.join(" × "),
          launch.fast_forwarded ? "fast-forwarded" : launch.cycles ? count(launch.cycles) : "–", count(launch.warp_instructions)])),
      left > 0 && note(`And ${count(left)} more.`)),
    folded("Counters", countsTable(run.counters)));
}
