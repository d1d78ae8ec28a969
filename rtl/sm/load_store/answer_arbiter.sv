// Joins the answers of the L1 and of shared memory, which take turns. Combinational.
// The L1's answer to a spill is picked out, and never waits.
module answer_arbiter
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  logic    clk_i, rst_ni,

  input  logic    l1_valid_i,
  output logic    l1_ready_o,
  input  cookie_t l1_i,
  input  row_t    l1_data_i,
  input  logic    shared_valid_i,
  output logic    shared_ready_o,
  input  cookie_t shared_i,
  input  row_t    shared_data_i,

  output logic    spill_valid_o,
  output logic    answer_valid_o,
  input  logic    answer_ready_i,
  output cookie_t answer_o,
  output row_t    answer_data_o
);
  logic is_spill, l1_asks, l1_went_last_q, chooses_l1;

  assign is_spill   = int'(l1_i.entry) == SpillEntry;
  assign l1_asks    = l1_valid_i && !is_spill;
  assign chooses_l1 = l1_asks && !(shared_valid_i && l1_went_last_q);

  assign l1_ready_o     = is_spill || answer_ready_i && chooses_l1;
  assign shared_ready_o = answer_ready_i && !chooses_l1;

  assign spill_valid_o  = l1_valid_i && is_spill;
  assign answer_valid_o = l1_asks || shared_valid_i;
  assign answer_o       = chooses_l1 ? l1_i : shared_i;
  assign answer_data_o  = chooses_l1 ? l1_data_i : shared_data_i;

  always_ff @(posedge clk_i)
    if (!rst_ni)                               l1_went_last_q <= 1'b0;
    else if (answer_valid_o && answer_ready_i) l1_went_last_q <= chooses_l1;
endmodule
