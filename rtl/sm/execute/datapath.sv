// One of the execution units, chosen by Target, behind ports that are the same for all of them.
// It adds no logic. docs/units/README.md has the protocol, and each unit's depth.
module datapath
  import isa_pkg::*;
  import unit_pkg::*;
  import sm_pkg::*;
#(
  parameter target_e Target = TargetFp32,
  parameter int      Lanes  = 32
) (
  input  logic                   clk_i, rst_ni,
  input  logic                   valid_i,
  input  op_e                    op_i,
  input  mods_t                  mods_i,
  input  tag_t                   tag_i,
  input  logic       [Lanes-1:0] active_i,
  input  word_t [1:0][Lanes-1:0] a_i, b_i, c_i,  // the low words, and the high ones
  input  logic       [Lanes-1:0] p_i,
  output logic                   valid_o,
  output tag_t                   tag_o,
  output word_t [1:0][Lanes-1:0] d_o,
  output logic       [Lanes-1:0] p_o
);
  // A unit wants the two words of a lane side by side.
  dword_t [Lanes-1:0] a, b, c;

  for (genvar l = 0; l < Lanes; l++) begin : g_pairs
    assign a[l] = {a_i[1][l], a_i[0][l]};
    assign b[l] = {b_i[1][l], b_i[0][l]};
    assign c[l] = {c_i[1][l], c_i[0][l]};
  end

  if (has_pairs(Target)) begin : g_wide
    dword_t [Lanes-1:0] d;

    for (genvar l = 0; l < Lanes; l++) begin : g_lane
      assign {d_o[1][l], d_o[0][l]} = d[l];
    end

    if (Target == TargetInt32) begin : g_int32
      int32_unit #(.Lanes(Lanes)) u_unit (.a_i(a_i[0]), .b_i(b_i[0]), .c_i(c), .d_o(d), .*);
    end else if (Target == TargetFp64) begin : g_fp64
      fp64_unit #(.Lanes(Lanes)) u_unit (.a_i(a), .b_i(b), .c_i(c), .d_o(d), .*);
    end else begin : g_convert
      convert_unit #(.Lanes(Lanes)) u_unit (.a_i(a), .d_o(d), .*);
      assign p_o = '0;
    end
  end else begin : g_narrow
    assign d_o[1] = '0;

    if (Target == TargetFp32) begin : g_fp32
      fp32_unit #(.Lanes(Lanes)) u_unit (
        .a_i(a_i[0]), .b_i(b_i[0]), .c_i(c_i[0]), .d_o(d_o[0]), .*
      );
    end else if (Target == TargetFp16) begin : g_fp16
      fp16_unit #(.Lanes(Lanes)) u_unit (
        .a_i(a_i[0]), .b_i(b_i[0]), .c_i(c_i[0]), .d_o(d_o[0]), .*
      );
    end else begin : g_sfu
      sfu_unit #(.Lanes(Lanes)) u_unit (.a_i(a), .b_i(b), .c_i(c_i[0]), .d_o(d_o[0]), .*);
      assign p_o = '0;
    end
  end

  logic unused_operands;
  assign unused_operands = ^{a, b, c, p_i};
endmodule
