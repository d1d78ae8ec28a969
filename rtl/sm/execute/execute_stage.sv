// The datapaths. Each scheduler has its own for integers, FP32, FP16 and conversions, and all share
// the FP64 unit and the SFU. Each has a channel to every scheduler's write-back that it serves.
// It adds no clock to execution_pipe's.
module execute_stage
  import sm_pkg::*;
#(
  parameter int Schedulers   = 2,
  parameter int Int32Lanes   = 32, Int32Latency   = 9,
  parameter int Fp32Lanes    = 32, Fp32Latency    = 9,
  parameter int Fp64Lanes    = 32, Fp64Latency    = 11,
  parameter int Fp16Lanes    = 32, Fp16Latency    = 9,
  parameter int ConvertLanes = 16, ConvertLatency = 11,
  parameter int SfuLanes     = 8,  SfuLatency     = 14
) (
  input  logic                                       clk_i, rst_ni,
  input  logic       [Schedulers-1:0]                operation_valid_i,
  output logic       [Schedulers-1:0]                operation_ready_o,
  input  operation_t [Schedulers-1:0]                operation_i,
  input  operands_t  [Schedulers-1:0]                operands_i,
  output logic       [Schedulers-1:0][Datapaths-1:0] result_valid_o,  // by target
  input  logic       [Schedulers-1:0][Datapaths-1:0] result_ready_i,
  output result_t    [Schedulers-1:0][Datapaths-1:0] result_o,
  output row_t       [Schedulers-1:0][Datapaths-1:0] result_data_o,
  output logic                                       idle_o
);
  // In the order of target_e.
  localparam int Lanes[Datapaths] =
      '{Int32Lanes, Fp32Lanes, Fp64Lanes, Fp16Lanes, ConvertLanes, SfuLanes};
  localparam int Latency[Datapaths] =
      '{Int32Latency, Fp32Latency, Fp64Latency, Fp16Latency, ConvertLatency, SfuLatency};

  logic [Schedulers-1:0][Datapaths-1:0] taken, idle;

  for (genvar t = 0; t < Datapaths; t++) begin : g_target
    localparam target_e Target  = target_e'(t);
    localparam int      Clients = Target == TargetFp64 || Target == TargetSfu ? Schedulers : 1;

    for (genvar first = 0; first < Schedulers; first += Clients) begin : g_pipe
      logic    [Clients-1:0] valid, ready, result_valid, result_ready;
      result_t [Clients-1:0] result;
      row_t    [Clients-1:0] result_data;
      logic                  pipe_idle;

      for (genvar c = 0; c < Clients; c++) begin : g_client
        localparam int S = first + c;

        assign valid[c]             = operation_valid_i[S] &&
                                      operation_i[S].action.target == Target;
        assign taken[S][t]          = ready[c];
        assign result_valid_o[S][t] = result_valid[c];
        assign result_ready[c]      = result_ready_i[S][t];
        assign result_o[S][t]       = result[c];
        assign result_data_o[S][t]  = result_data[c];
        assign idle[S][t]           = pipe_idle;
      end

      if (Lanes[t] == 0) begin : g_absent
        logic unused_channels;

        assign unused_channels = ^{valid, result_ready};
        assign {ready, result_valid, result, result_data} = '0;
        assign pipe_idle = 1'b1;
      end else begin : g_present
        execution_pipe #(
          .Target(Target), .Lanes(Lanes[t]), .Latency(Latency[t]), .Clients(Clients)
        ) u_pipe (
          .clk_i, .rst_ni,
          .operation_valid_i(valid), .operation_ready_o(ready),
          .operation_i      (operation_i[first+:Clients]),
          .operands_i       (operands_i[first+:Clients]),
          .result_valid_o   (result_valid), .result_ready_i(result_ready),
          .result_o         (result), .result_data_o(result_data),
          .idle_o           (pipe_idle)
        );
      end
    end
  end

  for (genvar s = 0; s < Schedulers; s++) begin : g_ready
    assign operation_ready_o[s] = taken[s] != '0;
  end

  assign idle_o = &idle;
endmodule
