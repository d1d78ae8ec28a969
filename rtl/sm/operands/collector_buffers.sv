// What the collectors hold, and the crossbar that fills them: any bank can reach any word of any
// collector. Each part is a register with its own enable.
module collector_buffers
  import sm_pkg::*;
  import operand_pkg::*;
#(
  parameter int Banks = 8, Collectors = 4
) (
  input  logic                  clk_i,

  input  logic [Collectors-1:0] allocate_i,
  input  collected_t            instruction_i,
  output collected_t            instructions_o[Collectors],

  input  logic [Collectors-1:0] predicates_arrive_i,
  input  predicate_values_t     predicates_i,
  output predicate_values_t     predicates_o[Collectors],

  input  words_t                arriving_i[Collectors],
  input  bank_t [Words-1:0]     arriving_from_i[Collectors],
  input  row_t                  bank_data_i[Banks],
  output row_t                  rows_o[Collectors][Words]
);
  for (genvar c = 0; c < Collectors; c++) begin : g_collector
    always_ff @(posedge clk_i) if (allocate_i[c]) instructions_o[c] <= instruction_i;
    always_ff @(posedge clk_i) if (predicates_arrive_i[c]) predicates_o[c] <= predicates_i;

    always_ff @(posedge clk_i)
      for (int w = 0; w < Words; w++) begin
        if (arriving_i[c][w]) rows_o[c][w] <= bank_data_i[int'(arriving_from_i[c][w])];
      end
  end
endmodule
