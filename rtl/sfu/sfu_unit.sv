// The special function unit: MUFU (rcp, rsqrt, sqrt, lg2, ex2, sin, cos and the FP64 seeds) and
// IPA (a pixel attribute's plane equation).
// Latency 6, one operation a clock, never stalls. sfu_lane has the stages.
module sfu_unit #(
  parameter int Lanes = 4
) (
  input  logic                clk_i, rst_ni,
  input  logic                valid_i,
  input  isa_pkg::op_e        op_i,
  input  isa_pkg::mods_t      mods_i,
  input  logic [7:0]          tag_i,
  input  logic [Lanes-1:0]    active_i,
  input  logic [Lanes*64-1:0] a_i, b_i,
  input  logic [Lanes*32-1:0] c_i,
  output logic                valid_o,
  output logic [7:0]          tag_o,
  output logic [Lanes*32-1:0] d_o
);
  localparam int Depth = 6;  // that of sfu_lane

  delay_line #(.Depth(Depth), .Width(8)) u_tags (
    .clk_i, .rst_ni, .valid_i, .data_i(tag_i), .valid_o, .data_o(tag_o)
  );

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    sfu_lane u_lane (
      .clk_i, .rst_ni, .op_i, .mods_i,
      .valid_i (valid_i && active_i[i]),
      .a_i     (a_i[i*64 +: 64]),
      .b_i     (b_i[i*64 +: 64]),
      .c_i     (c_i[i*32 +: 32]),
      .d_o     (d_o[i*32 +: 32])
    );
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) if (rst_ni && valid_i) begin
    opcode_is_special: assert (op_i == isa_pkg::OpMufu || op_i == isa_pkg::OpIpa);
    function_exists: assert (op_i != isa_pkg::OpMufu || mods_i.mode <= isa_pkg::SfuRsqrt64);
  end
`endif
endmodule
