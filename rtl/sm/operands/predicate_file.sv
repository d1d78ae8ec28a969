// The predicates of one scheduler's warps, a bit for each lane. All seven of a warp are one word of
// a RAM, so one read serves all that an instruction names. A read has latency 1.
//
// A write changes only some lanes, and takes two clocks:
//   S1 fetch: read the old value, from a second copy of the RAM
//   S2 merge: put the new lanes in, and write that predicate to both copies
//
// As in register_file, a predicate reads as zeros from its warp's start until it is written.
module predicate_file
  import sm_pkg::*;
  import operand_pkg::*;
#(
  parameter int Schedulers = 2, Warps = 48
) (
  input  logic              clk_i, rst_ni,

  input  logic              clear_i,
  input  warp_t             clear_warp_i,

  input  logic              read_i,
  input  warp_t             read_warp_i,
  input  predicate_names_t  read_names_i,
  output predicate_values_t read_values_o,

  input  logic              write_valid_i,
  input  predicate_write_t  write_i
);
  localparam int Slots = (Warps + Schedulers - 1) / Schedulers;

  typedef logic [(Slots > 1 ? $clog2(Slots) : 1)-1:0] slot_t;
  typedef logic [Predicates-1:0]                      set_t;
  typedef lanes_t [Predicates-1:0]                    file_word_t;

  function automatic slot_t slot_of(warp_t warp);
    return slot_t'(32'(warp) / Schedulers);
  endfunction

  // ---- Which predicates have been written ----

  set_t written_q[Slots];

  always_ff @(posedge clk_i) begin
    if (write_valid_i) written_q[slot_of(write_i.warp)][write_i.index] <= 1'b1;
    if (clear_i)       written_q[slot_of(clear_warp_i)]                <= '0;
  end

  // ---- Write, S1: fetch ----

  typedef struct packed {
    predicate_write_t write;
    logic             was_written;
  } s1_t;

  s1_t        s1_d, s1_q;
  logic       s1_valid_q;
  file_word_t old_word;

  assign s1_d = '{write: write_i, was_written: written_q[slot_of(write_i.warp)][write_i.index]};

  always_ff @(posedge clk_i) if (write_valid_i) s1_q <= s1_d;
  always_ff @(posedge clk_i) s1_valid_q <= rst_ni && write_valid_i;

  // ---- Write, S2: merge ----

  lanes_t old_values, merged;
  set_t   enables;

  assign old_values = s1_q.was_written ? old_word[s1_q.write.index] : '0;
  assign merged     = (s1_q.write.values & s1_q.write.lanes) | (old_values & ~s1_q.write.lanes);
  assign enables    = set_t'(s1_valid_q) << s1_q.write.index;

  wg_ram #(.Depth(Slots), .Width($bits(file_word_t)), .Parts(Predicates)) u_merge_copy (
    .clk_i,
    .write_i(enables), .write_address_i(slot_of(s1_q.write.warp)),
    .write_data_i({Predicates{merged}}),
    .read_i (write_valid_i), .read_address_i(slot_of(write_i.warp)), .read_data_o(old_word)
  );

  // ---- Read ----

  file_word_t       read_word;
  set_t             read_written_q;
  predicate_names_t names_q;
  lanes_t           by_index[Predicates+1];

  wg_ram #(.Depth(Slots), .Width($bits(file_word_t)), .Parts(Predicates)) u_read_copy (
    .clk_i,
    .write_i(enables), .write_address_i(slot_of(s1_q.write.warp)),
    .write_data_i({Predicates{merged}}),
    .read_i, .read_address_i(slot_of(read_warp_i)), .read_data_o(read_word)
  );

  always_ff @(posedge clk_i) if (read_i) names_q <= read_names_i;
  always_ff @(posedge clk_i) if (read_i) read_written_q <= written_q[slot_of(read_warp_i)];

  always_comb begin
    for (int p = 0; p < Predicates; p++) by_index[p] = read_written_q[p] ? read_word[p] : '0;
    by_index[decode_pkg::TruePredicate] = '1;
  end

  always_comb
    for (int r = 0; r < PredicateReads; r++) begin
      read_values_o[r] = by_index[names_q[r].index] ^ {WarpSize{names_q[r].negated}};
    end

`ifndef SYNTHESIS
  // The scoreboard sees to this, so the merge needs no bypass.
  no_predicate_is_written_in_two_clocks_running:
    assert property (@(posedge clk_i) disable iff (!rst_ni)
      write_valid_i && s1_valid_q |->
        write_i.warp != s1_q.write.warp || write_i.index != s1_q.write.index);
  pt_is_never_written: assert property (@(posedge clk_i) disable iff (!rst_ni)
    write_valid_i |-> write_i.index != decode_pkg::TruePredicate);
`endif
endmodule
