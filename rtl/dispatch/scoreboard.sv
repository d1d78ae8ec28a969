// The scoreboard of one scheduler: what each warp's unfinished instructions will write or read.
//
// An instruction is checked once, as it enters the instruction buffer. It is compared with its
// warp's busy entries, which gives its dependency mask, and then takes entries of its own: a write
// entry if it has a result, and a read entry if it reads its sources late. An entry's number is its
// tag, and a release of that tag frees it.
//
//          tags:  0 ........ WriteEntries-1   WriteEntries ..... Tags-1
//   a warp's     | result | result | ...    | sources | sources | ...  |
//   rows of RAM  |  busy  |  busy  | ...    |  busy   |  busy   | ...  |
//
// A check and a release each take one clock, and their slots must come from registers.
module scoreboard
  import dispatch_pkg::*;
#(
  parameter  int Slots        = 24,
  parameter  int IssueWidth   = 1,
  parameter  int WriteEntries = 40,
  parameter  int ReadEntries  = 8,
  parameter  int Releases     = 1,
  localparam int Tags         = WriteEntries + ReadEntries,
  localparam int SlotBits     = Slots > 1 ? $clog2(Slots) : 1
) (
  input  logic                          clk_i, rst_ni,

  // Check: instructions of one warp, in program order
  input  logic [IssueWidth-1:0]         check_valid_i,
  input  logic [SlotBits-1:0]           check_slot_i,
  input  instruction_t [IssueWidth-1:0] check_i,
  output logic [Tags-1:0]               check_busy_o,  // the warp's entries, before these
  output logic [Tags-1:0]               depends_o[IssueWidth],
  output logic [WriteEntries-1:0]       new_loads_o,   // the entries that loads take
  output tags_t [IssueWidth-1:0]        tags_o,        // in the next clock

  input  logic [Releases-1:0]           release_valid_i,
  input  release_t [Releases-1:0]       release_i,
  output logic [Tags-1:0]               still_busy_o[Releases],  // that warp's entries

  output logic [Slots-1:0]              full_o  // too few free entries for two more checks
);
  typedef struct packed {
    logic [ReadEntries-1:0]  reads;
    logic [WriteEntries-1:0] writes;
  } entries_t;  // a set of them, by tag

  result_t  [WriteEntries-1:0] writes_q[2**SlotBits];
  sources_t [ReadEntries-1:0]  reads_q[2**SlotBits];

  function automatic entries_t lowest_free(entries_t busy_entries);
    return '{writes: WriteEntries'(lowest(~set_t'(busy_entries.writes), WriteEntries)),
             reads:  ReadEntries'(lowest(~set_t'(busy_entries.reads), ReadEntries))};
  endfunction

  // ---- Busy bits: a release flips one to 0, and a check flips some to 1 ----
  logic [SlotBits-1:0] release_slot[Releases];
  logic [Tags-1:0]     released[Releases], before_release[Releases], before_check;
  entries_t            busy, busy_after;  // of the warp being checked

  for (genvar r = 0; r < Releases; r++) begin : g_release
    assign release_slot[r] = SlotBits'(release_i[r].slot);
    assign released[r]     = Tags'(1) << release_i[r].tag;
    assign still_busy_o[r] = before_release[r] & ~released_from(release_slot[r]);
  end

  busy_bits #(.Slots(Slots), .Tags(Tags), .Releases(Releases)) u_busy (
    .clk_i, .rst_ni,
    .set_valid_i(check_valid_i[0]), .set_slot_i(check_slot_i), .set_row_o(before_check),
    .set_i(busy_after & ~busy),
    .clear_valid_i(release_valid_i), .clear_slot_i(release_slot), .clear_row_o(before_release),
    .clear_i(released)
  );

  // An entry counts as free from the clock of its release.
  function automatic logic [Tags-1:0] released_from(logic [SlotBits-1:0] slot);
    logic [Tags-1:0] tags = '0;
    for (int r = 0; r < Releases; r++) begin
      if (release_valid_i[r] && release_slot[r] == slot) tags |= released[r];
    end
    return tags;
  endfunction

  assign busy         = before_check & ~released_from(check_slot_i);
  assign check_busy_o = busy;

  // ---- Allocation: each instruction takes the lowest free entries ----
  entries_t               taken[IssueWidth];
  tags_t [IssueWidth-1:0] tags_d;

  always_comb begin
    busy_after  = busy;
    new_loads_o = '0;
    for (int i = 0; i < IssueWidth; i++) begin
      taken[i]  = '0;
      tags_d[i] = '0;
      if (check_valid_i[i] && has_result(check_i[i].result)) begin
        taken[i].writes = WriteEntries'(lowest(~set_t'(busy_after.writes), WriteEntries));
        tags_d[i].write = encode(set_t'(taken[i].writes));
        if (check_i[i].is_load) new_loads_o |= taken[i].writes;
      end
      if (check_valid_i[i] && check_i[i].reads_late) begin
        taken[i].reads = ReadEntries'(lowest(~set_t'(busy_after.reads), ReadEntries));
        tags_d[i].read = encode(set_t'(taken[i].reads) << WriteEntries);
      end
      busy_after |= taken[i];
    end
  end

  always_ff @(posedge clk_i)
    if (check_valid_i[0]) begin
      tags_o <= tags_d;
      for (int i = 0; i < IssueWidth; i++) begin
        if (taken[i].writes != '0) begin
          writes_q[check_slot_i][$clog2(WriteEntries)'(tags_d[i].write)] <= check_i[i].result;
        end
        if (taken[i].reads != '0) begin
          reads_q[check_slot_i][$clog2(ReadEntries)'(tags_d[i].read - tag_t'(WriteEntries))] <=
              check_i[i].sources;
        end
      end
    end

  // ---- Hazards ----
  for (genvar i = 0; i < IssueWidth; i++) begin : g_check
    entries_t on_earlier, on_first;

    hazard_check #(.WriteEntries(WriteEntries), .ReadEntries(ReadEntries)) u_earlier (
      .sources_i(check_i[i].sources), .predicates_i(check_i[i].predicates),
      .result_i(check_i[i].result),
      .writing_i(busy.writes), .writes_i(writes_q[check_slot_i]), .after_write_o(on_earlier.writes),
      .reading_i(busy.reads), .reads_i(reads_q[check_slot_i]), .after_read_o(on_earlier.reads)
    );

    // The second of two is also compared with the first, whose entries are not yet in the RAM.
    if (i > 0) begin : g_second
      logic after_write, after_read;

      hazard_check #(.WriteEntries(1), .ReadEntries(1)) u_first (
        .sources_i(check_i[i].sources), .predicates_i(check_i[i].predicates),
        .result_i(check_i[i].result),
        .writing_i(1'b1), .writes_i(check_i[0].result), .after_write_o(after_write),
        .reading_i(1'b1), .reads_i(check_i[0].sources), .after_read_o(after_read)
      );

      assign on_first = taken[0] & {{ReadEntries{after_read}}, {WriteEntries{after_write}}};
    end else begin : g_first
      assign on_first = '0;
    end

    assign depends_o[i] = on_earlier | on_first;
  end

  // ---- Room, for the check that may be under way and for the next from decode ----
  function automatic logic is_full(entries_t busy_entries);
    entries_t filled = busy_entries;
    for (int more = 1; more < 2 * IssueWidth; more++) filled |= lowest_free(filled);
    return &filled.writes || &filled.reads;
  endfunction

  logic [Slots-1:0] relieved, filled_up;

  always_comb begin
    relieved = '0;
    for (int r = 0; r < Releases; r++) begin
      if (release_valid_i[r] && (full_o & Slots'(1) << release_slot[r]) != '0) begin
        relieved |= Slots'(!is_full(still_busy_o[r])) << release_slot[r];
      end
    end
  end

  always_comb begin
    filled_up = '0;
    if (check_valid_i[0]) filled_up = Slots'(is_full(busy_after)) << check_slot_i;
  end

  always_ff @(posedge clk_i) begin
    if (check_valid_i[0] || release_valid_i != '0) full_o <= full_o & ~relieved | filled_up;
    if (!rst_ni) full_o <= '0;
  end

`ifndef SYNTHESIS
  entries_t first_takes, first_awaits;
  assign first_takes  = taken[0];
  assign first_awaits = depends_o[0];

  a_check_finds_free_entries: assert property (@(posedge clk_i) disable iff (!rst_ni)
    check_valid_i[0] |-> !(&busy.writes || &busy.reads));
  a_busy_entry_is_not_taken: assert property (@(posedge clk_i) disable iff (!rst_ni)
    check_valid_i[0] |-> (first_takes & busy) == '0);
  only_busy_entries_are_awaited: assert property (@(posedge clk_i) disable iff (!rst_ni)
    check_valid_i[0] |-> (first_awaits & ~busy) == '0);

  for (genvar r = 0; r < Releases; r++) begin : g_rules
    logic was_busy;
    assign was_busy = (before_release[r] & released[r]) != '0;

    a_release_names_a_warp: assert property (@(posedge clk_i) disable iff (!rst_ni)
      release_valid_i[r] |-> int'(release_i[r].slot) < Slots);
    a_release_names_a_busy_entry: assert property (@(posedge clk_i) disable iff (!rst_ni)
      release_valid_i[r] |-> was_busy);
  end
`endif
endmodule
