// Keeps members in order of age, and finds the oldest of any set of them.
//
// Row m of the matrix is the set of members that are older than m. The oldest candidate is the
// one whose row holds no candidate: an AND and an OR for each bit, and no comparator. To make a
// member the youngest, set its row and clear its column. After reset, member 0 is the oldest.
module wg_age_matrix #(
  parameter int Members = 24
) (
  input  logic               clk_i, rst_ni,
  input  logic [Members-1:0] candidates_i,
  output logic [Members-1:0] oldest_o,      // combinational; none if there is no candidate
  input  logic [Members-1:0] renew_i        // one member, or none: the youngest from the next edge
);
  logic [Members-1:0] older_d[Members], older_q[Members];

  always_comb begin
    oldest_o = '0;
    for (int m = 0; m < Members; m++) begin
      if (candidates_i[m]) oldest_o[m] = (older_q[m] & candidates_i) == '0;
    end
  end

  always_comb
    for (int m = 0; m < Members; m++) older_d[m] = (renew_i[m] ? '1 : older_q[m]) & ~renew_i;

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      for (int m = 0; m < Members; m++) older_q[m] <= ~({Members{1'b1}} << m);
    end else if (renew_i != '0) begin
      older_q <= older_d;
    end

`ifndef SYNTHESIS
  some_candidate_is_the_oldest: assert property (@(posedge clk_i) disable iff (!rst_ni)
    candidates_i != '0 |-> oldest_o != '0);
  one_member_is_renewed_at_a_time: assert property (@(posedge clk_i) disable iff (!rst_ni)
    renew_i != '0 |-> $onehot(renew_i));
`endif
endmodule
