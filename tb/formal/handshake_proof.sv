// The queue and the arbiter that the SM's channels are made of, judged by their ports alone.
// The solver drives every valid and ready, and picks an entry to follow through each queue.
module handshake_proof #(
  localparam int Deepest = 4, MostInputs = 5, Width = 2
) (
  input logic                  clk_i,
  input logic                  in_valid_i, out_ready_i, pick_i,
  input logic [Width-1:0]      in_i,
  input logic [MostInputs-1:0] asks_i
);
  logic rst_n = 1'b0;  // the first clock is the reset

  always_ff @(posedge clk_i) rst_n <= 1'b1;

  // ---- wg_fifo: any entry comes out unchanged, after just those that were there before it ----
  for (genvar depth = 1; depth <= Deepest; depth++) begin : g_fifo
    logic [$clog2(depth + 1)-1:0] count, held_q, ahead_q;
    logic [Width-1:0]             out, picked_q;
    logic                         in_ready, out_valid, push, pop, following_q;

    wg_fifo #(.Depth(depth), .Width(Width)) u_fifo (
      .clk_i, .rst_ni(rst_n), .in_valid_i, .in_i, .out_ready_i,
      .in_ready_o(in_ready), .out_valid_o(out_valid), .out_o(out), .count_o(count)
    );

    assign push = in_valid_i && in_ready;
    assign pop  = out_valid && out_ready_i;

    always_ff @(posedge clk_i) begin
      held_q <= rst_n ? held_q + push - pop : '0;
      if (!rst_n) begin
        following_q <= 1'b0;
      end else if (!following_q) begin
        {following_q, picked_q} <= {push && pick_i, in_i};
        ahead_q                 <= held_q - pop;
      end else if (pop) begin
        following_q <= ahead_q != '0;
        ahead_q     <= ahead_q - 1'b1;
      end
    end

    always_comb if (rst_n) begin
      is_valid_unless_empty:  assert (out_valid == (held_q != '0) && count == held_q);
      takes_until_it_is_full: assert (in_ready == (held_q < depth));
      if (following_q && ahead_q == '0) keeps_the_order: assert (out_valid && out == picked_q);

      the_last_of_a_full_queue_is_followed: cover (following_q && ahead_q == depth - 1);
    end
  end

  // ---- wg_arbiter. An input that has asked goes on asking until it is taken. ----
  for (genvar inputs = 1; inputs <= MostInputs; inputs++) begin : g_arbiter
    logic [inputs-1:0]                            valid, ready, waiting_q;
    logic [(inputs > 1 ? $clog2(inputs) : 1)-1:0] choice, choice_q;
    logic                                         out_valid, stalled_q;

    assign valid = rst_n ? inputs'(asks_i) | waiting_q : '0;

    wg_arbiter #(.Inputs(inputs)) u_arbiter (
      .clk_i, .rst_ni(rst_n), .out_ready_i,
      .in_valid_i(valid), .in_ready_o(ready), .out_valid_o(out_valid), .choice_o(choice)
    );

    always_ff @(posedge clk_i)
      {waiting_q, stalled_q, choice_q} <= {valid & ~ready, out_valid && !out_ready_i, choice};

    always_comb if (rst_n) begin
      is_valid_if_any_input_is: assert (out_valid == (valid != '0));
      chooses_one_that_asks:    assert (!out_valid || choice < inputs && valid[choice]);
      takes_only_its_choice:    assert (ready == inputs'(out_valid && out_ready_i) << choice);
      keeps_its_choice:         assert (!stalled_q || choice == choice_q);
    end

    for (genvar i = 0; i < inputs; i++) begin : g_input
      logic [$clog2(inputs + 1)-1:0] passed_over_q;

      always_ff @(posedge clk_i)
        if (!valid[i] || ready[i]) passed_over_q <= '0;
        else if (ready != '0)      passed_over_q <= passed_over_q + 1'b1;

      always_comb if (rst_n) begin
        waits_one_round_at_most: assert (passed_over_q < inputs);
        if (i == 0) waits_a_whole_round: cover (passed_over_q == inputs - 1);
      end
    end
  end
endmodule
