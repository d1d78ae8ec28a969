// The tensor unit: HMMA, as one 4x4x4 matrix product in each core on each clock. The SM routes a
// warp's fragments to the cores, so the step and the layouts in mods_i mean nothing here.
// Latency 4, never stalls. tensor_core has the layout of the ports, and tensor_dot4 the stages.
module tensor_unit
  import isa_pkg::*;
  import unit_pkg::*;
#(
  parameter  int Cores    = 2,
  localparam int Elements = 16  // of a 4x4 matrix; two FP16 factors share a word
) (
  input  logic                              clk_i, rst_ni,
  input  logic                              valid_i,
  input  op_e                               op_i,
  input  mods_t                             mods_i,  // to_type: TypeF32 or TypeF16, for C and D
  input  tag_t                              tag_i,
  input  word_t [Cores-1:0][Elements/2-1:0] a_i, b_i,
  input  word_t [Cores-1:0][Elements-1:0]   c_i,
  output logic                              valid_o,
  output tag_t                              tag_o,
  output word_t [Cores-1:0][Elements-1:0]   d_o
);
  localparam int Depth = 4;  // that of tensor_core; the loader fits it to a replaced one

  delay_line #(.Depth(Depth), .Width($bits(tag_t))) u_tags (
    .clk_i, .rst_ni, .valid_i, .data_i(tag_i), .valid_o, .data_o(tag_o)
  );

  for (genvar i = 0; i < Cores; i++) begin : g_core
    tensor_core u_core (
      .clk_i, .rst_ni, .valid_i,
      .half_i (mods_i.to_type == TypeF16),
      .a_i    (a_i[i]),
      .b_i    (b_i[i]),
      .c_i    (c_i[i]),
      .d_o    (d_o[i])
    );
  end

  logic unused_control;  // there is one opcode, and one modifier that matters
  assign unused_control = ^{op_i, mods_i.space, mods_i.from_type, mods_i.mode, mods_i.combine,
                            mods_i.compare, mods_i.carry, mods_i.is_signed, mods_i.abs_b,
                            mods_i.abs_a, mods_i.neg_c, mods_i.neg_b, mods_i.neg_a, mods_i.sat,
                            mods_i.ftz, mods_i.round};

  wg_unit_checks #(.Depth(Depth)) u_checks (
    .clk_i, .rst_ni,
    .beat_valid_i(valid_i), .beat_tag_i(tag_i), .result_valid_i(valid_o), .result_tag_i(tag_o)
  );

`ifndef SYNTHESIS
  opcode_is_hmma: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i |-> op_i == OpHmma);

  accumulator_is_fp32_or_fp16: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i |-> mods_i.to_type inside {TypeF32, TypeF16});
`endif
endmodule
