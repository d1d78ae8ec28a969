# One table of bench.sh. Reads the peer's rows (workload, GPU, instructions, cycles, seconds, MiB),
# then ours (workload, instructions, CPU seconds, MiB, wall seconds).
BEGIN {
  counterpart["gtx480"] = "gf100"
  counterpart["qv100"] = "gv100"
  # The peer's functional mode was timed on these alone, on the same machine.
  functional["saxpy"] = 5.0; functional["sgemm"] = 3.2; functional["reduce"] = 5.5
  functional["nbody"] = 2.6
  line = "%-18s %12s %8s %12s %6s %9s %9s %9s\n"
  printf "\n" line, gpu " " engine, "warp instr.", "CPU s", "instr./CPU s", "MiB",
    "peer s", "peer MiB", "speed-up"
}

function rounded(value, digits) { return value ? sprintf("%." digits "f", value) : "-" }

NF == 6 && counterpart[$2] == gpu {
  peer_seconds[$1] = scale * (engine == "functional" ? functional[$1] : $5)
  if (engine != "functional") peer_mib[$1] = $6
}

NF == 5 {
  seconds = $3 > 0 ? $3 : 0.01  # the resolution of the clock
  speed_up = peer_seconds[$1] / seconds
  printf line, $1, $2, rounded(seconds, 2), rounded($2 / seconds, 0), rounded($4, 0),
    rounded(peer_seconds[$1], 1), rounded(peer_mib[$1], 0), rounded(speed_up, 1)
  rows++; log_rate += log($2 / seconds); log_mib += log($4)
  if (speed_up) { compared++; log_speed_up += log(speed_up) }
}

END {
  if (rows) printf line, "geometric mean", "", "", rounded(exp(log_rate / rows), 0),
    rounded(exp(log_mib / rows), 0), "", "", rounded(compared ? exp(log_speed_up / compared) : 0, 1)
}
