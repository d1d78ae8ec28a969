// The rule of a channel, as an assertion: what is offered stays as it is until it is taken.
// Whoever drives a channel has one of these beside it. It synthesizes to nothing.
module wg_channel_checks #(
  parameter int Width = 8
) (
  input logic             clk_i, rst_ni,
  input logic             valid_i, ready_i,
  input logic [Width-1:0] payload_i
);
`ifndef SYNTHESIS
  logic             waiting_q;
  logic [Width-1:0] offered_q;

  always_ff @(posedge clk_i) waiting_q <= rst_ni && valid_i && !ready_i;
  always_ff @(posedge clk_i) if (valid_i && !ready_i) offered_q <= payload_i;

  an_offer_stands_until_it_is_taken: assert property (@(posedge clk_i) disable iff (!rst_ni)
    waiting_q |-> valid_i && payload_i == offered_q);
`endif
endmodule
