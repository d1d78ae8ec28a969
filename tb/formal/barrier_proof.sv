// What the barrier unit guarantees in every clock of every run: no warp resumes before its barrier
// is complete, and each is resumed once, and soon.
//
// The solver starts blocks, and has their warps arrive and exit. This module keeps every barrier as
// plain sets of warps, changed in the very clock in which the unit takes an event, and from them
// knows which warps are owed a resume.
module barrier_proof
  import isa_pkg::*;
  import sm_pkg::*;
#(
  parameter int Warps = 3, Blocks = 2,
  parameter int Used  = 2,  // of the 16 barriers of a block
  parameter int Soon  = 6   // clocks in a row in which the unit's results may go
) (
  input logic                       clk_i,
  input logic                       start_i, start_last_i, issue_i, exit_i, result_ready_i,
  input logic [$clog2(Warps)-1:0]   start_warp_i, warp_i, exit_warp_i,
  input logic [$clog2(Blocks)-1:0]  start_block_i,
  input logic                       is_b2r_i, has_lane_i, waits_i, is_bad_i,
  input logic [$clog2(Used)-1:0]    barrier_i,
  input logic [$clog2(Warps+1)-1:0] expected_i
);
  typedef logic [Warps-1:0] warps_t;

  typedef struct packed {
    warps_t arrived, waiting;
    logic   for_all;
  } barrier_t;

  logic rst_n = 1'b0;  // the first clock is the reset

  always_ff @(posedge clk_i) rst_n <= 1'b1;

  warps_t   [Blocks-1:0]           live_d, live_q;
  barrier_t [Blocks-1:0][Used-1:0] barriers_d, barriers_q;
  logic     [Blocks-1:0]           starting_q, has_started_q;
  warps_t                          given_q;  // to the block that is starting
  warps_t                          any_live, stopped_q, let_go, owed_q;

  always_comb begin
    any_live = '0;
    for (int b = 0; b < Blocks; b++) any_live |= live_q[b];
  end

  // ---- Legal inputs. A valid need not even stay until its ready. ----
  logic       starts, is_first, operation_valid, exit_valid;
  start_t     start;
  operation_t operation;
  operands_t  operands;

  function automatic logic can_run(logic [$clog2(Warps)-1:0] warp);
    return rst_n && warp < Warps && any_live[warp] && !stopped_q[warp];
  endfunction

  assign is_first = starting_q == '0;
  assign starts   = rst_n && start_i && start_warp_i < Warps && !any_live[start_warp_i] &&
                    (is_first ? live_q[start_block_i] == '0
                              : starting_q[start_block_i] && !given_q[start_warp_i]);

  assign exit_valid      = exit_i && can_run(exit_warp_i);
  assign operation_valid = issue_i && can_run(warp_i) && !(exit_valid && exit_warp_i == warp_i);

  always_comb begin
    {start, operation, operands} = '0;
    start.block                = block_t'(start_block_i);
    start.warp                 = warp_t'(start_warp_i);
    start.index                = is_first ? 0 : 1;
    start.last                 = start_last_i;
    operation.ticket.warp      = warp_t'(warp_i);
    operation.ticket.lanes     = lanes_t'(has_lane_i);
    operation.action.op        = is_b2r_i ? OpB2r : OpBar;
    operation.action.mods.mode = waits_i ? decode_pkg::BarrierSync : decode_pkg::BarrierArrive;
    operands.a[0][0]           = barrier_i;
    operands.b[0][0]           = expected_i * WarpSize + is_bad_i;
  end

  // ---- The unit ----
  logic   operation_ready, exit_ready, idle, result_valid;
  warps_t resume;

  barrier_unit #(.Warps(Warps), .Blocks(Blocks)) u_unit (
    .clk_i, .rst_ni(rst_n), .start_valid_i(starts), .start_i(start),
    .operation_valid_i(operation_valid), .operation_ready_o(operation_ready),
    .operation_i(operation), .operands_i(operands),
    .result_valid_o(result_valid), .result_ready_i, .result_o(), .result_data_o(),
    .exit_valid_i(exit_valid), .exit_ready_o(exit_ready), .exit_i(warp_t'(exit_warp_i)),
    .resume_o(resume), .idle_o(idle)
  );

  // ---- The barriers, by their definition. In one clock, an exit comes before an arrival. ----
  warps_t exits, stops, arrives, by_exit, by_arrival;

  assign exits   = warps_t'(exit_valid && exit_ready) << exit_warp_i;
  assign stops   = warps_t'(operation_valid && operation_ready && !is_b2r_i &&
                            !(has_lane_i && is_bad_i)) << warp_i;
  assign arrives = has_lane_i ? stops : '0;

  always_comb begin
    {by_exit, by_arrival, barriers_d} = {warps_t'(0), warps_t'(0), barriers_q};
    for (int b = 0; b < Blocks; b++) begin
      live_d[b] = live_q[b] & ~exits;
      for (int n = 0; n < Used; n++) begin
        if (barriers_d[b][n].for_all && has_all(b, n)) by_exit |= complete(b, n);
        if ((arrives & live_d[b]) != '0 && barrier_i == n) begin
          barriers_d[b][n].arrived |= arrives;
          barriers_d[b][n].waiting |= waits_i ? arrives : '0;
          barriers_d[b][n].for_all  = expected_i == 0;
          if (expected_i == 0 ? has_all(b, n) : $countones(barriers_d[b][n].arrived) >= expected_i)
            by_arrival |= complete(b, n);
        end
      end
    end
    if (starts) live_d[start_block_i][start_warp_i] = 1'b1;
    if (starts && is_first) barriers_d[start_block_i] = '0;
  end

  function automatic logic has_all(int b, int n);
    return !starting_q[b] && (live_d[b] & ~barriers_d[b][n].arrived) == '0;
  endfunction

  // Empties the barrier, and returns the warps that waited.
  function automatic warps_t complete(int b, int n);
    complete         = barriers_d[b][n].waiting;
    barriers_d[b][n] = '0;
  endfunction

  assign let_go = by_exit | by_arrival | (waits_i ? stops & ~arrives : stops);

  always_ff @(posedge clk_i) begin
    {live_q, barriers_q} <= {live_d, barriers_d};
    stopped_q            <= (stopped_q | stops) & ~resume;
    owed_q               <= (owed_q | let_go) & ~resume;
    if (starts) begin
      starting_q                   <= Blocks'(!start_last_i) << start_block_i;
      has_started_q[start_block_i] <= 1'b1;
      given_q                      <= (is_first ? '0 : given_q) | warps_t'(1) << start_warp_i;
    end
  end

  // ---- The properties ----
  for (genvar w = 0; w < Warps; w++) begin : g_warp
    logic [Soon-1:0] late_q;  // a 1 for each clock: easier to solve than a count

    always_ff @(posedge clk_i)
      late_q <= owed_q[w] && !resume[w] && result_ready_i ? {late_q, 1'b1} : '0;

    always_comb if (rst_n) is_resumed_soon: assert (!late_q[Soon-1]);
  end

  always_comb if (rst_n) begin
    resumes_only_a_stopped_warp:    assert ((resume & ~(stopped_q | stops)) == '0);
    resumes_only_when_it_may_go_on: assert ((resume & ~(owed_q | let_go)) == '0);
    idle_owes_no_resume:            assert (!idle || result_valid || owed_q == '0);

    all_go_on_together:          cover (resume == '1);
    an_exit_completes_a_barrier: cover (by_exit != '0);
    some_go_on_while_one_waits:  cover (by_arrival != '0 && (stopped_q & ~owed_q & ~let_go) != '0);
    one_waits_for_a_start:       cover (starting_q != '0 && stopped_q == any_live &&
                                        stopped_q != '0 && owed_q == '0);
  end

  barrier_invariants #(.Warps(Warps), .Blocks(Blocks), .Used(Used)) u_invariants ();
endmodule
