// Fixed priority: the eligible warp with the lowest number issues.
// rtl/dispatch/warp_policy.sv describes the ports. A set of warps has one bit for each.
module warp_policy #(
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
  wg_priority_select #(.Width(Slots)) u_select (.request_i(eligible_i), .grant_o(choice_o));
endmodule
