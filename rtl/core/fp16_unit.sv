// The packed FP16 unit, two values a lane: HADD2, HMUL2, HFMA2, HMIN2, HMAX2 and HSETP2.
// Latency 4, one operation a clock, never stalls. fp_fma has the stages.
module fp16_unit
  import isa_pkg::*;
  import unit_pkg::*;
#(
  parameter int Lanes = 16
) (
  input  logic              clk_i, rst_ni,
  input  logic              valid_i,
  input  op_e               op_i,
  input  mods_t             mods_i,
  input  tag_t              tag_i,
  input  logic  [Lanes-1:0] active_i,
  input  word_t [Lanes-1:0] a_i, b_i, c_i,
  input  logic  [Lanes-1:0] p_i,
  output logic              valid_o,
  output tag_t              tag_o,
  output word_t [Lanes-1:0] d_o,
  output logic  [Lanes-1:0] p_o
);
  fp_datapath #(.ExpBits(5), .FracBits(10), .Lanes(Lanes), .PerLane(2)) u_datapath (.*);

`ifndef SYNTHESIS
  opcode_is_fp16: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i |-> op_i inside {[OpHadd2:OpHsetp2]});

  fp16_rounds_only_to_nearest: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i |-> mods_i.round == RoundNearest);
`endif
endmodule
