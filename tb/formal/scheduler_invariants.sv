// For proofs: what holds of the registers of one scheduler in dispatch_proof, in every state that
// it can reach. These are proved along with the rules, and make the induction go through.
`define SCHEDULER u_dispatch.g_scheduler[Scheduler].u_scheduler
`define TIMERS    u_dispatch.g_scheduler[Scheduler].u_timers

module scheduler_invariants
  import dispatch_pkg::*;
#(
  parameter  int Scheduler     = 0,
  parameter  int Slots         = 4,
  parameter  int IssueWidth    = 1,
  parameter  int Ports         = 4,
  parameter  int ExclusivePort = 'b0010,
  parameter  int LongestHold   = 3,
  localparam int Places        = BufferDepth * IssueWidth
) (
  input logic rst_ni
);
  typedef logic [$clog2(Places):0]   pointer_t;
  typedef logic [$clog2(Places)-1:0] place_t;

  function automatic logic is_legal(demand_t it);
    return it.hold inside {[1:LongestHold]} && it.ports inside {[1:2**Ports-1]} &&
           (!it.exclusive || (ExclusivePort != 0 && it.ports == ports_t'(ExclusivePort)));
  endfunction

  // ---- The check ----
  logic [IssueWidth-1:0] checking;
  assign checking = `SCHEDULER.check_valid_q;

  always_comb if (rst_ni) lane_0_is_checked_first: assert (checking == '0 || checking[0]);

  for (genvar i = 0; i < IssueWidth; i++) begin : g_lane
    always_comb if (rst_ni && checking[i]) begin
      what_is_checked_is_legal: assert (is_legal(`SCHEDULER.check_q[i].demand));
    end
  end

  // ---- Each warp's buffer, and its bits of the ready vector ----
  logic [Slots-1:0][Ports-1:0] requests;

  for (genvar w = 0; w < Slots; w++) begin : g_warp
    pointer_t         head, held;
    demand_t          first;
    logic [Ports-1:0] can_use;
    logic             all_legal;

    assign head        = `SCHEDULER.u_buffer.head_q[w];
    assign held        = `SCHEDULER.u_buffer.tail_q[w] - head;
    assign first       = `SCHEDULER.u_buffer.entries_q[w][place_t'(head)];
    assign requests[w] = `SCHEDULER.ready[w] ? can_use : '0;

    always_comb for (int p = 0; p < Ports; p++) can_use[p] = `SCHEDULER.can_use[p][w];

    always_comb begin
      all_legal = 1'b1;
      for (int place = 0; place < Places; place++) begin
        if (pointer_t'(place_t'(place - head)) < held) begin
          all_legal &= is_legal(`SCHEDULER.u_buffer.entries_q[w][place]);
        end
      end
    end

    always_comb if (rst_ni) begin
      the_ring_is_in_bounds:     assert (held <= Places);
      what_it_holds_is_legal:    assert (all_legal);
      full_follows_the_ring:
        assert (`SCHEDULER.buffer_full[w] == held > Places - 2 * IssueWidth);
      present_follows_the_ring:  assert (`SCHEDULER.present[w] == (held != '0));
      a_ready_warp_is_present:   assert (!`SCHEDULER.ready[w] || held != '0);
      if (checking[0] && `SCHEDULER.check_slot_q == w) begin
        a_check_has_room: assert (held <= Places - IssueWidth);
      end
      if (held != '0) begin
        exclusive_is_the_firsts: assert (`SCHEDULER.exclusive[w] == first.exclusive);
        ports_are_the_firsts:    assert (can_use == (first.exclusive ? '0 : Ports'(first.ports)));
      end
    end
  end

  logic [Ports-1:0] request;

  always_comb begin
    request = '0;
    for (int w = 0; w < Slots; w++) request |= requests[w];
  end

  // ---- The policy's order of age, and the timers ----
  logic is_total, is_transitive, timers_in_range;

  always_comb begin
    {is_total, is_transitive, timers_in_range} = '1;
    for (int a = 0; a < Slots; a++) begin
      for (int b = 0; b < Slots; b++) begin
        automatic logic [Slots-1:0] before_a = `SCHEDULER.u_policy.u_age.older_q[a];
        automatic logic [Slots-1:0] before_b = `SCHEDULER.u_policy.u_age.older_q[b];
        is_total      &= a == b ? !before_a[a] : before_a[b] != before_b[a];
        is_transitive &= !before_a[b] || (before_b & ~before_a) == '0;
      end
    end
    for (int p = 0; p < Ports; p++) begin
      timers_in_range &= !`TIMERS.busy_o[p] || `TIMERS.left_q[p] inside {[2:LongestHold]};
    end
  end

  always_comb if (rst_ni) begin
    requests_follow_the_ready_warps: assert (`SCHEDULER.request_o == request);
    age_is_an_order:                 assert (is_total && is_transitive);
    one_warp_at_most_is_greedy:      assert ($countones(`SCHEDULER.u_policy.greedy_q) <= 1);
    busy_timers_are_in_range:        assert (timers_in_range);
  end
endmodule

`undef SCHEDULER
`undef TIMERS
