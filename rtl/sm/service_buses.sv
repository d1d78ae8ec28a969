// Two buses from the schedulers' operand collectors to the units that they share: one to the
// load/store and texture units, and one to the control stage. On each the schedulers take turns.
// Combinational. The two halves of a wide TEX stay together.
module service_buses
  import sm_pkg::*;
#(
  parameter int Schedulers = 2
) (
  input  logic                        clk_i, rst_ni,
  input  logic       [Schedulers-1:0] service_valid_i,
  output logic       [Schedulers-1:0] service_ready_o,
  input  operation_t [Schedulers-1:0] service_i,
  input  operands_t  [Schedulers-1:0] service_operands_i,

  output logic                        memory_valid_o,
  input  logic                        memory_ready_i,
  output operation_t                  memory_o,
  output operands_t                   memory_operands_o,

  output logic                        control_valid_o,
  input  logic                        control_ready_i,
  output operation_t                  control_o,
  output operands_t                   control_operands_o
);
  logic [Schedulers-1:0] for_memory, memory_ready, control_ready;
  logic [Schedulers-1:0] allowed_q;  // on the memory bus: all, or the one that is half-way
  logic [(Schedulers > 1 ? $clog2(Schedulers) : 1)-1:0] memory_choice, control_choice;

  for (genvar s = 0; s < Schedulers; s++) begin : g_scheduler
    assign for_memory[s] = service_i[s].action.target inside {TargetMemory, TargetTexture};
  end

  wg_arbiter #(.Inputs(Schedulers)) u_memory (
    .clk_i, .rst_ni,
    .in_valid_i (service_valid_i & for_memory & allowed_q), .in_ready_o(memory_ready),
    .out_valid_o(memory_valid_o), .out_ready_i(memory_ready_i), .choice_o(memory_choice)
  );

  wg_arbiter #(.Inputs(Schedulers)) u_control (
    .clk_i, .rst_ni,
    .in_valid_i (service_valid_i & ~for_memory), .in_ready_o(control_ready),
    .out_valid_o(control_valid_o), .out_ready_i(control_ready_i), .choice_o(control_choice)
  );

  assign service_ready_o    = memory_ready | control_ready;
  assign memory_o           = service_i[memory_choice];
  assign memory_operands_o  = service_operands_i[memory_choice];
  assign control_o          = service_i[control_choice];
  assign control_operands_o = service_operands_i[control_choice];

  always_ff @(posedge clk_i)
    if (!rst_ni)                               allowed_q <= '1;
    else if (memory_valid_o && memory_ready_i) allowed_q <= memory_o.more ? memory_ready : '1;

  wg_channel_checks #(.Width($bits(operation_t) + $bits(operands_t))) u_memory_checks (
    .clk_i, .rst_ni,
    .valid_i(memory_valid_o), .ready_i(memory_ready_i), .payload_i({memory_o, memory_operands_o})
  );

  wg_channel_checks #(.Width($bits(operation_t) + $bits(operands_t))) u_control_checks (
    .clk_i, .rst_ni,
    .valid_i(control_valid_o), .ready_i(control_ready_i),
    .payload_i({control_o, control_operands_o})
  );

`ifndef SYNTHESIS
  the_upper_half_follows_the_lower: assert property (@(posedge clk_i) disable iff (!rst_ni)
    memory_valid_o && allowed_q != '1 |-> memory_o.upper);
`endif
endmodule
