// What a BAR asks for. Combinational. The lowest lane names the barrier and the count of threads,
// and every lane votes.
module barrier_operands
  import unit_pkg::*;
  import sm_pkg::*;
  import control_pkg::*;
(
  input  lanes_t   lanes_i,
  input  row_t     barriers_i, threads_i,
  input  lanes_t   votes_i,
  input  logic     waits_i,
  output barrier_t barrier_o,
  output arrival_t arrival_o,
  output logic     is_bad_o  // there is no such barrier, or the threads are not whole warps
);
  localparam warp_count_t TooMany = '1;

  lanes_t lowest;
  lane_t  leader;
  word_t  barrier, threads, warps;

  wg_priority_select #(.Width(WarpSize)) u_lowest (.request_i(lanes_i), .grant_o(lowest));
  wg_encoder #(.Width(WarpSize)) u_leader (.one_hot_i(lowest), .index_o(leader));

  assign barrier   = barriers_i[leader];
  assign threads   = threads_i[leader];
  assign warps     = threads >> $bits(lane_t);
  assign barrier_o = barrier_t'(barrier);
  assign is_bad_o  = barrier >= Barriers || lane_t'(threads) != '0;

  assign arrival_o.waits       = waits_i;
  assign arrival_o.expected    = warps > word_t'(TooMany) ? TooMany : warp_count_t'(warps);
  assign arrival_o.any_against = (lanes_i & ~votes_i) != '0;

  int32_popcount u_in_favour (.value_i(lanes_i & votes_i), .count_o(arrival_o.in_favour));
endmodule
