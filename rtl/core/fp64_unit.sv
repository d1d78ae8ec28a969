// The FP64 unit: DADD, DMUL, DFMA, DMIN, DMAX and DSETP.
// Latency 4, one operation a clock, never stalls. fp_fma has the stages.
module fp64_unit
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
  input  dword_t [Lanes-1:0] a_i, b_i, c_i,
  input  logic   [Lanes-1:0] p_i,
  output logic               valid_o,
  output tag_t               tag_o,
  output dword_t [Lanes-1:0] d_o,
  output logic   [Lanes-1:0] p_o
);
  fp_datapath #(.ExpBits(11), .FracBits(52), .Lanes(Lanes), .PerLane(1)) u_datapath (.*);

`ifndef SYNTHESIS
  opcode_is_fp64: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i |-> op_i inside {[OpDadd:OpDsetp]});

  fp64_has_no_ftz_or_sat: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i |-> !mods_i.ftz && !mods_i.sat);
`endif
endmodule
