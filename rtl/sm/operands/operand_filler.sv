// Makes all of a collector's contents that no bank gives: the operation with its guarded lanes, and
// rows of constants, predicates and zeros. Latency 1, like the predicate file beside it.
module operand_filler
  import unit_pkg::*;
  import sm_pkg::*;
  import operand_pkg::*;
(
  input  logic              clk_i,
  input  logic              enter_i,
  input  decoded_t          decoded_i,

  // In the next clock
  input  predicate_values_t predicates_i,
  output operation_t        operation_o,
  output words_t            fills_o,  // the words that are here
  output row_t              rows_o[Words]
);
  decoded_t decoded_q;
  ticket_t  guarded;

  always_ff @(posedge clk_i) if (enter_i) decoded_q <= decoded_i;

  always_comb begin
    guarded       = decoded_q.ticket;
    guarded.lanes = decoded_q.action.active & predicates_i[GuardRead];
  end

  assign operation_o = '{ticket: guarded, action: decoded_q.action, p: predicates_i[InputRead],
                         upper: decoded_q.upper, more: decoded_q.more};

  for (genvar o = 0; o < Operands; o++) begin : g_operand
    origin_e origin;
    word_t   low, high;  // of a constant, or zeros
    row_t    ones;       // a predicate, as 1 or 0 in each lane

    assign origin      = decoded_q.origins[o];
    assign {high, low} = origin == FromConstant ? decoded_q.constant : '0;

    always_comb for (int l = 0; l < WarpSize; l++) ones[l] = word_t'(predicates_i[o][l]);

    assign rows_o[PairWords*o]   = origin == FromPredicate ? ones : {WarpSize{low}};
    assign rows_o[PairWords*o+1] = {WarpSize{high}};

    assign fills_o[PairWords*o+:PairWords] = {PairWords{origin != FromRegister}};
  end
endmodule
