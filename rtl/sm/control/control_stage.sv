// The units on the control bus: branches, barriers, shuffles and special registers. Each takes the
// instructions of its own target, and their results take turns. It adds no clock to theirs.
// docs/sm/control_stage.md has the rules.
module control_stage
  import sm_pkg::*;
#(
  parameter int Warps = 48, Blocks = 8
) (
  input  logic             clk_i, rst_ni,
  input  time_t            time_i,
  input  logic             start_valid_i,
  input  start_t           start_i,

  input  logic             operation_valid_i,
  output logic             operation_ready_o,
  input  operation_t       operation_i,
  input  operands_t        operands_i,
  output logic             result_valid_o,
  input  logic             result_ready_i,
  output result_t          result_o,
  output row_t             result_data_o,

  // To fetch
  output logic             redirect_valid_o,
  output redirect_t        redirect_o,
  output logic [Warps-1:0] resume_o,  // for one clock: these go on after their BAR

  // To local memory, by the load/store unit. One transfer is under way at a time.
  output logic             spill_valid_o,
  input  logic             spill_ready_i,
  output spill_t           spill_o,
  output spill_data_t      spill_data_o,
  input  logic             spill_done_i,      // for one clock, with the next two
  input  logic             spill_overflow_i,  // there was no room
  input  spill_data_t      spill_data_i,

  output logic             idle_o
);
  typedef enum logic [1:0] {Branch, Barrier, Shuffle, Special} unit_e;  // in target_e's order

  localparam int Units = 4;

  unit_e             target;
  logic [Units-1:0]  valid, ready, result_valid, result_ready, idle;
  result_t           result[Units];
  row_t              result_data[Units];
  logic [1:0]        choice;
  logic              exit_valid, exit_ready;
  warp_t             exited;

  assign target            = unit_e'(operation_i.action.target - TargetBranch);
  assign valid             = operation_valid_i ? Units'(1) << target : '0;
  assign operation_ready_o = ready[target];

  branch_unit #(.Warps(Warps)) u_branch (
    .clk_i, .rst_ni, .start_valid_i, .start_i, .operation_i, .operands_i,
    .redirect_valid_o, .redirect_o,
    .spill_valid_o, .spill_ready_i, .spill_o, .spill_data_o,
    .spill_done_i, .spill_overflow_i, .spill_data_i,
    .operation_valid_i(valid[Branch]), .operation_ready_o(ready[Branch]),
    .result_valid_o   (result_valid[Branch]), .result_ready_i(result_ready[Branch]),
    .result_o         (result[Branch]), .result_data_o(result_data[Branch]),
    .exit_valid_o     (exit_valid), .exit_ready_i(exit_ready), .exit_o(exited),
    .idle_o           (idle[Branch])
  );

  barrier_unit #(.Warps(Warps), .Blocks(Blocks)) u_barrier (
    .clk_i, .rst_ni, .start_valid_i, .start_i, .operation_i, .operands_i, .resume_o,
    .operation_valid_i(valid[Barrier]), .operation_ready_o(ready[Barrier]),
    .result_valid_o   (result_valid[Barrier]), .result_ready_i(result_ready[Barrier]),
    .result_o         (result[Barrier]), .result_data_o(result_data[Barrier]),
    .exit_valid_i     (exit_valid), .exit_ready_o(exit_ready), .exit_i(exited),
    .idle_o           (idle[Barrier])
  );

  shuffle_unit u_shuffle (
    .clk_i, .rst_ni, .operation_i, .operands_i,
    .operation_valid_i(valid[Shuffle]), .operation_ready_o(ready[Shuffle]),
    .result_valid_o   (result_valid[Shuffle]), .result_ready_i(result_ready[Shuffle]),
    .result_o         (result[Shuffle]), .result_data_o(result_data[Shuffle]),
    .idle_o           (idle[Shuffle])
  );

  special_unit #(.Warps(Warps)) u_special (
    .clk_i, .rst_ni, .time_i, .start_valid_i, .start_i, .operation_i,
    .operation_valid_i(valid[Special]), .operation_ready_o(ready[Special]),
    .result_valid_o   (result_valid[Special]), .result_ready_i(result_ready[Special]),
    .result_o         (result[Special]), .result_data_o(result_data[Special]),
    .idle_o           (idle[Special])
  );

  wg_arbiter #(.Inputs(Units)) u_arbiter (
    .clk_i, .rst_ni,
    .in_valid_i (result_valid), .in_ready_o(result_ready),
    .out_valid_o(result_valid_o), .out_ready_i(result_ready_i), .choice_o(choice)
  );

  assign result_o      = result[choice];
  assign result_data_o = result_data[choice];
  assign idle_o        = &idle;

`ifndef SYNTHESIS
  wg_channel_checks #(.Width($bits(result_t) + $bits(row_t))) u_result_checks (
    .clk_i, .rst_ni,
    .valid_i(result_valid_o), .ready_i(result_ready_i), .payload_i({result_o, result_data_o})
  );

  takes_only_its_own_targets: assert property (@(posedge clk_i) disable iff (!rst_ni)
    operation_valid_i |-> operation_i.action.target inside {TargetBranch, TargetBarrier,
                                                            TargetShuffle, TargetSpecial});
`endif
endmodule
