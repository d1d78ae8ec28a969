// The conversion unit: I2I, I2F, F2I, F2F and FRND.
// Latency 5, one operation a clock, never stalls. convert_lane has the stages.
module convert_unit
  import isa_pkg::*;
  import unit_pkg::*;
#(
  parameter int Lanes = 16
) (
  input  logic               clk_i, rst_ni,
  input  logic               valid_i,
  input  op_e                op_i,
  input  mods_t              mods_i,
  input  tag_t               tag_i,
  input  logic   [Lanes-1:0] active_i,
  input  dword_t [Lanes-1:0] a_i,
  output logic               valid_o,
  output tag_t               tag_o,
  output dword_t [Lanes-1:0] d_o
);
  localparam int Depth = 5;  // that of convert_lane; the loader fits it to a replaced one

  delay_line #(.Depth(Depth), .Width($bits(tag_t))) u_tags (
    .clk_i, .rst_ni, .valid_i, .data_i(tag_i), .valid_o, .data_o(tag_o)
  );

  logic [Lanes-1:0] lane_valid;

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    convert_lane u_lane (
      .clk_i, .rst_ni, .op_i, .mods_i,
      .valid_i (valid_i && active_i[i]),  // an inactive lane stays still, to save power
      .a_i     (a_i[i]),
      .valid_o (lane_valid[i]),
      .d_o     (d_o[i])
    );
  end

  wg_unit_checks #(.Depth(Depth)) u_checks (
    .clk_i, .rst_ni,
    .beat_valid_i(valid_i), .beat_tag_i(tag_i), .result_valid_i(valid_o), .result_tag_i(tag_o)
  );

  // The tag says when a result is due, so the lanes' own valid bits are only checked.
  logic unused_lane_valid;
  assign unused_lane_valid = ^lane_valid;

`ifndef SYNTHESIS
  // This fails if convert_lane gives its valid bit another depth than its data.
  lanes_keep_step_with_their_tag: assert property (@(posedge clk_i) disable iff (!rst_ni)
    lane_valid != '0 |-> valid_o);

  every_active_lane_has_a_result: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_o |-> lane_valid == $past(active_i, Depth));

  // What the lanes take for granted. They go by the types, and hardly look at the opcode.
  opcode_is_a_conversion: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i |-> op_i inside {[OpI2i:OpFrnd]});

  source_type_fits_the_opcode: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i |-> (op_i inside {OpI2i, OpI2f} ? mods_i.from_type inside {[TypeU8:TypeS64]}
                                            : mods_i.from_type inside {TypeF16, TypeF32, TypeF64}));

  result_type_fits_the_opcode: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i |-> (op_i inside {OpI2i, OpF2i} ? mods_i.to_type inside {[TypeU8:TypeS64]}
                                            : mods_i.to_type inside {TypeF16, TypeF32, TypeF64}));

  whole_number_keeps_its_type: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && op_i == OpFrnd |-> mods_i.from_type == mods_i.to_type);
`endif
endmodule
