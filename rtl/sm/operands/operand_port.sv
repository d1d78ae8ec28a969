// A way out of the collectors. It offers the oldest instruction that is ready for it, and keeps to
// that one until it is taken. After the first half of a TEX it waits for the second. It adds no
// clock: the offer is a multiplexer behind the collectors' registers.
//
// Only registers take up a collector's rows. A constant or a predicate becomes a row here.
module operand_port
  import unit_pkg::*;
  import sm_pkg::*;
  import operand_pkg::*;
#(
  parameter int Collectors = 4
) (
  input  logic                  clk_i, rst_ni,

  input  logic [Collectors-1:0] candidates_i,
  input  logic [Collectors-1:0] older_i[Collectors],
  output logic [Collectors-1:0] leave_o,

  input  collected_t            instructions_i[Collectors],
  input  predicate_values_t     predicates_i[Collectors],
  input  row_t                  rows_i[Collectors][Words],

  output logic                  valid_o,
  input  logic                  ready_i,
  output operation_t            operation_o,
  output operands_t             operands_o,

  output logic                  idle_o
);
  // ---- The choice ----

  logic [Collectors-1:0] refused_q;       // it was offered in the last clock, and not taken
  logic                  awaits_upper_q;  // the last to be taken was the first half of a TEX
  logic [Collectors-1:0] is_upper, contenders, oldest;

  logic [(Collectors > 1 ? $clog2(Collectors) : 1)-1:0] choice;

  assign contenders = refused_q != '0 ? refused_q
                    : awaits_upper_q  ? candidates_i & is_upper
                                      : candidates_i;

  for (genvar c = 0; c < Collectors; c++) begin : g_collector
    assign is_upper[c] = instructions_i[c].operation.upper;
    assign oldest[c]   = contenders[c] && (older_i[c] & contenders) == '0;
  end

  wg_encoder #(.Width(Collectors)) u_choice (.one_hot_i(oldest), .index_o(choice));

  assign valid_o = contenders != '0;
  assign leave_o = ready_i ? oldest : '0;
  assign idle_o  = !valid_o || (!ready_i && refused_q != '0);

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {refused_q, awaits_upper_q} <= '0;
    end else if (valid_o) begin
      refused_q <= oldest & ~leave_o;
      if (ready_i) awaits_upper_q <= instructions_i[choice].operation.more;
    end

  // ---- The offer ----

  function automatic row_t as_row(lanes_t predicate);
    row_t row;
    for (int l = 0; l < WarpSize; l++) row[l] = word_t'(predicate[l]);
    return row;
  endfunction

  collected_t        instruction;
  predicate_values_t predicates;
  row_t [Words-1:0]  words;

  assign instruction = instructions_i[choice];
  assign predicates  = predicates_i[choice];

  always_comb begin
    operation_o              = instruction.operation;
    operation_o.ticket.lanes = instruction.operation.action.active & predicates[GuardRead];
    operation_o.p            = predicates[InputRead];
  end

  for (genvar w = 0; w < Words; w++) begin : g_word
    localparam int Operand = w / PairWords, Half = w % PairWords;

    always_comb
      unique case (instruction.origins[Operand])
        FromRegister:  words[w] = rows_i[choice][w];
        FromConstant:  words[w] = {WarpSize{instruction.constant[Half*WordBits+:WordBits]}};
        FromPredicate: words[w] = Half == 0 ? as_row(predicates[Operand]) : '0;
        FromNowhere:   words[w] = '0;
      endcase
  end

  assign operands_o = words;

  wg_channel_checks #(.Width($bits(operation_t))) u_checks (
    .clk_i, .rst_ni, .valid_i(valid_o), .ready_i, .payload_i(operation_o)
  );

`ifndef SYNTHESIS
  one_contender_is_the_oldest: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_o |-> $onehot(oldest));
  an_upper_half_follows_its_lower: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_o |-> operation_o.upper == awaits_upper_q);
`endif
endmodule
