// Chooses the lanes of one request to the L1. Combinational.
//
// The lowest waiting lane leads, and every waiting lane whose address agrees with the leader's goes
// with it. For global memory they must agree in all but the offset within a line, so a warp makes
// as many requests as it touches lines. The caller comes again with the lanes that are left.
module coalescer
  import unit_pkg::*;
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  lanes_t   waiting_i,
  input  row_t     low_i, high_i,  // each lane's address; AddressBits of it count
  input  offset_t  ignored_i,      // the bits in which addresses may differ
  output lanes_t   served_o,       // none if none waits
  output address_t address_o       // the leader's
);
  lanes_t leader_bit, agrees;
  lane_t  leader;

  wg_priority_select #(.Width(WarpSize)) u_select (.request_i(waiting_i), .grant_o(leader_bit));
  wg_encoder #(.Width(WarpSize)) u_encoder (.one_hot_i(leader_bit), .index_o(leader));

  assign address_o = address_t'({high_i[leader], low_i[leader]});

  for (genvar lane = 0; lane < WarpSize; lane++) begin : g_lane
    address_t difference;

    assign difference   = address_t'({high_i[lane], low_i[lane]}) ^ address_o;
    assign agrees[lane] = (difference & ~address_t'(ignored_i)) == '0;
  end

  assign served_o = waiting_i & agrees;
endmodule
