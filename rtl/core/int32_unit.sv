// The INT32 unit: integer addition, multiplication, comparison, logic, shifts and bit fields.
// Latency 2, one operation a clock, never stalls. int32_lane has the stages; here is the control
// that all lanes share.
module int32_unit #(
  parameter int Lanes = 16
) (
  input  logic                clk_i, rst_ni,
  input  logic                valid_i,
  input  isa_pkg::op_e        op_i,
  input  isa_pkg::mods_t      mods_i,
  input  logic [7:0]          tag_i,
  /* verilator lint_off UNUSEDSIGNAL */  // an inactive lane computes too, and nobody looks
  input  logic [Lanes-1:0]    active_i,
  /* verilator lint_on UNUSEDSIGNAL */
  input  logic [Lanes*32-1:0] a_i, b_i,
  input  logic [Lanes*64-1:0] c_i,
  input  logic [Lanes-1:0]    p_i,
  output logic                valid_o,
  output logic [7:0]          tag_o,
  output logic [Lanes*64-1:0] d_o,
  output logic [Lanes-1:0]    p_o
);
  localparam int Depth = 2;  // that of int32_lane

  delay_line #(.Depth(Depth), .Width(8)) u_tags (
    .clk_i, .rst_ni, .valid_i, .data_i(tag_i), .valid_o, .data_o(tag_o)
  );

  logic               s1_valid_q;
  int32_pkg::finish_e s1_finish_q;

  always_ff @(posedge clk_i) s1_valid_q <= rst_ni && valid_i;

  always_ff @(posedge clk_i) if (valid_i) begin
    if (op_i == isa_pkg::OpImad && mods_i.mode == isa_pkg::MulWide) begin
      s1_finish_q <= int32_pkg::AddWide;
    end else if (op_i == isa_pkg::OpIadd || op_i == isa_pkg::OpImad) begin
      s1_finish_q <= mods_i.sat ? int32_pkg::AddSaturated : int32_pkg::Add;
    end else if (op_i == isa_pkg::OpIscadd || op_i == isa_pkg::OpIabs) begin
      s1_finish_q <= int32_pkg::Add;
    end else begin
      s1_finish_q <= int32_pkg::Pass;
    end
  end

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    int32_lane u_lane (
      .clk_i, .valid_i, .op_i, .mods_i,
      .a_i         (a_i[i*32 +: 32]),
      .b_i         (b_i[i*32 +: 32]),
      .c_i         (c_i[i*64 +: 64]),
      .p_i         (p_i[i]),
      .s1_valid_i  (s1_valid_q),
      .s1_finish_i (s1_finish_q),
      .d_o         (d_o[i*64 +: 64]),
      .p_o         (p_o[i])
    );
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) if (rst_ni && valid_i) begin
    opcode_is_integer: assert (op_i <= isa_pkg::OpFlo);
    // There is one carry in, so there is a 1 for only one negation.
    one_source_negated_at_most: assert (op_i != isa_pkg::OpIadd || !(mods_i.neg_a && mods_i.neg_b));
  end
`endif
endmodule
