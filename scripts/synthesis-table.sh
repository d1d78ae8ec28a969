#!/usr/bin/env bash
# Prints the rows of the table in docs/synthesis.md. Arguments name the rows; with none, all.
set -euo pipefail
cd "$(dirname "$0")/.."
(($#)) || set -- int32 fp32 fp64 fp16 convert sfu tensor tensor_dot4 dispatch:gf100 dispatch:gv100

# shellcheck disable=SC2016  # these are jq's variables
rows='def grouped: round | tostring | if length > 3 then (.[:-3] | tonumber | grouped) + "," + .[-3:] else . end;
  def row($title; $blocks): [$title, $blocks, (.flip_flops, .gates | grouped),
    ([.stages[] | select(.name != "outputs").depth | tostring] | join(", ")), (.for_area.gates | grouped),
    (.ns * 100 | round | tostring | .[:-2] + "." + .[-2:]),
    (.area_um2, .energy_pj, .fpga.luts, .fpga.dsps | if . then grouped else "" end)] | "| \(join(" | ")) |";
  .designs[0] | if .ours then (.ours | row($title; "behavioural")), row(""; "structural") else row($title; "") end'

for name; do
  title="\`${name%:*}\`" options=(--rtl examples/structural)
  [[ $name != *:* ]] || title+=", ${name#*:}" options=(--gpu "${name#*:}")
  [[ $name != tensor ]] || options+=(--fpga none) # it is sixteen of the next row
  build/bin/warpglass synth --json "${name%:*}" "${options[@]}" | jq -r --arg title "$title" "$rows"
done
