// The tensor unit: HMMA, as one 4x4x4 matrix product in each core on each clock. The SM routes a
// warp's fragments to the cores, so the step and the layouts in mods_i mean nothing here.
// Latency 4, never stalls. tensor_core has the layout of the ports, and tensor_dot4 the stages.
module tensor_unit #(
  parameter int Cores = 2
) (
  input  logic                 clk_i, rst_ni,
  input  logic                 valid_i,
  /* verilator lint_off UNUSEDSIGNAL */  // there is one opcode, and one modifier that matters
  input  isa_pkg::op_e         op_i,
  input  isa_pkg::mods_t       mods_i,   // to_type: TypeF32 or TypeF16, for C and D
  /* verilator lint_on UNUSEDSIGNAL */
  input  logic [7:0]           tag_i,
  input  logic [Cores*256-1:0] a_i, b_i,
  input  logic [Cores*512-1:0] c_i,
  output logic                 valid_o,
  output logic [7:0]           tag_o,
  output logic [Cores*512-1:0] d_o
);
  localparam int Depth = 4;  // that of tensor_core

  delay_line #(.Depth(Depth), .Width(8)) u_tags (
    .clk_i, .rst_ni, .valid_i, .data_i(tag_i), .valid_o, .data_o(tag_o)
  );

  for (genvar i = 0; i < Cores; i++) begin : g_core
    tensor_core u_core (
      .clk_i, .rst_ni, .valid_i,
      .half_i (mods_i.to_type == isa_pkg::TypeF16),
      .a_i    (a_i[i*256 +: 256]),
      .b_i    (b_i[i*256 +: 256]),
      .c_i    (c_i[i*512 +: 512]),
      .d_o    (d_o[i*512 +: 512])
    );
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) if (rst_ni && valid_i) begin
    opcode_is_hmma: assert (op_i == isa_pkg::OpHmma);
    accumulator_is_float:
      assert (mods_i.to_type == isa_pkg::TypeF32 || mods_i.to_type == isa_pkg::TypeF16);
  end
`endif
endmodule
