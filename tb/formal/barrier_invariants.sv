// Inside barrier_proof, to make it inductive: the unit's state is the definition's, once the event
// in S2 and the checks after an exit have been done.
module barrier_invariants
  import control_pkg::*;
#(
  parameter int Warps = 3, Blocks = 2, Used = 2
) ();
  typedef logic [Warps-1:0] warps_t;

  // As in barrier_table
  typedef struct packed {
    warps_t      arrived, waiting;
    warp_count_t count;
    logic        for_all;
    tally_t      tally;
  } entry_t;

  logic   arrives, exits, checks;
  warps_t warp;

  assign arrives = u_unit.event_q == EventArrive;
  assign exits   = u_unit.event_q == EventExit;
  assign checks  = u_unit.event_q == EventCheck;
  assign warp    = warps_t'(1) << u_unit.slot_q;

  // Of each barrier: the warps that go on waiting, and those that are about to be released.
  warps_t [Blocks-1:0][Used-1:0] staying, leaving;

  for (genvar b = 0; b < Blocks; b++) begin : g_block
    logic   is_known, is_current, is_starting;
    warps_t live;

    assign is_known    = barrier_proof.rst_n && barrier_proof.has_started_q[b];
    assign is_current  = u_unit.block_q == b;
    assign is_starting = barrier_proof.starting_q[b];
    assign live        = barrier_proof.live_q[b];

    always_comb if (barrier_proof.rst_n) begin
      the_live_agree:
        assert (live == (u_unit.u_table.live_q[b] & ~(exits && is_current ? warp : '0)));
      if (is_known) the_starts_agree: assert (u_unit.u_table.all_started_q[b] == !is_starting);
      if (is_starting) its_warps_were_given: assert ((live & ~barrier_proof.given_q) == '0);
      if (!is_known) begin
        an_unused_place_is_left_alone:
          assert (live == '0 && !is_starting && barrier_proof.barriers_q[b] == '0 &&
                  !(is_current && (arrives || exits || checks)));
      end
    end

    for (genvar w = 0; w < Warps; w++) begin : g_warp
      always_comb if (is_known && live[w]) knows_its_block: assert (u_unit.block_of_q[w] == b);
    end

    for (genvar n = 0; n < Used; n++) begin : g_barrier
      entry_t stored, entry;
      logic   is_in_s2, is_arrived_at, is_checked, for_all, completes;
      warps_t arrived, waiting;

      assign stored        = u_unit.u_table.u_entries.u_ram.words[b*Barriers + n];
      assign entry         = u_unit.u_table.in_use_q[b][n] ? stored : '0;
      assign is_in_s2      = is_current && u_unit.u_table.barrier_q == n;
      assign is_arrived_at = arrives && is_in_s2;
      assign is_checked    = checks && is_in_s2 || is_current && u_unit.unchecked[n];

      assign arrived   = entry.arrived | (is_arrived_at ? warp : '0);
      assign waiting   = entry.waiting | (is_arrived_at && u_unit.s1_q.arrival.waits ? warp : '0);
      assign for_all   = is_arrived_at ? u_unit.s1_q.arrival.expected == '0 : entry.for_all;
      assign completes = for_all ? !is_starting && (live & ~arrived) == '0 :
                         is_arrived_at && $countones(arrived) >= u_unit.s1_q.arrival.expected;

      assign staying[b][n] = is_known && !completes ? waiting : '0;
      assign leaving[b][n] = is_known && completes ? waiting : '0;

      always_comb if (is_known) begin
        the_barriers_agree:
          assert (barrier_proof.barriers_q[b][n] == (completes ? '0 : {arrived, waiting, for_all}));
        counts_each_warp_once:     assert (entry.count == $countones(entry.arrived));
        waiting_warps_are_live:    assert ((waiting & ~live) == '0);
        a_completion_will_be_seen: assert (!completes || is_arrived_at || is_checked);
        if (is_starting) its_arrivals_were_given: assert ((arrived & ~barrier_proof.given_q) == '0);
        if (is_in_s2 && (arrives || checks)) begin
          it_was_looked_up: assert (u_unit.u_table.stored == stored);
        end
      end
    end
  end

  // A stopped warp is in just one place.
  localparam int Places = 2 * Blocks * Used + 2;

  warps_t [Places-1:0] places;
  warps_t              passing, anywhere, twice, owed;

  assign passing = u_unit.goes_on ? warp : '0;
  assign places  = {staying, leaving, passing, barrier_proof.resume};

  always_comb begin
    {anywhere, twice, owed} = '0;
    for (int i = 0; i < Places; i++) begin
      twice    |= anywhere & places[i];
      anywhere |= places[i];
      if (i < Places - Blocks * Used) owed = anywhere;
    end
  end

  always_comb if (!barrier_proof.rst_n) begin
    nothing_has_begun:
      assert ({barrier_proof.live_q, barrier_proof.barriers_q, barrier_proof.has_started_q,
               barrier_proof.starting_q, barrier_proof.stopped_q, barrier_proof.owed_q} == '0);
  end else begin
    the_stopped_agree:     assert (barrier_proof.stopped_q == anywhere && twice == '0);
    the_owed_agree:        assert (barrier_proof.owed_q == owed);
    the_stopped_are_live:  assert ((anywhere & ~barrier_proof.any_live) == '0);
    one_block_starts:      assert ($countones(barrier_proof.starting_q) <= 1);
    checks_follow_an_exit: assert (checks || u_unit.unchecked_q == '0);
    the_queue_has_a_count: assert (u_unit.u_results.count_o <= 2);
    if (arrives) begin
      it_names_a_used_barrier: assert (u_unit.u_table.barrier_q < Used);
      it_arrives_in_its_block: assert ((barrier_proof.live_q[u_unit.block_q] & warp) != '0);
    end
  end
endmodule
