// For proofs: how the record of dispatch_proof's warp_monitor follows the registers of the
// scheduler that it watches. These are proved along with the rules, and make the induction go
// through.
`define SCHEDULER u_dispatch.g_scheduler[Scheduler].u_scheduler
`define BUSY      `SCHEDULER.u_scoreboard.u_busy

module warp_invariants
  import dispatch_pkg::*;
#(
  parameter  int Scheduler  = 0,
  parameter  int Slots      = 4,
  parameter  int IssueWidth = 1,
  parameter  int Entries    = 4,
  localparam int Places     = BufferDepth * IssueWidth,
  localparam int Writers    = IssueWidth + 1
) (
  input logic                     watching_i,  // the warp is this scheduler's, and reset is over
  input logic [$clog2(Slots)-1:0] slot_i
);
  typedef logic [2*Entries-1:0]      tags_set_t;
  typedef logic [$clog2(Places):0]   pointer_t;
  typedef logic [$clog2(Places)-1:0] place_t;

  // ---- Busy entries: those that are out, being given, or being released ----
  tags_set_t          banks[Writers], busy, waking;
  logic [Writers-1:0] copies_agree;
  logic               wakes_twice;

  for (genvar b = 0; b < Writers; b++) begin : g_bank
    logic               written;
    logic [Writers-1:0] agrees;

    assign written  = `BUSY.g_writer[b].written_q[slot_i];
    assign banks[b] = written ? `BUSY.g_writer[b].g_copy[b].ram_q[slot_i] : '0;
    for (genvar w = 0; w < Writers; w++) begin : g_copy
      assign agrees[w] = `BUSY.g_writer[w].g_copy[b].ram_q[slot_i] == banks[b];
    end
    assign copies_agree[b] = !written || &agrees;
  end

  always_comb begin
    {busy, waking, wakes_twice} = '0;
    for (int b = 0; b < Writers; b++) busy ^= banks[b];
    for (int r = 0; r < IssueWidth; r++) begin
      if (`SCHEDULER.wake_valid_q[r] && `SCHEDULER.wake_slot[r] == slot_i) begin
        wakes_twice |= (waking & tags_set_t'(1) << `SCHEDULER.wake_q[r].tag) != '0;
        waking      |= tags_set_t'(1) << `SCHEDULER.wake_q[r].tag;
      end
    end
  end

  function automatic logic has_free(tags_set_t entries, int count);
    return $countones(~entries[0+:Entries]) >= count &&
        $countones(~entries[Entries+:Entries]) >= count;
  endfunction

  tags_set_t             held_by_sm;
  logic [IssueWidth-1:0] checking;

  assign held_by_sm = u_monitor.out_q | u_monitor.given;
  assign checking   = `SCHEDULER.check_slot_q == slot_i ? `SCHEDULER.check_valid_q : '0;

  always_comb if (watching_i) begin
    the_copies_agree:      assert (&copies_agree);
    busy_follows_the_pins: assert (busy == (held_by_sm | waking));
    a_tag_wakes_once:      assert (!wakes_twice && (held_by_sm & waking) == '0);
    room_is_as_promised:
      assert (`SCHEDULER.scoreboard_full[slot_i] || has_free(busy, 2 * IssueWidth));
    a_check_has_entries:   assert (checking == '0 || has_free(busy, IssueWidth));
  end

  for (genvar i = 0; i < IssueWidth; i++) begin : g_lane
    instruction_t it;
    assign it = `SCHEDULER.check_q[i];

    always_comb if (watching_i) begin
      a_write_tag_is_due:
        assert (u_monitor.writes_q[0][i] == (checking[i] && has_result(it.result)));
      a_read_tag_is_due:  assert (u_monitor.reads_q[0][i] == (checking[i] && it.reads_late));
      if (u_monitor.is_earlier_q[0][i]) begin
        the_earlier_is_checked: assert (checking[i] && it == u_monitor.earlier_q);
      end
    end
  end

  // ---- The earlier instruction keeps its entry until that is released ----
  tags_set_t tag;
  logic      in_check, pending, entry_holds_it;

  assign tag      = u_monitor.earlier_tag_q | u_monitor.earlier_given;
  assign in_check = u_monitor.is_earlier_q[0] != '0;
  assign pending  = u_monitor.earlier_picked_q && !u_monitor.earlier_released_q &&
                    (u_monitor.by_sources_q ? u_monitor.earlier_q.reads_late
                                            : has_result(u_monitor.earlier_q.result));

  always_comb begin
    entry_holds_it = 1'b0;
    for (int e = 0; e < Entries; e++) begin
      entry_holds_it |= u_monitor.by_sources_q
          ? tag == 1 << (Entries + e) &&
            `SCHEDULER.u_scoreboard.reads_q[slot_i][e] == u_monitor.earlier_q.sources
          : tag == 1 << e &&
              `SCHEDULER.u_scoreboard.writes_q[slot_i][e] == u_monitor.earlier_q.result;
    end
  end

  always_comb if (watching_i) begin
    the_earlier_is_picked_once:
      assert ($countones({u_monitor.is_earlier_q[0], u_monitor.is_earlier_q[1],
          |u_monitor.earlier_tag_q,
                          !u_monitor.earlier_picked_q}) <= 1);
    if (pending && !in_check) its_entry_is_kept: assert (entry_holds_it &&
        (tag & held_by_sm) != '0);
  end

  // ---- The later instruction is where the monitor says, and waits for that entry ----
  pointer_t     stored;
  place_t       place;
  int           lane;  // if it is still in its check
  instruction_t checked;
  logic         must_wait;

  assign stored    = `SCHEDULER.u_buffer.tail_q[slot_i] - `SCHEDULER.u_buffer.head_q[slot_i];
  assign place     = place_t'(`SCHEDULER.u_buffer.head_q[slot_i] + u_monitor.ahead_q);
  assign lane      = IssueWidth > 1 && u_monitor.ahead_q != stored ? 1 : 0;
  assign checked   = `SCHEDULER.check_q[lane];
  assign must_wait = u_monitor.conflict && !u_monitor.earlier_released_q;

  for (genvar r = 1; r < IssueWidth; r++) begin : g_copy
    always_comb if (watching_i && u_monitor.later_waits_q &&
        u_monitor.ahead_q < stored && must_wait)
      the_copy_has_the_tag:
        assert ((`SCHEDULER.u_masks.g_wake[r].g_copy.masks_copy_q[slot_i][place] & tag) != '0);
  end

  always_comb if (watching_i) begin
    the_counts_agree: assert (u_monitor.held_q == stored + $countones(checking));
    if (u_monitor.later_waits_q) begin
      the_later_is_held: assert (u_monitor.later_picked_q && u_monitor.ahead_q < u_monitor.held_q);
      if (u_monitor.in_order_q) the_earlier_came_first: assert (u_monitor.earlier_picked_q);
      if (must_wait) the_earlier_is_pending: assert (pending);
      if (u_monitor.ahead_q < stored) begin
        the_buffer_has_it:
          assert (`SCHEDULER.u_buffer.entries_q[slot_i][place] == u_monitor.later_demand_o);
        if (must_wait) begin
          its_mask_has_the_tag:
            assert (!in_check && (`SCHEDULER.u_masks.masks_q[slot_i][place] & tag) != '0);
          it_is_blocked:        assert (`SCHEDULER.u_buffer.hazards_q[slot_i][place].blocked);
          it_is_not_ready:      assert (u_monitor.ahead_q != '0 || !`SCHEDULER.ready[slot_i]);
        end
      end else begin
        the_check_has_it: assert (checked == u_monitor.later_q);
        if (must_wait) it_comes_second: assert (u_monitor.is_earlier_q[0] >> lane == '0);
      end
    end
  end
endmodule

`undef SCHEDULER
`undef BUSY
