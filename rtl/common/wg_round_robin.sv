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
  // Bit n of each of these belongs to the arbiter of resource n.
  logic [Resources-1:0] ahead_d[Requesters];
  logic [Resources-1:0] ahead_q[Requesters];      // it comes after the last to have had a turn
  logic [Resources-1:0] new_round;                // nobody who is ahead asks
  logic [Resources-1:0] above_grant[Requesters];  // a lower requester has the grant
  logic [Resources-1:0] granted;

  always_comb begin
    new_round = '1;
    for (int r = 0; r < Requesters; r++) new_round &= ~(request_i[r] & ahead_q[r]);
  end

  always_comb begin
    granted = '0;
    for (int r = 0; r < Requesters; r++) begin
      above_grant[r] = granted;
      grant_o[r]     = request_i[r] & (ahead_q[r] | new_round) & ~granted;
      granted       |= request_i[r] & (ahead_q[r] | new_round);
    end
  end

  // Those above the one that has its turn now are the ones ahead in what is left of the round.
  always_comb
    for (int r = 0; r < Requesters; r++) begin
      ahead_d[r] = (above_grant[r] & advance_i) | (ahead_q[r] & ~advance_i);
    end

  always_ff @(posedge clk_i)
    if (!rst_ni)              ahead_q <= '{default: '0};
    else if (advance_i != '0) ahead_q <= ahead_d;

`ifndef SYNTHESIS
  a_turn_goes_to_a_requester: assert property (@(posedge clk_i) disable iff (!rst_ni)
    advance_i != '0 |-> (advance_i & ~granted) == '0);
`endif
endmodule
