// What the dispatch unit guarantees in every clock of every run, whatever is decoded or released.
//
// The solver drives the inputs, and picks any one warp for warp_monitor to hold to the rules of
// order and hazards. This module holds all warps to the rules of ports. The defaults are GF100's
// ports, with 8 warps and a small scoreboard.
module dispatch_proof
  import dispatch_pkg::*;
#(
  parameter  int IssueWidth    = 1,
  parameter  int Slots         = 4,  // warps of each scheduler, a power of two
  parameter  int Quads         = 2,  // of registers; 0 for instructions that have no hazards
  parameter  int Ports         = 4,
  parameter  int SharedPorts   = 'b1100,
  parameter  int ExclusivePort = 'b0010,
  parameter  int LongestHold   = 3,
  parameter  int LongestWait   = 0,  // if not 0, the clocks that a ready warp may go without a port
  localparam int Schedulers    = 2,
  localparam int Entries       = 4,  // of each kind
  localparam int Tags          = 2 * Entries
) (
  input logic                                          clk_i,
  input logic                                          policy_i,
  input logic [$clog2(Schedulers * Slots)-1:0]         warp_i,
  input logic [Ports-1:0]                              stalled_i,
  input logic [Schedulers-1:0][IssueWidth-1:0]         decode_valid_i, release_valid_i,
  input slot_t [Schedulers-1:0]                        decode_slot_i,
  input logic [Schedulers-1:0]                         decode_launch_i,
  input instruction_t [Schedulers-1:0][IssueWidth-1:0] decode_i,
  input release_t [Schedulers-1:0][IssueWidth-1:0]     release_i,
  input logic [IssueWidth-1:0]                         pick_earlier_i, pick_later_i,
  input logic                                          pick_sources_i
);
  // A wait is bounded only under round-robin and with no stalls.
  localparam bit Waiting = LongestWait != 0;

  // ---- Legal inputs. The first clock is the reset, and chooses the policy and the warp. ----
  logic                     rst_n = 1'b0;
  logic                     round_robin, round_robin_q, own;  // own: the warp's scheduler
  logic [$clog2(Slots)-1:0] slot;
  logic [Ports-1:0]         stalled, stalled_q;

  assign round_robin = Waiting || (rst_n ? round_robin_q : policy_i);
  assign stalled     = Waiting ? '0 : stalled_i;

  always_ff @(posedge clk_i) begin
    {rst_n, round_robin_q, stalled_q} <= {1'b1, round_robin, stalled};
    if (!rst_n) {slot, own} <= warp_i;
  end

  logic [Schedulers-1:0][IssueWidth-1:0]         decode_valid, release_valid;
  slot_t [Schedulers-1:0]                        decode_slot;
  instruction_t [Schedulers-1:0][IssueWidth-1:0] decode;
  release_t [Schedulers-1:0][IssueWidth-1:0]     releases;

  for (genvar s = 0; s < Schedulers; s++) begin : g_inputs
    assign decode_valid[s]  = rst_n && decode_valid_i[s][0] ? decode_valid_i[s] : '0;
    assign decode_slot[s]   = decode_slot_i[s] & slot_t'(Slots - 1);
    assign release_valid[s] = rst_n && Quads != 0 ? release_valid_i[s] : '0;

    for (genvar i = 0; i < IssueWidth; i++) begin : g_lane
      legal_instruction #(
        .Quads(Quads), .Ports(Ports), .ExclusivePort(ExclusivePort), .LongestHold(LongestHold)
      ) u_legal (.free_i(decode_i[s][i]), .legal_o(decode[s][i]));

      assign releases[s][i] = release_i[s][i] & release_t'{slot: Slots - 1, tag: Tags - 1};
    end
  end

  // ---- The unit ----
  logic [Schedulers-1:0][Slots-1:0]        decode_ready, awaits_fetch, awaits_result, awaits_load;
  tags_t [Schedulers-1:0][IssueWidth-1:0]  tags;
  logic [Schedulers-1:0][IssueWidth-1:0]   issue_valid;
  slot_t [Schedulers-1:0]                  issue_slot;
  ports_t [Schedulers-1:0][IssueWidth-1:0] issue_port;
  logic                                    idle;

  dispatch_unit #(
    .Schedulers(Schedulers), .Warps(Schedulers * Slots), .Ports(Ports), .SharedPorts(SharedPorts),
    .ExclusivePort(ExclusivePort), .IssueWidth(IssueWidth), .WriteEntries(Entries),
    .ReadEntries(Entries)
  ) u_dispatch (
    .clk_i, .decode_launch_i, .rst_ni(rst_n), .round_robin_i(round_robin),
    .stalled_ports_i(stalled), .at_barrier_i('0),
    .decode_valid_i(decode_valid), .decode_slot_i(decode_slot), .decode_i(decode),
    .decode_ready_o(decode_ready), .tags_o(tags),
    .release_valid_i(release_valid), .release_i(releases),
    .issue_valid_o(issue_valid), .issue_slot_o(issue_slot), .issue_port_o(issue_port),
    .awaits_fetch_o(awaits_fetch), .awaits_result_o(awaits_result), .awaits_load_o(awaits_load),
    .idle_o(idle)
  );

  // ---- The warp ----
  logic [IssueWidth-1:0] taken, issues, later_issues;
  logic [Tags-1:0]       released;
  logic                  released_twice;
  demand_t               later;

  assign taken  = decode_slot[own] == slot && decode_ready[own][slot] ? decode_valid[own] : '0;
  assign issues = rst_n && issue_slot[own] == slot ? issue_valid[own] : '0;

  always_comb begin
    {released, released_twice} = '0;
    for (int i = 0; i < IssueWidth; i++) begin
      if (release_valid[own][i] && releases[own][i].slot == slot) begin
        released_twice |= released[releases[own][i].tag];
        released       |= Tags'(1) << releases[own][i].tag;
      end
    end
  end

  warp_monitor #(.IssueWidth(IssueWidth), .Tags(Tags)) u_monitor (
    .clk_i, .pick_earlier_i, .pick_later_i, .pick_sources_i, .rst_ni(rst_n),
    .taken_i(taken), .decode_i(decode[own]), .tags_i(tags[own]), .released_i(released),
    .issue_valid_i(issues), .later_issues_o(later_issues), .later_demand_o(later)
  );

  // ---- The ports: all issues of one clock, and the hold of the monitor's later instruction ----
  ports_t taken_by[Schedulers], later_port, held_port_q, closed_to_other;
  logic   double_booked, other_is_exclusive;
  hold_t  held_for_q;

  always_comb begin
    {later_port, double_booked} = '0;
    for (int s = 0; s < Schedulers; s++) begin
      taken_by[s] = '0;
      for (int i = 0; i < IssueWidth; i++) begin
        if (issue_valid[s][i]) begin
          double_booked |= (issue_port[s][i] & (taken_by[s] | ports_t'(stalled_q))) != '0;
          taken_by[s]   |= issue_port[s][i];
        end
      end
    end
    double_booked |= (taken_by[0] & taken_by[1] & ports_t'(SharedPorts)) != '0;
    for (int i = 0; i < IssueWidth; i++) if (later_issues[i]) later_port = issue_port[own][i];
  end

  // That the grant marks just the exclusive instructions is itself proved, below.
  assign other_is_exclusive = u_dispatch.exclusive_grant[!own];
  assign closed_to_other    = later.exclusive || other_is_exclusive ? '1 : ports_t'(SharedPorts);

  always_ff @(posedge clk_i)
    if (!rst_n)                  held_for_q <= '0;
    else if (later_issues != '0) {held_port_q, held_for_q} <= {later_port, later.hold - 1'b1};
    else if (held_for_q != '0)   held_for_q <= held_for_q - 1'b1;

  always_comb if (rst_n) begin
    a_tag_is_released_once: assume (!released_twice);

    never_double_books_a_port: assert (!double_booked);
    idle_means_no_issue:       assert (!idle || (issue_valid == '0 && held_for_q == '0));
    if (later_issues != '0) begin
      takes_a_port_that_it_can_use:
        assert ($countones(later_port) == 1 && (later_port & later.ports) != '0);
      fp64_issues_alone:  assert (!later.exclusive || $countones(issue_valid) == 1);
      fp64_has_the_grant: assert (later.exclusive == u_dispatch.exclusive_grant[own]);
    end
    if (held_for_q != '0) begin
      a_held_port_takes_nothing:
        assert ((held_port_q & (taken_by[own] | taken_by[!own] & closed_to_other)) == '0);
    end

    everything_issues_at_once: cover (&issue_valid);
    issues_beside_a_held_port: cover (issue_valid != '0 && held_for_q != '0);
    if (ExclusivePort != 0) fp64_issues: cover (later_issues != '0 && later.exclusive);
    if (Quads != 0) begin
      waits_for_a_write: cover (u_monitor.issues_after_write);
      waits_for_a_read:  cover (u_monitor.issues_after_read);
    end
  end

  // ---- What makes all that inductive ----
  for (genvar s = 0; s < Schedulers; s++) begin : g_invariants
    scheduler_invariants #(
      .Scheduler(s), .Slots(Slots), .IssueWidth(IssueWidth), .Ports(Ports),
      .ExclusivePort(ExclusivePort), .LongestHold(LongestHold)
    ) u_scheduler (.rst_ni(rst_n));

    warp_invariants #(
      .Scheduler(s), .Slots(Slots), .IssueWidth(IssueWidth), .Entries(Entries)
    ) u_warp (.watching_i(rst_n && own == s), .slot_i(slot));

    for (genvar p = 0; p < Ports; p++) begin : g_port
      always_comb if (rst_n && own == s && held_for_q != '0 && held_port_q[p]) begin
        the_timer_runs: assert (u_dispatch.busy[s][p] &&
                                u_dispatch.g_scheduler[s].u_timers.left_q[p] - 1'b1 == held_for_q);
      end
    end
  end

  always_comb if (rst_n) begin
    the_stalls_agree:   assert (u_dispatch.stalled_q == stalled_q);
    the_policies_agree:
      assert (u_dispatch.round_robin_q == round_robin_q && (round_robin_q || !Waiting));
    if (held_for_q != '0) begin
      the_later_has_issued: assert (u_monitor.later_picked_q && !u_monitor.later_waits_q);
      it_holds_one_port:    assert ($countones(held_port_q) == 1 && held_port_q < 2 ** Ports);
      if (later.exclusive) begin
        others_wait_their_turn:
          assert (u_dispatch.u_arbiter.yield_q && held_port_q == ExclusivePort);
      end
    end
  end

  // ---- Waiting. A ready warp is eligible at least once in LongestWait + 1 clocks, and round-robin
  // passes over an eligible one at most Slots - 1 times. So it issues within the product of these.
  if (Waiting) begin : g_waiting
    logic [Schedulers-1:0][Slots-1:0] ready, eligible, older;
    logic [LongestWait:0]             waited_q;  // a 1 for each clock: easier to solve than a count
    logic [$clog2(Slots):0]           passed_over_q;
    logic                             was_left_q;  // ready, and did not issue

    for (genvar s = 0; s < Schedulers; s++) begin : g_scheduler
      assign ready[s]    = u_dispatch.g_scheduler[s].u_scheduler.ready;
      assign eligible[s] = u_dispatch.g_scheduler[s].u_scheduler.eligible;
      assign older[s]    = u_dispatch.g_scheduler[s].u_scheduler.u_policy.u_age.older_q[slot];
    end

    always_ff @(posedge clk_i) begin
      was_left_q <= rst_n && ready[own][slot] && issues == '0;
      waited_q   <= rst_n && ready[own][slot] && !eligible[own][slot] ? {waited_q, 1'b1} : '0;
      if (!rst_n || issues != '0)   passed_over_q <= '0;
      else if (eligible[own][slot]) passed_over_q <= passed_over_q + 1'b1;
    end

    always_comb if (rst_n) begin
      soon_has_a_port:           assert (!waited_q[LongestWait]);
      is_passed_over_by_its_age: assert (passed_over_q + $countones(older[own]) < Slots);
      stays_ready:               assert (!was_left_q || ready[own][slot]);

      waits_that_long:       cover (waited_q[LongestWait-1]);
      is_passed_over_by_all: cover (passed_over_q == Slots - 1);
    end
  end
endmodule
