// The inside of fp16_unit, fp32_unit and fp64_unit: Lanes lanes, each holding PerLane values of one
// format. Every value has a multiply-add pipeline and a comparator, and an operation goes to one or
// the other. Latency 4, one operation a clock, never stalls.
//
//     add, mul, fma, mad ---> fp_fma ------------------------+--> d_o
//     min, max, setp -------> fp_compare ---> delay_line ----+--> p_o
//     tag ------------------> delay_line -----------------------> tag_o, valid_o
module fp_datapath
  import isa_pkg::*;
  import unit_pkg::*;
  import fp_pkg::*;
#(
  parameter  int ExpBits  = 8,
  parameter  int FracBits = 23,
  parameter  int Lanes    = 16,
  parameter  int PerLane  = 1,  // 2 for packed FP16
  localparam int Values   = Lanes * PerLane,
  localparam int Width    = 1 + ExpBits + FracBits
) (
  input  logic                         clk_i, rst_ni,
  input  logic                         valid_i,
  input  op_e                          op_i,
  input  mods_t                        mods_i,
  input  tag_t                         tag_i,
  input  logic [Lanes-1:0]             active_i,
  input  logic [Values-1:0][Width-1:0] a_i, b_i, c_i,
  input  logic [Lanes-1:0]             p_i,
  output logic                         valid_o,
  output tag_t                         tag_o,
  output logic [Values-1:0][Width-1:0] d_o,
  output logic [Lanes-1:0]             p_o
);
  localparam int Depth = 4;  // that of fp_fma; the loader fits it to a replaced one

  delay_line #(.Depth(Depth), .Width($bits(tag_t))) u_tags (
    .clk_i, .rst_ni, .valid_i, .data_i(tag_i), .valid_o, .data_o(tag_o)
  );

  // ---- The lanes ----

  logic is_comparison, comparing, computing;

  assign is_comparison = function_e'(op_i) inside {Min, Max, Setp};
  assign comparing     = valid_i && is_comparison;
  assign computing     = valid_i && !is_comparison;

  logic [Values-1:0]             fma_starts, fma_valid;
  logic [Values-1:0][Width-1:0]  fma_results, chosen;
  logic [PerLane-1:0][Lanes-1:0] outcomes;

  for (genvar i = 0; i < Values; i++) begin : g_lane
    localparam int Lane = i / PerLane;

    // An inactive lane's multiply-add gets no operation, to save power.
    assign fma_starts[i] = computing && active_i[Lane];

    fp_fma #(.ExpBits(ExpBits), .FracBits(FracBits)) u_fma (
      .clk_i, .rst_ni, .op_i, .mods_i,
      .valid_i (fma_starts[i]),
      .a_i     (a_i[i]),
      .b_i     (b_i[i]),
      .c_i     (c_i[i]),
      .valid_o (fma_valid[i]),
      .d_o     (fma_results[i])
    );

    fp_compare #(.ExpBits(ExpBits), .FracBits(FracBits)) u_compare (
      .clk_i, .op_i, .mods_i,
      .valid_i (comparing),
      .a_i     (a_i[i]),
      .b_i     (b_i[i]),
      .p_i     (p_i[Lane]),
      .d_o     (chosen[i]),
      .p_o     (outcomes[i % PerLane][Lane])
    );
  end

  // ---- A comparison is done after S1, and waits out the other stages ----
  // A chip would send it down the multiply-add's registers. Apart, fp_fma is simpler to replace.

  typedef struct packed {
    logic [Lanes-1:0]             predicates;
    logic [Values-1:0][Width-1:0] chosen;
  } comparison_t;

  logic        comparing_q, high_half_d, high_half_q, waited_valid;
  comparison_t compared, waited;

  assign high_half_d = mods_i.mode == HalfHigh;

  always_ff @(posedge clk_i)
    if (!rst_ni) comparing_q <= 1'b0;
    else         comparing_q <= comparing;

  always_ff @(posedge clk_i) if (comparing) high_half_q <= high_half_d;

  assign compared = '{predicates: high_half_q ? outcomes[PerLane-1] : outcomes[0], chosen: chosen};

  if (Depth > 1) begin : g_wait
    delay_line #(.Depth(Depth - 1), .Width($bits(comparison_t))) u_comparisons (
      .clk_i, .rst_ni,
      .valid_i(comparing_q), .data_i(compared), .valid_o(waited_valid), .data_o(waited)
    );
  end else begin : g_no_wait
    assign waited_valid = comparing_q;
    assign waited       = compared;
  end

  assign d_o = waited_valid ? waited.chosen : fma_results;
  assign p_o = waited.predicates;

  wg_unit_checks #(.Depth(Depth)) u_checks (
    .clk_i, .rst_ni,
    .beat_valid_i(valid_i), .beat_tag_i(tag_i), .result_valid_i(valid_o), .result_tag_i(tag_o)
  );

  // The tag says when a result is due, so the lanes' own valid bits are not needed.
  logic unused_fma_valid;
  assign unused_fma_valid = ^fma_valid;

`ifndef SYNTHESIS
  // It fails if fp_fma drops a result, or its valid bit and its data differ in depth. One lane
  // speaks for all, since they are one module.
  fma_keeps_step_with_its_tag: assert property (@(posedge clk_i) disable iff (!rst_ni)
    fma_valid[0] == (valid_o && $past(fma_starts[0], Depth)))
  else $error("valid_o of fp_fma must follow its valid_i by Depth = %0d clocks", Depth);

  comparison_keeps_step_with_its_tag: assert property (@(posedge clk_i) disable iff (!rst_ni)
    waited_valid |-> valid_o);

  only_integers_are_compared_in_chains: assert property (@(posedge clk_i) disable iff (!rst_ni)
    comparing |-> mods_i.combine != CombineChain);
`endif
endmodule
