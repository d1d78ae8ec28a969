// Loose round-robin: the next eligible warp after the one that issued last.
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
  logic [Slots-1:0] later_q;  // the warps above the one that issued last
  logic [Slots-1:0] entrants;

  assign entrants = (eligible_i & later_q) != '0 ? eligible_i & later_q : eligible_i;
  wg_priority_select #(.Width(Slots)) u_select (.request_i(entrants), .grant_o(choice_o));

  logic [(Slots > 1 ? $clog2(Slots) : 1)-1:0] chosen;

  wg_encoder #(.Width(Slots)) u_encoder (.one_hot_i(choice_o), .index_o(chosen));

  always_ff @(posedge clk_i)
    if (!rst_ni)             later_q <= '0;
    else if (choice_o != '0) later_q <= {Slots{1'b1}} << chosen << 1;
endmodule
