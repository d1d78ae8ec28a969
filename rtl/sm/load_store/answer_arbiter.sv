// Joins the answers of the L1 and of shared memory, which take turns. Combinational.
// The L1's answer to a spill is picked out and taken at once, but only after the L1's earlier ones.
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
  logic is_spill, takes_l1, chooses_l1;

  assign is_spill      = l1_i.entry == SpillEntry;
  assign spill_valid_o = l1_valid_i && is_spill;
  assign l1_ready_o    = is_spill || takes_l1;

  wg_arbiter #(.Inputs(2)) u_arbiter (
    .clk_i, .rst_ni,
    .in_valid_i ({l1_valid_i && !is_spill, shared_valid_i}),
    .in_ready_o ({takes_l1, shared_ready_o}),
    .out_valid_o(answer_valid_o), .out_ready_i(answer_ready_i), .choice_o(chooses_l1)
  );

  assign answer_o      = chooses_l1 ? l1_i : shared_i;
  assign answer_data_o = chooses_l1 ? l1_data_i : shared_data_i;

  wg_channel_checks #(.Width($bits(cookie_t) + $bits(row_t))) u_answer_checks (
    .clk_i, .rst_ni,
    .valid_i(answer_valid_o), .ready_i(answer_ready_i), .payload_i({answer_o, answer_data_o})
  );
endmodule
