// Remembers each instruction from its first pass to its last answer, and finds it again by an
// answer's cookie. Latency 1, one answer a clock.
//
// Answers come in any order, even before the instruction has made all its passes. So each pass has
// a weight: 1, but for the last, which weighs minus all the others. The weights that have come back
// add up to 0 only when all have. This is weighted reference counting, and it lets the sums be a
// RAM that only answers write.
module pending_table
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  logic           clk_i, rst_ni,

  output logic           has_entry_o,
  output pending_index_t entry_o,
  input  logic           allocate_i,  // that entry
  input  pending_t       pending_i,
  input  lane_offsets_t  offsets_i,   // where each lane will find its value in an answer

  input  logic           answer_valid_i,
  output logic           answer_ready_o,
  input  cookie_t        answer_i,
  input  row_t           answer_data_i,

  // The answer again, with what was remembered
  output logic           found_valid_o,
  input  logic           found_ready_i,
  output cookie_t        cookie_o,
  output row_t           data_o,
  output pending_t       pending_o,
  output lane_offsets_t  offsets_o,
  output logic           last_o,

  output logic           idle_o
);
  pending_index_t answer_entry, found_entry;
  logic           looks_up, leaves, free_list_idle;

  assign answer_entry   = pending_index_t'(answer_i.entry);
  assign found_entry    = pending_index_t'(cookie_o.entry);
  assign answer_ready_o = !found_valid_o || found_ready_i;
  assign looks_up       = answer_valid_i && answer_ready_o;
  assign leaves         = found_valid_o && found_ready_i;
  assign idle_o         = !(allocate_i || looks_up || leaves) && free_list_idle;

  always_ff @(posedge clk_i)
    if (!rst_ni)             found_valid_o <= 1'b0;
    else if (answer_ready_o) found_valid_o <= answer_valid_i;

  // ---- Free entries: those on the free list, and those that have never been used ----

  typedef logic [$clog2(PendingEntries + 1)-1:0] count_t;

  logic           has_freed;
  pending_index_t freed;
  count_t         used_q, unused_count;

  lsu_queue #(.Depth(PendingEntries), .Width($bits(pending_index_t))) u_free_list (
    .clk_i, .rst_ni,
    .push_i (leaves && last_o), .data_i(found_entry),
    .valid_o(has_freed), .pop_i(allocate_i && has_freed), .data_o(freed),
    .count_o(unused_count), .idle_o(free_list_idle)
  );

  assign has_entry_o = has_freed || used_q != count_t'(PendingEntries);
  assign entry_o     = has_freed ? freed : pending_index_t'(used_q);

  always_ff @(posedge clk_i)
    if (!rst_ni)                       used_q <= '0;
    else if (allocate_i && !has_freed) used_q <= used_q + 1'b1;

  // ---- The instructions ----

  wg_ram #(.Depth(PendingEntries), .Width($bits(pending_t))) u_pending (
    .clk_i,
    .write_i(allocate_i), .write_address_i(entry_o), .write_data_i(pending_i),
    .read_i (looks_up), .read_address_i(answer_entry), .read_data_o(pending_o)
  );

  always_ff @(posedge clk_i) if (looks_up) cookie_o <= answer_i;

  // ---- What only an answer with data needs ----

  logic brings_data;

  assign brings_data = looks_up && answer_i.lanes != '0;

  wg_ram #(.Depth(PendingEntries), .Width($bits(lane_offsets_t))) u_offsets (
    .clk_i,
    .write_i        (allocate_i && pending_i.ticket.words != '0),
    .write_address_i(entry_o), .write_data_i(offsets_i),
    .read_i         (brings_data), .read_address_i(answer_entry), .read_data_o(offsets_o)
  );

  always_ff @(posedge clk_i) if (brings_data) data_o <= answer_data_i;

  // ---- The sums ----
  // The one written last is forwarded: the RAM may have been read in that same clock.

  logic [PendingEntries-1:0] has_sum_q;  // some of its answers have come
  weight_t                   stored_sum, earlier_sum, sum, forwarded_sum_q;
  pending_index_t            forwarded_entry_q;

  always_ff @(posedge clk_i)
    if (!rst_ni)     has_sum_q              <= '0;
    else if (leaves) has_sum_q[found_entry] <= !last_o;

  wg_ram #(.Depth(PendingEntries), .Width($bits(weight_t))) u_sums (
    .clk_i,
    .write_i(leaves), .write_address_i(found_entry), .write_data_i(sum),
    .read_i (looks_up), .read_address_i(answer_entry), .read_data_o(stored_sum)
  );

  always_ff @(posedge clk_i)
    if (leaves) begin
      forwarded_entry_q <= found_entry;
      forwarded_sum_q   <= sum;
    end

  always_comb
    if (!has_sum_q[found_entry])               earlier_sum = '0;
    else if (forwarded_entry_q == found_entry) earlier_sum = forwarded_sum_q;
    else                                       earlier_sum = stored_sum;

  assign sum    = earlier_sum + cookie_o.weight;
  assign last_o = sum == '0;

  wg_channel_checks #(
    .Width($bits({cookie_o, pending_o, last_o, offsets_o, data_o}))
  ) u_found_checks (
    .clk_i, .rst_ni,
    .valid_i(found_valid_o), .ready_i(found_ready_i),
    .payload_i({cookie_o, pending_o, last_o, offsets_o, data_o})
  );

`ifndef SYNTHESIS
  logic [PendingEntries-1:0] busy_q;

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      busy_q <= '0;
    end else begin
      if (allocate_i)       busy_q[entry_o]     <= 1'b1;
      if (leaves && last_o) busy_q[found_entry] <= 1'b0;
    end

  an_answer_is_for_a_pending_instruction: assert property (@(posedge clk_i) disable iff (!rst_ni)
    answer_valid_i |-> int'(answer_i.entry) < PendingEntries && busy_q[answer_entry]);

  only_a_free_entry_is_allocated: assert property (@(posedge clk_i) disable iff (!rst_ni)
    allocate_i |-> !busy_q[entry_o]);
`endif
endmodule
