// The inside of fp16_unit, fp32_unit and fp64_unit: Lanes lanes, each holding PerLane values of one
// format. Every value has a multiply-add pipeline and a comparator, and an operation goes to one or
// the other. Latency 4, one operation a clock, never stalls.
//
//     add, mul, fma, mad ---> fp_fma ------------------------+--> d_o
//     min, max, setp -------> fp_compare ---> delay_line ----+--> p_o
//     tag ------------------> delay_line -----------------------> tag_o, valid_o
module fp_datapath #(
  parameter  int ExpBits  = 8,
  parameter  int FracBits = 23,
  parameter  int Lanes    = 16,
  parameter  int PerLane  = 1,  // 2 for packed FP16
  localparam int Values   = Lanes * PerLane,
  localparam int Width    = 1 + ExpBits + FracBits
) (
  input  logic                    clk_i, rst_ni,
  input  logic                    valid_i,
  input  isa_pkg::op_e            op_i,
  input  isa_pkg::mods_t          mods_i,
  input  logic [7:0]              tag_i,
  input  logic [Lanes-1:0]        active_i,
  input  logic [Values*Width-1:0] a_i, b_i, c_i,
  input  logic [Lanes-1:0]        p_i,
  output logic                    valid_o,
  output logic [7:0]              tag_o,
  output logic [Values*Width-1:0] d_o,
  output logic [Lanes-1:0]        p_o
);
  localparam int Depth = 4;  // that of fp_fma; under --rtl, it is measured

  logic             comparing;
  logic [Lanes-1:0] computing;  // an inactive lane's multiply-add stays still

  always_comb begin
    comparing = 1'b0;
    computing = '0;
    if (valid_i) begin
      case (op_i[2:0])
        fp_pkg::Min, fp_pkg::Max, fp_pkg::Setp: comparing = 1'b1;
        default:                                computing = active_i;
      endcase
    end
  end

  delay_line #(.Depth(Depth), .Width(8)) u_tags (
    .clk_i, .rst_ni, .valid_i, .data_i(tag_i), .valid_o, .data_o(tag_o)
  );

  // ---- The lanes ----

  logic [Values-1:0]       outcomes;
  logic [Values*Width-1:0] compare_results, delayed_results;

  for (genvar i = 0; i < Values; i++) begin : g_lane
    localparam int Lane = i / PerLane;

    logic             fma_valid;
    logic [Width-1:0] fma_result;

    fp_fma #(.ExpBits(ExpBits), .FracBits(FracBits)) u_fma (
      .clk_i, .rst_ni, .op_i, .mods_i,
      .valid_i (computing[Lane]),
      .a_i     (a_i[i*Width +: Width]),
      .b_i     (b_i[i*Width +: Width]),
      .c_i     (c_i[i*Width +: Width]),
      .valid_o (fma_valid),
      .d_o     (fma_result)
    );

    fp_compare #(.ExpBits(ExpBits), .FracBits(FracBits)) u_compare (
      .clk_i, .op_i, .mods_i,
      .valid_i (comparing),
      .a_i     (a_i[i*Width +: Width]),
      .b_i     (b_i[i*Width +: Width]),
      .p_i     (p_i[Lane]),
      .d_o     (compare_results[i*Width +: Width]),
      .p_o     (outcomes[(i % PerLane) * Lanes + Lane])  // all low halves, then all high
    );

    assign d_o[i*Width +: Width] = fma_valid ? fma_result : delayed_results[i*Width +: Width];
  end

  // ---- A comparison is done after S1, and waits out the other stages. ----

  logic             comparing_q, high_half_q, delayed_valid;
  logic [Lanes-1:0] predicates;

  always_ff @(posedge clk_i) begin
    comparing_q <= rst_ni && comparing;
    high_half_q <= mods_i.mode == isa_pkg::HalfHigh;
  end

  assign predicates = high_half_q ? outcomes[Values-1 -: Lanes] : outcomes[Lanes-1:0];

  if (Depth > 1) begin : g_wait
    delay_line #(.Depth(Depth - 1), .Width(Lanes + Values * Width)) u_comparisons (
      .clk_i, .rst_ni,
      .valid_i (comparing_q),
      .data_i  ({predicates, compare_results}),
      .valid_o (delayed_valid),
      .data_o  ({p_o, delayed_results})
    );
  end else begin : g_no_wait
    assign {delayed_valid, p_o, delayed_results} = {comparing_q, predicates, compare_results};
  end

`ifndef SYNTHESIS
  // This fails if fp_fma drops a result, or its valid bit and its data differ in depth. It waits
  // for no clock, so that it speaks before a scoreboard sees the wrong d_o.
  logic [Depth-1:0] active_q;  // of lane 0
  logic             fma_due;

  always_ff @(posedge clk_i) active_q <= Depth'({active_q, active_i[0]});
  assign fma_due = valid_o && !delayed_valid && active_q[Depth-1];

  always_comb if (rst_ni) begin
    fma_keeps_step_with_its_tag: assert (g_lane[0].fma_valid == fma_due) else
      $error("valid_o of fp_fma must follow its valid_i by Depth = %0d clocks", Depth);
  end
`endif
endmodule
