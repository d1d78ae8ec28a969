// The instructions that wait for the load/store unit, in order. Latency 2, one a clock.
// What a store or an atomic writes waits in a queue of its own, since it is needed stages later.
module lsu_input_queue
  import isa_pkg::*;
  import unit_pkg::*;
  import sm_pkg::*;
  import lsu_pkg::*;
#(
  parameter int QueueEntries = 8
) (
  input  logic        clk_i, rst_ni,

  input  logic        operation_valid_i,
  output logic        operation_ready_o,
  input  operation_t  operation_i,
  input  operands_t   operands_i,
  output logic        full_o,  // QueueEntries are waiting: issue no more

  output logic        command_valid_o,
  input  logic        command_ready_i,
  output command_t    command_o,
  output word_t       offset_o,
  output row_t [1:0]  a_o,

  output value_rows_t values_o,  // b and c of the oldest that writes memory,
  input  logic        values_used_i,  // until this

  output logic        idle_o
);
  // The schedulers together issue one a clock, and `full_o` goes round the same loop as a result.
  // So ClocksOutsideUnit more come after it, and one place is to spare. Any that had been held up
  // in the operand collectors may find no room, and wait on the memory bus.
  localparam int OnTheirWay  = ClocksOutsideUnit + 1;
  localparam int Depth       = QueueEntries + OnTheirWay;
  localparam int LaterStages = 3;  // in which a command may be while its values are still here

  typedef logic [$clog2(Depth + 1)-1:0] count_t;

  command_t command;
  count_t   count;
  logic     push, commands_idle, values_idle;

  assign command = '{ticket:    operation_i.ticket,
                     op:        operation_i.action.op,
                     space:     decode_pkg::space_e'(operation_i.action.mods.space),
                     data_type: type_e'(operation_i.action.mods.to_type),
                     mode:      operation_i.action.mods.mode};

  assign operation_ready_o = count != count_t'(Depth);
  assign full_o            = count >= count_t'(QueueEntries);
  assign push              = operation_valid_i && operation_ready_o;
  assign idle_o            = commands_idle && values_idle;

  lsu_queue #(.Depth(Depth), .Width($bits({command_o, offset_o, a_o}))) u_commands (
    .clk_i, .rst_ni,
    .push_i (push), .data_i({command, operation_i.action.immediate, operands_i.a}),
    .valid_o(command_valid_o), .pop_i(command_valid_o && command_ready_i),
    .data_o ({command_o, offset_o, a_o}),
    .count_o(count), .idle_o(commands_idle)
  );

  logic                                       unused_values_valid;
  logic [$clog2(Depth + LaterStages + 1)-1:0] unused_values_count;

  lsu_queue #(.Depth(Depth + LaterStages), .Width($bits(value_rows_t))) u_values (
    .clk_i, .rst_ni,
    .push_i (push && writes_memory(command.op)), .data_i({operands_i.c, operands_i.b}),
    .valid_o(unused_values_valid), .pop_i(values_used_i), .data_o(values_o),
    .count_o(unused_values_count), .idle_o(values_idle)
  );

  logic unused_bits;
  assign unused_bits = ^operation_i;

  wg_channel_checks #(.Width($bits({command_o, offset_o, a_o}))) u_command_checks (
    .clk_i, .rst_ni,
    .valid_i(command_valid_o), .ready_i(command_ready_i), .payload_i({command_o, offset_o, a_o})
  );

`ifndef SYNTHESIS
  the_opcode_is_for_memory: assert property (@(posedge clk_i) disable iff (!rst_ni)
    operation_valid_i |-> is_access(command.op) || command.op inside {OpMembar, OpSys});
`endif
endmodule
