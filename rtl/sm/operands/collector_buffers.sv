// What the collectors hold: each an operation and six rows, every row with an enable of its own.
// A crossbar leads in, from any bank to any row. Two multiplexers lead out.
//
//     bank 0 ══╦══▶ collector 0 ══╦══▶ arithmetic
//        ... ══╬══▶ collector 1 ══╣
//     filler ══╩══▶         ... ══╩══▶ service
module collector_buffers
  import sm_pkg::*;
  import operand_pkg::*;
#(
  parameter  int Banks = 8, Collectors = 4,
  localparam int IndexBits = Collectors > 1 ? $clog2(Collectors) : 1
) (
  input  logic                  clk_i,

  // From operand_filler, to the one collector that was allocated in the last clock
  input  logic [Collectors-1:0] is_new_i,
  input  operation_t            operation_i,
  input  words_t                fills_i,
  input  row_t                  filler_i[Words],

  input  words_t                arriving_i[Collectors],
  input  bank_t [Words-1:0]     arriving_from_i[Collectors],
  input  row_t                  bank_data_i[Banks],

  output logic [Collectors-1:0] is_arithmetic_o, is_upper_o,

  input  logic [IndexBits-1:0]  arithmetic_choice_i, service_choice_i,
  output operation_t            arithmetic_o, service_o,
  output row_t [Words-1:0]      arithmetic_rows_o, service_rows_o
);
  operation_t operations_q[Collectors];
  row_t       rows_q[Collectors][Words];

  for (genvar c = 0; c < Collectors; c++) begin : g_collector
    words_t loads;

    assign loads = arriving_i[c] | (is_new_i[c] ? fills_i : '0);

    always_ff @(posedge clk_i) if (is_new_i[c]) operations_q[c] <= operation_i;

    always_ff @(posedge clk_i)
      for (int w = 0; w < Words; w++) begin
        if (loads[w]) begin
          rows_q[c][w] <= arriving_i[c][w] ? bank_data_i[int'(arriving_from_i[c][w])] : filler_i[w];
        end
      end

    assign is_arithmetic_o[c] = is_arithmetic(operations_q[c].action.target);
    assign is_upper_o[c]      = operations_q[c].upper;
  end

  assign arithmetic_o = operations_q[arithmetic_choice_i];
  assign service_o    = operations_q[service_choice_i];

  always_comb for (int w = 0; w < Words; w++) arithmetic_rows_o[w] = rows_q[arithmetic_choice_i][w];
  always_comb for (int w = 0; w < Words; w++) service_rows_o[w] = rows_q[service_choice_i][w];
endmodule
