// Round-robin arbiters side by side, one for each resource. Each grants its resource to one of the
// requesters that ask for it, taking them in turn.
//
// The grant is combinational: the first request after the one that last had its turn, counting
// round. A requester that keeps asking therefore waits for fewer than Requesters turns.
module wg_round_robin #(
  parameter int Requesters = 2,
  parameter int Resources  = 1
) (
  input  logic                 clk_i, rst_ni,
  input  logic [Resources-1:0] request_i[Requesters],
  output logic [Resources-1:0] grant_o[Requesters],
  input  logic [Resources-1:0] advance_i  // these grants count as turns
);
  logic [Resources-1:0] ahead_q[Requesters];  // it comes after the last to have had a turn
  logic [Resources-1:0] new_round;            // nobody who is ahead asks
  logic [Resources-1:0] behind[Requesters];   // a lower requester has the grant
  logic [Resources-1:0] taken;

  always_comb begin
    new_round = '1;
    for (int r = 0; r < Requesters; r++) new_round &= ~(request_i[r] & ahead_q[r]);
  end

  always_comb begin
    taken = '0;
    for (int r = 0; r < Requesters; r++) begin
      behind[r]  = taken;
      grant_o[r] = request_i[r] & (ahead_q[r] | new_round) & ~taken;
      taken     |= request_i[r] & (ahead_q[r] | new_round);
    end
  end

  always_ff @(posedge clk_i) begin
    if (advance_i != '0) begin
      for (int r = 0; r < Requesters; r++) begin
        ahead_q[r] <= behind[r] & advance_i | ahead_q[r] & ~advance_i;
      end
    end
    if (!rst_ni) for (int r = 0; r < Requesters; r++) ahead_q[r] <= '0;
  end

`ifndef SYNTHESIS
  a_turn_goes_to_a_requester: assert property (@(posedge clk_i) disable iff (!rst_ni)
    advance_i != '0 |-> (advance_i & ~taken) == '0);
`endif
endmodule
