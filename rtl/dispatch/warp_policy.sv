// The scheduling policy: which of a scheduler's eligible warps issues. To try one of your own, copy
// this file and rewrite its body.
//
//   Greedy-then-oldest  the warp that issued last, if it can go on; else the first to be launched
//   Round-robin         the least recently issued warp, so one that must wait keeps its turn
//
// Both take the oldest warp by an age matrix. They differ in what makes a warp young again: its
// launch, or each issue.
//
// A set of warps has one bit for each slot. The choice is combinational, and always issues. It may
// be empty though a warp is eligible, but only dispatch_pkg::LongestIdle times in a row.
module warp_policy #(
  parameter int Slots = 24
) (
  input  logic             clk_i, rst_ni,
  input  logic             round_robin_i,    // 0: greedy-then-oldest
  input  logic [Slots-1:0] launch_i,         // a new warp has this slot from the next edge

  // Each slot is in exactly one of these sets
  input  logic [Slots-1:0] eligible_i,       // it can issue now
  input  logic [Slots-1:0] awaits_port_i,    // its port is busy, or another scheduler's for now
  input  logic [Slots-1:0] awaits_result_i,  // a hazard, on something other than a load
  input  logic [Slots-1:0] awaits_load_i,    // a hazard on a load's result
  input  logic [Slots-1:0] awaits_barrier_i,
  input  logic [Slots-1:0] awaits_fetch_i,   // no instruction: a branch, a cache miss, or no warp

  output logic [Slots-1:0] choice_o          // one eligible warp, or none
);
  logic [Slots-1:0] greedy_d, greedy_q;  // the warp that issued last, or none
  logic [Slots-1:0] oldest;
  logic             stays;

  assign stays    = (eligible_i & greedy_q) != '0;
  assign choice_o = stays ? greedy_q : oldest;

  wg_age_matrix #(.Members(Slots)) u_age (
    .clk_i, .rst_ni,
    .candidates_i(eligible_i),
    .oldest_o    (oldest),
    .renew_i     (round_robin_i ? choice_o : launch_i)
  );

  // A new warp does not inherit the greed of the one that had its slot.
  assign greedy_d = round_robin_i ? '0 : (eligible_i != '0 ? choice_o : greedy_q) & ~launch_i;

  always_ff @(posedge clk_i)
    if (!rst_ni) greedy_q <= '0;
    else         greedy_q <= greedy_d;

  // Neither of our policies asks why a warp waits.
  logic unused_reasons;
  assign unused_reasons =
      ^{awaits_port_i, awaits_result_i, awaits_load_i, awaits_barrier_i, awaits_fetch_i};
endmodule
