// The "modify" of an atomic's read-modify-write in shared memory. All rows are by bank.
//
//   old, b, c ─┬─▶ an atomic_alu for each bank ─┬─▶ new    32-bit integers: all in one clock
//              └─▶ serial_atomic_lane ──────────┘          other types: a value a clock
//
// `start_i` brings the old row. The other inputs stay from then until `done_o`.
module shared_atomic_unit
  import isa_pkg::*;
  import unit_pkg::*;
  import decode_pkg::*;
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  logic         clk_i, rst_ni,
  input  atomic_mode_e mode_i,
  input  type_e        data_type_i,
  input  bytes_t       bytes_i,  // of at most one value in a bank
  input  row_t         b_i, c_i,
  input  logic         start_i,
  input  row_t         old_i,
  output logic         done_o,   // from then until the next start, the rows below are whole
  output row_t         old_o, new_o
);
  logic is_parallel, is_wide;

  assign is_parallel = data_type_i inside {TypeU32, TypeS32};
  assign is_wide     = size_of(data_type_i) == Bytes8;

  always_ff @(posedge clk_i) if (start_i) old_o <= old_i;

  // ---- The banks at which a value starts ----

  logic [SharedBanks-1:0][WordBytes-1:0] bytes;
  shared_banks_t                         named;
  shared_banks_t                         unsent_q, due_q;  // of those: for the lane, and from it

  assign bytes = bytes_i;

  for (genvar bank = 0; bank < SharedBanks; bank++) begin : g_named
    assign named[bank] = bytes[bank] != '0 && !(is_wide && bank % 2 == 1);
  end

  // ---- One at a time, from the lowest ----

  shared_banks_t sent, arrived;
  shared_bank_t  low, high;  // the banks of the value that is sent
  logic          serial_valid;
  dword_t        serial_result;

  wg_priority_select #(.Width(SharedBanks)) u_send (.request_i(unsent_q), .grant_o(sent));
  wg_priority_select #(.Width(SharedBanks)) u_receive (.request_i(due_q), .grant_o(arrived));
  wg_encoder #(.Width(SharedBanks)) u_encoder (.one_hot_i(sent), .index_o(low));

  assign high = low | shared_bank_t'(1);

  serial_atomic_lane u_serial (
    .clk_i, .rst_ni, .mode_i, .data_type_i,
    .valid_i   (unsent_q != '0),
    .is_upper_i(!bytes[low][0]),
    .old_i     ({old_o[high], old_o[low]}),
    .b_i       ({b_i[high], b_i[low]}),
    .c_i       ({c_i[high], c_i[low]}),
    .valid_o   (serial_valid), .new_o(serial_result)
  );

  // ---- The new row ----

  logic computes;
  row_t parallel, merged;

  assign computes = is_parallel && !done_o;

  for (genvar bank = 0; bank < SharedBanks; bank++) begin : g_bank
    atomic_alu #(.Width(WordBits)) u_alu (
      .mode_i, .is_signed_i(data_type_i == TypeS32),
      .old_i(old_o[bank]), .b_i(b_i[bank]), .c_i(c_i[bank]), .new_o(parallel[bank])
    );

    assign merged[bank] = arrived[bank] || is_wide && arrived[bank-bank%2]
                              ? serial_result[WordBits*(bank%2)+:WordBits] : new_o[bank];
  end

  always_ff @(posedge clk_i)
    if (computes)          new_o <= parallel;
    else if (serial_valid) new_o <= merged;

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {unsent_q, due_q} <= '0;
    end else if (start_i) begin
      unsent_q <= is_parallel ? '0 : named;
      due_q    <= named;
    end else if (!done_o) begin
      unsent_q <= unsent_q & ~sent;
      if (is_parallel)       due_q <= '0;
      else if (serial_valid) due_q <= due_q & ~arrived;
    end

  assign done_o = due_q == '0;

`ifndef SYNTHESIS
  the_lane_answers_only_what_was_sent: assert property (@(posedge clk_i) disable iff (!rst_ni)
    serial_valid |-> (arrived & ~unsent_q) != '0);
`endif
endmodule
