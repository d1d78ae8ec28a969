// What the SIMT stack guarantees for any commands, in every clock of every run: no live lane is
// lost or active twice, masks nest, and a token pops as it was pushed, even by way of memory.
//
// The solver drives the commands of two warps, and picks one of them to be watched. `tokens_q` is
// that warp's stack as a plain array, and the properties are about that. stack_invariants shows
// that the RAMs and local memory hold the same.
module stack_proof
  import sm_pkg::*;
  import control_pkg::*;
#(
  parameter  int Lanes   = 4, PcBits = 1, Places = 8,
  parameter  int Groups  = 2,  // that fit in memory
  localparam int Deepest = Groups * SpillTokens + Places
) (
  input logic              clk_i,
  input logic              watched_i, start_i, start_warp_i, lookup_i, lookup_warp_i, go_i,
  input logic [2:0]        op_i,
  input logic [Lanes-1:0]  start_lanes_i, lanes_i, named_i,
  input logic [PcBits-1:0] target_i, next_i,
  input logic              spill_ready_i, answer_i
);
  // ---- Legal inputs. The first clock is the reset, and chooses the warp. ----
  logic           rst_n = 1'b0;
  logic           watched_q, runs_d, runs_q;  // it has started, and has neither ended nor faulted
  logic           pending_q, began_q, is_watched, starts, lookup, valid;
  logic           other_runs_q;               // the other warp has started
  lanes_t         active_q, live_q;
  stack_command_t chosen_q, command;

  logic      done, fault;
  redirect_t redirect;

  assign is_watched = pending_q && chosen_q.warp[0] == watched_q;
  assign valid      = pending_q && (began_q || go_i);
  assign runs_d     = runs_q && !(is_watched && done && (fault || redirect.active == '0));
  assign lookup     = rst_n && lookup_i && (!pending_q || done) &&
                      (lookup_warp_i == watched_q ? runs_d : other_runs_q);
  assign starts     = rst_n && start_i && start_lanes_i != '0 &&
                      !(pending_q && start_warp_i == chosen_q.warp[0]) &&
                      !(lookup && start_warp_i == lookup_warp_i);

  // The other warp's commands need make no sense.
  always_comb begin
    command = chosen_q;
    if (is_watched) {command.active, command.lanes} = {active_q, chosen_q.lanes & active_q};
    if (command.lanes == '0 || command.op > StackExit) command.op = StackNext;
  end

  always_ff @(posedge clk_i) begin
    {rst_n, runs_q, began_q} <= {1'b1, runs_d, valid && !done};
    pending_q                <= lookup || pending_q && !done;
    if (!rst_n) watched_q <= watched_i;
    if (starts && start_warp_i != watched_q) other_runs_q <= 1'b1;
    if (lookup) begin
      chosen_q <= '{op: stack_op_e'(op_i), warp: warp_t'(lookup_warp_i), lanes: lanes_t'(lanes_i),
                    active: lanes_t'(start_lanes_i), named: lanes_t'(named_i),
                    target: pc_t'(target_i), next: pc_t'(next_i)};
    end
    if (is_watched && done) begin
      active_q <= redirect.active;
      if (command.op == StackExit) live_q <= live_q & ~command.lanes;
    end
    if (starts && start_warp_i == watched_q) begin
      {runs_q, active_q, live_q} <= {1'b1, {2{lanes_t'(start_lanes_i)}}};
    end
  end

  // ---- The stack, and the watched warp's local memory ----
  logic                     spill_valid, awaited_q, answers, overflows;
  spill_t                   spill;
  spill_data_t              spilled;
  spill_data_t [Groups-1:0] memory_q;

  simt_stack #(.Warps(2), .Places(Places)) u_stack (
    .clk_i, .rst_ni(rst_n), .start_valid_i(starts), .start_warp_i(warp_t'(start_warp_i)),
    .lookup_valid_i(lookup), .lookup_warp_i(warp_t'(lookup_warp_i)),
    .command_valid_i(valid), .command_i(command),
    .done_o(done), .fault_o(fault), .redirect_o(redirect),
    .spill_valid_o(spill_valid), .spill_ready_i, .spill_o(spill), .spill_data_o(spilled),
    .spill_done_i(answers), .spill_overflow_i(overflows),
    .spill_data_i(memory_q[spill.group % Groups]), .idle_o()
  );

  assign answers   = awaited_q && answer_i;
  assign overflows = spill.group >= Groups;

  always_ff @(posedge clk_i) begin
    awaited_q <= rst_n && (spill_valid && spill_ready_i || awaited_q && !answers);
    if (is_watched && answers && !spill.is_fill && !overflows) memory_q[spill.group] <= spilled;
  end

  // ---- The watched warp's stack, as a plain array ----
  token_t [Deepest-1:0]         tokens_q;
  logic [$clog2(Deepest+1)-1:0] depth_q;
  logic                         midway_q;  // its command has changed the stack, and is not done
  lanes_t                       running, live;

  always_ff @(posedge clk_i) begin
    midway_q <= is_watched && !done && (midway_q || u_stack.step);
    if (is_watched && u_stack.push) begin
      tokens_q[depth_q] <= u_stack.new_token;
      depth_q           <= depth_q + 1'b1;
    end
    if (is_watched && u_stack.pop)           depth_q <= depth_q - 1'b1;
    if (starts && start_warp_i == watched_q) depth_q <= '0;
  end

  assign running = midway_q ? u_stack.running : active_q;
  assign live    = midway_q && command.op == StackExit ? live_q & ~command.lanes : live_q;

  // Of the tokens below each height: the lanes in any, in a divergence token, in a PBK's, and in
  // the innermost SSY's or PBK's.
  lanes_t [Deepest:0] held, deferred, in_loop, in_join;
  scope_t [Deepest:0] scope;

  assign {held[0], deferred[0], in_loop[0], scope[0]} = '0;
  assign in_join[0]                                   = '1;

  for (genvar i = 0; i < Deepest; i++) begin : g_token
    lanes_t lanes;
    logic   exists, is_divergence, is_pbk, is_ssy;

    assign exists        = i < depth_q;
    assign lanes         = exists ? tokens_q[i].lanes : '0;
    assign is_divergence = exists && tokens_q[i].kind == TokenDivergence;
    assign is_ssy        = exists && tokens_q[i].kind == TokenSync;
    assign is_pbk        = exists && tokens_q[i].kind == TokenBreak;

    assign held[i+1]         = held[i] | lanes;
    assign deferred[i+1]     = is_divergence ? deferred[i] | lanes : deferred[i];
    assign in_loop[i+1]      = is_pbk ? in_loop[i] | lanes : in_loop[i];
    assign in_join[i+1]      = is_ssy || is_pbk ? lanes : in_join[i];
    assign scope[i+1]        = '{may_break: scope[i].may_break || is_pbk,
                                 may_sync:  is_ssy || scope[i].may_sync && !is_pbk};

    always_comb if (runs_q && exists) begin
      masks_nest:                assert ((lanes & ~in_join[i]) == '0);
      no_lane_is_deferred_twice: assert ((lanes & deferred[i]) == '0);
      it_knows_the_tokens_below: assert (tokens_q[i].below == scope[i]);
      it_has_one_of_three_kinds: assert (is_divergence || is_ssy || is_pbk);
    end
  end

  logic is_illegal;

  assign is_illegal = command.op == StackSync && !scope[Deepest].may_sync ||
                      command.op == StackBrk && !scope[Deepest].may_break;

  always_comb if (runs_q) begin
    no_live_lane_is_lost:          assert ((live & ~running & ~held[Deepest]) == '0);
    no_running_lane_is_deferred:   assert ((running & deferred[Deepest]) == '0);
    only_live_lanes_run:           assert (active_q != '0 && (active_q & ~live_q) == '0);
    active_lanes_nest_in_the_join: assert ((active_q & ~in_join[Deepest]) == '0);

    if (is_watched && done) begin
      faults_for_just_these_causes: assert (fault == (is_illegal || answers && overflows));
      if (!fault && redirect.active == '0) begin
        ends_only_when_all_have_exited:
          assert (command.op == StackExit && command.lanes == live_q);
      end
      if (u_stack.pop) begin
        a_token_pops_as_it_was_pushed:
          assert (redirect.pc == tokens_q[depth_q-1].pc &&
                  (redirect.active & ~tokens_q[depth_q-1].lanes) == '0);
      end
    end

    a_dead_token_is_passed_over: cover (is_watched && midway_q && u_stack.pop && done);
    a_sync_is_refused:           cover (is_watched && done && is_illegal && depth_q > 1);
  end

  // The run to a fill is long, so it is spelled out for the solver: SSYs until a spill, then SYNCs.
  logic has_spilled_q, has_strayed_q, follows_script;

  assign follows_script = {start_i, start_warp_i, lookup_warp_i, watched_q} == {!runs_q, 3'b0} &&
                          &{lookup_i, go_i, spill_ready_i, answer_i, start_lanes_i, lanes_i} &&
                          op_i == (has_spilled_q ? StackSync : StackSsy);

  always_ff @(posedge clk_i) begin
    has_spilled_q <= has_spilled_q || spill_valid;
    has_strayed_q <= has_strayed_q || !follows_script;
  end

  always_comb if (!has_strayed_q) tokens_come_back: cover (u_stack.fill && u_stack.moved);

  stack_invariants #(.Places(Places), .Groups(Groups)) u_invariants ();
endmodule
