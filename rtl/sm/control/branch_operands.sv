// Reduces the rows that a branch reads to what the whole warp needs. Latency 1.
// Few branches read a row, so each circuit has a register of its own, clocked only for them.
module branch_operands
  import isa_pkg::*;
  import unit_pkg::*;
  import sm_pkg::*;
(
  input  logic   clk_i,
  input  logic   valid_i,
  input  op_e    op_i,
  input  lanes_t lanes_i,

  // CALL and RET
  input  row_t   addresses_i,
  output word_t  address_o,  // of the lowest lane
  output lanes_t going_o,    // the lanes that have the same

  // BRDIV
  input  row_t   masks_i,
  input  logic   invert_masks_i,
  output lanes_t named_o     // by any lane's mask
);
  lanes_t lowest, agrees, named;
  lane_t  leader;
  word_t  address;

  wg_priority_select #(.Width(WarpSize)) u_lowest (.request_i(lanes_i), .grant_o(lowest));
  wg_encoder #(.Width(WarpSize)) u_leader (.one_hot_i(lowest), .index_o(leader));

  assign address = addresses_i[leader];

  always_comb for (int l = 0; l < WarpSize; l++) agrees[l] = addresses_i[l] == address;

  always_ff @(posedge clk_i)
    if (valid_i && op_i inside {OpCall, OpRet}) begin
      address_o <= address;
      going_o   <= lanes_i & agrees;
    end

  always_comb begin
    named = '0;
    for (int l = 0; l < WarpSize; l++) begin
      named |= {WarpSize{lanes_i[l]}} & (masks_i[l] ^ {WarpSize{invert_masks_i}});
    end
  end

  always_ff @(posedge clk_i) if (valid_i && op_i == OpBrdiv) named_o <= named;
endmodule
