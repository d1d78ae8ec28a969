// The conversion unit: I2I, I2F, F2I, F2F and FRND.
// Latency 5, one operation a clock, never stalls. convert_lane has the stages.
module convert_unit #(
  parameter int Lanes = 16
) (
  input  logic                clk_i, rst_ni,
  input  logic                valid_i,
  input  isa_pkg::op_e        op_i,
  input  isa_pkg::mods_t      mods_i,
  input  logic [7:0]          tag_i,
  input  logic [Lanes-1:0]    active_i,
  input  logic [Lanes*64-1:0] a_i,
  output logic                valid_o,
  output logic [7:0]          tag_o,
  output logic [Lanes*64-1:0] d_o
);
  localparam int Depth = 5;  // that of convert_lane

  delay_line #(.Depth(Depth), .Width(8)) u_tags (
    .clk_i, .rst_ni, .valid_i, .data_i(tag_i), .valid_o, .data_o(tag_o)
  );

  logic [Lanes-1:0] lane_valid;

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    convert_lane u_lane (
      .clk_i, .rst_ni, .op_i, .mods_i,
      .valid_i (valid_i && active_i[i]),  // an inactive lane stays still
      .a_i     (a_i[i*64 +: 64]),
      .valid_o (lane_valid[i]),
      .d_o     (d_o[i*64 +: 64])
    );
  end

`ifndef SYNTHESIS
  // This fails if convert_lane gives its valid bit another depth than its data.
  always @(posedge clk_i) if (rst_ni) begin
    lanes_keep_step_with_their_tag: assert (lane_valid == '0 || valid_o);
  end
`endif
endmodule
