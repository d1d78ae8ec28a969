// The special function unit: MUFU (rcp, rsqrt, sqrt, lg2, ex2, sin, cos and the FP64 seeds) and
// IPA (a pixel attribute's plane equation).
// Latency 6, one operation a clock, never stalls. sfu_lane has the stages.
module sfu_unit
  import isa_pkg::*;
  import unit_pkg::*;
#(
  parameter int Lanes = 4
) (
  input  logic               clk_i, rst_ni,
  input  logic               valid_i,
  input  op_e                op_i,
  input  mods_t              mods_i,
  input  tag_t               tag_i,
  input  logic   [Lanes-1:0] active_i,
  input  dword_t [Lanes-1:0] a_i, b_i,
  input  word_t  [Lanes-1:0] c_i,
  output logic               valid_o,
  output tag_t               tag_o,
  output word_t  [Lanes-1:0] d_o
);
  localparam int Depth = 6;  // that of sfu_lane; the loader fits it to a replaced one

  delay_line #(.Depth(Depth), .Width($bits(tag_t))) u_tags (
    .clk_i, .rst_ni, .valid_i, .data_i(tag_i), .valid_o, .data_o(tag_o)
  );

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    sfu_lane u_lane (
      .clk_i, .rst_ni, .op_i, .mods_i,
      .valid_i (valid_i && active_i[i]),  // an inactive lane's registers do not load
      .a_i     (a_i[i]),
      .b_i     (b_i[i]),
      .c_i     (c_i[i]),
      .d_o     (d_o[i])
    );
  end

  wg_unit_checks #(.Depth(Depth)) u_checks (
    .clk_i, .rst_ni,
    .beat_valid_i(valid_i), .beat_tag_i(tag_i), .result_valid_i(valid_o), .result_tag_i(tag_o)
  );

`ifndef SYNTHESIS
  opcode_is_mufu_or_ipa: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i |-> op_i inside {OpMufu, OpIpa});

  function_exists: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && op_i == OpMufu |-> mods_i.mode inside {[SfuRcp:SfuRsqrt64]});
`endif
endmodule
