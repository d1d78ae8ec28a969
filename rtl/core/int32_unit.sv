// The INT32 unit: integer addition, multiplication, comparison, logic, shifts and bit fields.
// Latency 2, one operation a clock, never stalls. int32_lane has the stages; here is the control
// that all lanes share.
module int32_unit
  import isa_pkg::*;
  import unit_pkg::*;
  import int32_pkg::*;
#(
  parameter int Lanes = 16
) (
  input  logic               clk_i, rst_ni,
  input  logic               valid_i,
  input  op_e                op_i,
  input  mods_t              mods_i,
  input  tag_t               tag_i,
  input  logic   [Lanes-1:0] active_i,
  input  word_t  [Lanes-1:0] a_i, b_i,
  input  dword_t [Lanes-1:0] c_i,
  input  logic   [Lanes-1:0] p_i,
  output logic               valid_o,
  output tag_t               tag_o,
  output dword_t [Lanes-1:0] d_o,
  output logic   [Lanes-1:0] p_o
);
  localparam int Depth = 2;  // that of int32_lane; the loader fits it to a replaced one

  delay_line #(.Depth(Depth), .Width($bits(tag_t))) u_tags (
    .clk_i, .rst_ni, .valid_i, .data_i(tag_i), .valid_o, .data_o(tag_o)
  );

  // ---- S1: decide what every lane's S2 will do ----

  logic [Lanes-1:0] s1_valid_d, s1_valid_q;
  finish_e          s1_finish_d, s1_finish_q;

  // An inactive lane gets no operation, to save power.
  assign s1_valid_d = valid_i ? active_i : '0;

  always_comb begin
    unique case (op_i)
      OpImad:           s1_finish_d = mods_i.mode == MulWide ? AddWide :
                                      mods_i.sat             ? AddSaturated : Add;
      OpIadd:           s1_finish_d = mods_i.sat ? AddSaturated : Add;
      OpIscadd, OpIabs: s1_finish_d = Add;
      default:          s1_finish_d = Pass;
    endcase
  end

  always_ff @(posedge clk_i)
    if (!rst_ni) s1_valid_q <= '0;
    else         s1_valid_q <= s1_valid_d;

  always_ff @(posedge clk_i) if (valid_i) s1_finish_q <= s1_finish_d;

  // ---- The lanes ----

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    int32_lane u_lane (
      .clk_i, .op_i, .mods_i,
      .valid_i     (s1_valid_d[i]),
      .a_i         (a_i[i]),
      .b_i         (b_i[i]),
      .c_i         (c_i[i]),
      .p_i         (p_i[i]),
      .s1_valid_i  (s1_valid_q[i]),
      .s1_finish_i (s1_finish_q),
      .d_o         (d_o[i]),
      .p_o         (p_o[i])
    );
  end

  wg_unit_checks #(.Depth(Depth)) u_checks (
    .clk_i, .rst_ni,
    .beat_valid_i(valid_i), .beat_tag_i(tag_i), .result_valid_i(valid_o), .result_tag_i(tag_o)
  );

`ifndef SYNTHESIS
  // What the lanes take for granted about an instruction.
  opcode_is_integer: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i |-> op_i <= OpFlo);

  // There is one carry in, so there is a 1 for only one negation.
  one_source_negated_at_most: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && op_i == OpIadd |-> !(mods_i.neg_a && mods_i.neg_b));

  // S2 clamps one word, to the signed range.
  only_a_signed_high_product_saturates: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && op_i == OpImad && mods_i.sat |->
      mods_i.is_signed && mods_i.mode inside {MulHigh, MulHigh24});

  only_a_64_bit_right_funnel_is_signed: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && op_i == OpShf && mods_i.is_signed |-> mods_i.mode == FunnelRight64);

  leading_zeros_are_unsigned: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && op_i == OpFlo && mods_i.is_signed |-> mods_i.mode != FindLeadingZeros);

  only_a_comparison_is_chained: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && op_i == OpPsetp |-> mods_i.combine != CombineChain);
`endif
endmodule
