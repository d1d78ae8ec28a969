// Works out what a collector must gather for an issued instruction: which registers, from which
// banks, and which predicates. It adds no clock.
//
// A collector holds a pair of each operand. So a TEX with a source of four registers takes two
// collectors, one after the other: the first for the lower pairs, and the second for the upper.
module operand_decoder
  import sm_pkg::*;
  import operand_pkg::*;
#(
  parameter int Banks = 8
) (
  input  logic             clk_i, rst_ni,

  input  logic             issued_valid_i,
  output logic             issued_ready_o,
  input  issued_t          issued_i,

  input  logic             has_room_i,  // a collector is free,
  output logic             enter_o,     // and gets this:
  output decoded_t         decoded_o,
  output words_t           wanted_o,    // the words that come from registers
  output addresses_t       addresses_o,
  output predicate_names_t predicates_o
);
  logic [Operands-1:0]    is_quad;
  origin_e [Operands-1:0] origins;
  logic                   more, upper_q;

  assign enter_o        = issued_valid_i && has_room_i;
  assign more           = issued_i.action.target == TargetTexture && is_quad != '0 && !upper_q;
  assign issued_ready_o = has_room_i && !more;

  always_ff @(posedge clk_i)
    if (!rst_ni)      upper_q <= 1'b0;
    else if (enter_o) upper_q <= more;

  for (genvar o = 0; o < Operands; o++) begin : g_operand
    operand_t  source;
    register_t low, high;

    assign source     = issued_i.sources[o];
    assign is_quad[o] = int'(source.words) == QuadWords;

    // Nothing but a quad of registers has an upper pair.
    assign origins[o] = !upper_q || (is_quad[o] && source.origin == FromRegister) ? source.origin
                                                                                  : FromNowhere;

    // A pair starts at an even register.
    assign low  = upper_q ? source.index + register_t'(PairWords) : source.index;
    assign high = low | register_t'(1);

    assign wanted_o[PairWords*o]   = origins[o] == FromRegister;
    assign wanted_o[PairWords*o+1] = origins[o] == FromRegister && int'(source.words) >= PairWords;

    assign addresses_o[PairWords*o]   = '{bank: bank_of(low, $clog2(Banks)), index: low};
    assign addresses_o[PairWords*o+1] = '{bank: bank_of(high, $clog2(Banks)), index: high};

    assign predicates_o[o] = '{negated: 1'b0, index: predicate_index_t'(source.index)};

`ifndef SYNTHESIS
    a_pair_starts_at_an_even_register: assert property (@(posedge clk_i) disable iff (!rst_ni)
      enter_o && wanted_o[PairWords*o+1] |-> !source.index[0]);
    only_tex_reads_a_quad: assert property (@(posedge clk_i) disable iff (!rst_ni)
      enter_o && is_quad[o] && source.origin == FromRegister |->
        issued_i.action.target == TargetTexture);
`endif
  end

  assign predicates_o[GuardRead] = issued_i.guard;
  assign predicates_o[InputRead] = issued_i.p_in;

  assign decoded_o = '{ticket: issued_i.ticket, action: issued_i.action, upper: upper_q, more: more,
                       origins: origins, constant: issued_i.constant};
endmodule
