// Fixed priority: the eligible warp with the lowest number issues.
// rtl/dispatch/warp_policy.sv describes the ports. A set of warps has one bit for each.
module warp_policy
  import dispatch_pkg::*;
#(
  parameter int Slots = 24
) (
  input  logic             clk_i, rst_ni,
  input  logic             round_robin_i,
  input  logic [Slots-1:0] launch_i,
  input  logic [Slots-1:0] eligible_i, awaits_port_i, awaits_result_i, awaits_load_i,
  input  logic [Slots-1:0] awaits_barrier_i, awaits_fetch_i,
  output logic [Slots-1:0] choice_o
);
  // One of the eligible warps, or none.
  assign choice_o = Slots'(lowest(set_t'(eligible_i), Slots));
endmodule
