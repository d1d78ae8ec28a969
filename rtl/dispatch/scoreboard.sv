// The scoreboard of one scheduler: what each warp's unfinished instructions will write or read.
//
//     LD   R4, [R2]     takes write entry 0, for R4
//     IADD R5, R4, R1   finds R4 there, so its mask is {0}; it takes entry 1, for R5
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

  // ---- Allocation ----
  logic [IssueWidth-1:0]           wants_write, wants_read;
  logic [WriteEntries-1:0]         write_grant[IssueWidth];
  logic [ReadEntries-1:0]          read_grant[IssueWidth];
  logic [$clog2(WriteEntries)-1:0] write_index[IssueWidth];
  logic [$clog2(ReadEntries)-1:0]  read_index[IssueWidth];
  tags_t [IssueWidth-1:0]          tags_d;

  entry_allocator #(.Entries(WriteEntries), .IssueWidth(IssueWidth)) u_writes (
    .busy_i(busy.writes), .request_i(wants_write),
    .grant_o(write_grant), .index_o(write_index), .busy_o(busy_after.writes)
  );

  entry_allocator #(.Entries(ReadEntries), .IssueWidth(IssueWidth)) u_reads (
    .busy_i(busy.reads), .request_i(wants_read),
    .grant_o(read_grant), .index_o(read_index), .busy_o(busy_after.reads)
  );

  for (genvar i = 0; i < IssueWidth; i++) begin : g_tags
    assign wants_write[i]  = check_valid_i[i] && has_result(check_i[i].result);
    assign wants_read[i]   = check_valid_i[i] && check_i[i].reads_late;
    assign tags_d[i].write = tag_t'(write_index[i]);
    assign tags_d[i].read  = wants_read[i] ? tag_t'(WriteEntries) + tag_t'(read_index[i]) : '0;
  end

  always_comb begin
    new_loads_o = '0;
    for (int i = 0; i < IssueWidth; i++) if (check_i[i].is_load) new_loads_o |= write_grant[i];
  end

  always_ff @(posedge clk_i)
    if (check_valid_i[0]) begin
      tags_o <= tags_d;
      for (int i = 0; i < IssueWidth; i++) begin
        if (wants_write[i]) writes_q[check_slot_i][write_index[i]] <= check_i[i].result;
        if (wants_read[i])  reads_q[check_slot_i][read_index[i]]   <= check_i[i].sources;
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

      assign on_first = '{reads:  after_read  ? read_grant[0]  : '0,
                          writes: after_write ? write_grant[0] : '0};
    end else begin : g_first
      assign on_first = '0;

      logic unused_grant;  // only a second instruction looks at it
      assign unused_grant = ^read_grant[0];
    end

    assign depends_o[i] = on_earlier | on_first;
  end

  // ---- Room, for the check that may be under way and for the next from decode ----
  // Row r is what release r leaves of its warp's entries, and the last is what the check leaves.
  logic [Releases:0] too_few;
  logic [Slots-1:0]  full_d;

  for (genvar row = 0; row <= Releases; row++) begin : g_room
    entries_t entries;
    logic     writes_full, reads_full;

    if (row < Releases) begin : g_release
      assign entries = still_busy_o[row];
    end else begin : g_check
      assign entries = busy_after;
    end

    room_check #(.Entries(WriteEntries), .Needed(2 * IssueWidth)) u_writes (
      .busy_i(entries.writes), .full_o(writes_full)
    );
    room_check #(.Entries(ReadEntries), .Needed(2 * IssueWidth)) u_reads (
      .busy_i(entries.reads), .full_o(reads_full)
    );

    assign too_few[row] = writes_full || reads_full;
  end

  // A release can only make room, and a check can only take it.
  always_comb begin
    full_d = full_o;
    for (int r = 0; r < Releases; r++) begin
      if (release_valid_i[r] && full_o[release_slot[r]]) begin
        if (!too_few[r]) full_d[release_slot[r]] = 1'b0;
      end
    end
    if (check_valid_i[0] && too_few[Releases]) full_d[check_slot_i] = 1'b1;
  end

  always_ff @(posedge clk_i)
    if (!rst_ni) full_o <= '0;
    else         full_o <= full_d;

`ifndef SYNTHESIS
  a_check_finds_free_entries: assert property (@(posedge clk_i) disable iff (!rst_ni)
    check_valid_i[0] |-> !(&busy.writes || &busy.reads));

  for (genvar r = 0; r < Releases; r++) begin : g_rules
    logic was_busy;
    assign was_busy = (before_release[r] & released[r]) != '0;

    a_release_names_a_warp: assert property (@(posedge clk_i) disable iff (!rst_ni)
      release_valid_i[r] |-> int'(release_i[r].slot) < Slots);
    a_release_names_a_busy_entry: assert property (@(posedge clk_i) disable iff (!rst_ni)
      release_valid_i[r] |-> was_busy);

    // Its busy bit would be flipped twice, and stay set for ever.
    for (genvar other = 0; other < r; other++) begin : g_other
      no_tag_is_released_twice_at_once: assert property (@(posedge clk_i) disable iff (!rst_ni)
        release_valid_i[r] && release_valid_i[other] |-> release_i[r] != release_i[other]);
    end
  end
`endif
endmodule
