// Puts the page together. The address's #N names the kernel that is shown, so it can be linked to.

const part = (id) => document.getElementById(id);

function chooseKernel(index) {
  part("kernels").querySelectorAll("tr").forEach((row, i) => row.classList.toggle("chosen", i === index + 1));
  showKernel(part("kernel"), run.kernels[index]);
}

function followAddress() {
  const index = Number(location.hash.slice(1));
  if (run.kernels.length > 0) chooseKernel(index in run.kernels ? index : 0);
}

document.title = `${run.title} on ${run.chip.name} · Warpglass`;
fill(part("heading"), heading());
fill(part("standing"), standing());
fill(part("frame"), frame());
fill(part("kernels"), kernelList((index) => (location.hash = index)));
fill(part("whole-run"), wholeRun(), appendix());
followAddress();
addEventListener("hashchange", followAddress);
document.body.dataset.readyAfterMs = Math.round(performance.now());
