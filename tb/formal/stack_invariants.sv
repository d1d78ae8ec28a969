// Inside stack_proof, to make it inductive: the stack's RAMs, its spiller and local memory hold
// what the plain array does.
module stack_invariants
  import sm_pkg::*;
  import control_pkg::*;
#(
  parameter  int Places  = 8, Groups = 2,
  localparam int Deepest = Groups * SpillTokens + Places
) ();
  // As in simt_stack
  typedef struct packed {
    lanes_t                        live, broken;
    scope_t                        scope;
    logic [$clog2(Places + 1)-1:0] held;
    logic [15:0]                   spilled;
  } state_t;

  logic   warp, slot, is_watched, midway, is_resting, is_sending, is_filling;
  state_t state, other;

  assign warp       = stack_proof.watched_q;
  assign slot       = stack_proof.chosen_q.warp[0];
  assign is_watched = stack_proof.is_watched;
  assign midway     = stack_proof.midway_q;
  assign is_resting = u_stack.u_spiller.phase_q == Rest;
  assign is_sending = stack_proof.spill_valid || stack_proof.awaited_q;
  assign is_filling = u_stack.fill_write;
  assign state      = u_stack.fresh_q[warp] ? '{live: stack_proof.active_q, default: '0}
                                            : u_stack.u_states.u_ram.words[warp];
  assign other      = u_stack.fresh_q[!warp] ? '0 : u_stack.u_states.u_ram.words[!warp];

  // ---- Whichever warp has the command ----
  always_comb if (!stack_proof.rst_n) begin
    nothing_runs_in_reset:
      assert ({stack_proof.runs_q, stack_proof.pending_q, stack_proof.began_q, midway,
               stack_proof.awaited_q, stack_proof.other_runs_q} == '0);
  end else begin
    a_command_is_for_a_warp_that_runs:
      assert (is_watched ? stack_proof.runs_q : stack_proof.other_runs_q || !stack_proof.pending_q);
    only_a_command_is_under_way: assert (!stack_proof.began_q || stack_proof.pending_q);
    midway_is_under_way:         assert (!midway || is_watched && stack_proof.began_q);
    the_spiller_has_a_phase:     assert (u_stack.u_spiller.phase_q <= Scatter);
    it_awaits_what_it_sent:
      assert (stack_proof.awaited_q == (u_stack.u_spiller.phase_q == Await));
    it_counts_only_at_the_ram:
      assert (u_stack.spill_read || is_filling || u_stack.nth == '0);
    if (stack_proof.other_runs_q && other.held >= Places) begin
      the_other_full_ring_is_being_spilled:
        assert (other.held == Places && stack_proof.began_q && !is_watched && u_stack.wants_push);
    end
    if (!is_resting) begin
      it_works_for_a_command:
        assert (stack_proof.began_q &&
                (u_stack.spill ? !is_filling : u_stack.fill && (is_sending || is_filling)));
    end
    if (stack_proof.pending_q && !u_stack.fresh_q[slot]) begin
      the_state_was_looked_up: assert (u_stack.stored == u_stack.u_states.u_ram.words[slot]);
    end
  end

  // ---- The watched warp ----
  always_comb if (stack_proof.runs_q) begin
    the_depth_agrees:
      assert (state.spilled <= Groups && state.held <= Places &&
              stack_proof.depth_q == state.spilled * SpillTokens + state.held);
    the_top_agrees:   assert (u_stack.top_q[warp] == (stack_proof.depth_q + Places - 1) % Places);
    the_scope_agrees: assert (state.scope == stack_proof.scope[Deepest]);
    the_live_agree:   assert (state.live == stack_proof.live);
    broken_lanes_wait_for_a_pbk: assert ((state.broken & ~stack_proof.in_loop[Deepest]) == '0);
    only_a_brk_breaks_active_lanes:
      assert ((state.broken & stack_proof.active_q) ==
              (midway && stack_proof.command.op == StackBrk ? stack_proof.active_q : '0));
    a_full_ring_is_being_spilled: assert ((state.held == Places) == (midway && u_stack.wants_push));
    if (midway) a_command_is_tried_again: assert (u_stack.wants_push || u_stack.wants_pop);
    if (is_watched && is_resting && state.held != '0) begin
      the_top_was_looked_up:
        assert (u_stack.top_token == stack_proof.tokens_q[stack_proof.depth_q-1]);
    end
  end

  // ---- Each of its tokens ----
  logic [2:0] read;  // by the spiller, so far. The last of them is still at the RAM's output.

  assign read = u_stack.spill_read ? u_stack.nth : is_sending ? SpillTokens + 1 : SpillTokens;

  for (genvar i = 0; i < Deepest; i++) begin : g_token
    localparam int Group = i / SpillTokens, Nth = i % SpillTokens;

    token_t           token;
    logic             in_ring;
    logic [1:0][31:0] words;  // in memory

    assign token   = stack_proof.tokens_q[i];
    assign in_ring = u_stack.u_tokens.u_ram.words[warp*Places + i%Places] == token;
    assign words   = {token.lanes, token.below, 4'b0, token.pc, token.kind};

    always_comb if (stack_proof.runs_q && i < stack_proof.depth_q) begin
      if (Group >= state.spilled) it_is_in_the_ring: assert (in_ring);
      else it_is_in_memory: assert (stack_proof.memory_q[Group % Groups][2*Nth+:2] == words);

      if (is_watched && !is_resting && u_stack.spill && Group == state.spilled) begin
        if (Nth + 1 == read) it_has_been_read: assert (u_stack.top_token == token);
        if (Nth + 1 < read) begin
          it_is_on_its_way_out: assert (u_stack.u_spiller.group_q[2'(Nth + 1 - read)] == words);
        end
      end
      if (is_watched && is_filling && Group + 1 == state.spilled) begin
        it_is_on_its_way_back:
          assert (Nth < u_stack.nth ? in_ring
                                    : u_stack.u_spiller.group_q[2'(Nth - u_stack.nth)] == words);
      end
    end
  end
endmodule
