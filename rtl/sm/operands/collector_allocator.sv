// Gives each instruction the lowest free collector, and remembers in which order they came.
//
// The order is an age matrix: each collector has the set of those that are older. That set starts
// as all that are busy, and only ever loses members. A second such matrix has only the older ones
// of the same warp. An instruction may leave when that set is empty, so no later instruction of its
// warp can write a register that it has yet to read.
module collector_allocator
  import sm_pkg::*;
#(
  parameter int Collectors = 4
) (
  input  logic                  clk_i, rst_ni,

  output logic                  has_room_o,
  input  logic                  enter_i,
  input  warp_t                 warp_i,
  output logic [Collectors-1:0] allocate_o,           // the one that it enters, if any
  input  logic [Collectors-1:0] leave_i,              // these are free from the next clock

  output logic [Collectors-1:0] older_o[Collectors],  // right already in the clock of allocation
  output logic [Collectors-1:0] in_turn_o             // holds the oldest instruction of its warp
);
  logic [Collectors-1:0] busy_q, lowest_free, same_warp;
  logic                  changes;

  wg_priority_select #(.Width(Collectors)) u_select (.request_i(~busy_q), .grant_o(lowest_free));

  assign has_room_o = busy_q != '1;
  assign allocate_o = enter_i ? lowest_free : '0;
  assign changes    = enter_i || leave_i != '0;

  always_ff @(posedge clk_i)
    if (!rst_ni)      busy_q <= '0;
    else if (changes) busy_q <= (busy_q | allocate_o) & ~leave_i;

  for (genvar c = 0; c < Collectors; c++) begin : g_collector
    warp_t                 warp_q;
    logic [Collectors-1:0] older_q, ahead, ahead_q;  // ahead: older, and of the same warp

    assign same_warp[c] = busy_q[c] && warp_q == warp_i;
    assign older_o[c]   = busy_q[c] ? older_q : busy_q;
    assign ahead        = busy_q[c] ? ahead_q : same_warp;
    assign in_turn_o[c] = busy_q[c] && ahead_q == '0;

    always_ff @(posedge clk_i) if (allocate_o[c]) warp_q <= warp_i;

    always_ff @(posedge clk_i)
      if (changes) begin
        older_q <= older_o[c] & ~leave_i;
        ahead_q <= ahead & ~leave_i;
      end
  end

`ifndef SYNTHESIS
  an_instruction_enters_only_with_room: assert property (@(posedge clk_i) disable iff (!rst_ni)
    enter_i |-> has_room_o);
  an_instruction_leaves_only_in_its_turn: assert property (@(posedge clk_i) disable iff (!rst_ni)
    leave_i != '0 |-> (leave_i & ~in_turn_o) == '0);
`endif
endmodule
