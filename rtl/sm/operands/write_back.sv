// Takes up to WritePorts results in a clock from the units, and sends them to the register file and
// the predicate file.
//   S1 grant: choose the results, and retire the instructions that they complete
//   S2 write: they go to their banks, and show at the retirement port
//
// The write ports choose one after the other, each by a round robin of its own. A result claims
// its bank, if it writes a lane, and the predicate file, if it writes a predicate. A later port
// passes over those whose claims are taken. The first port passes over none, so a result is taken
// within Sources clocks.
module write_back
  import sm_pkg::*;
  import operand_pkg::*;
#(
  parameter int Banks = 8, Sources = ResultSources
) (
  input  logic                      clk_i, rst_ni,

  input  logic     [Sources-1:0]    result_valid_i,
  output logic     [Sources-1:0]    result_ready_o,
  input  result_t  [Sources-1:0]    result_i,
  input  row_t     [Sources-1:0]    result_data_i,

  // From S1
  output logic     [WritePorts-1:0] retired_valid_o,
  output retired_t [WritePorts-1:0] retired_o,
  output logic                      predicate_valid_o,
  output predicate_write_t          predicate_o,

  // From S2
  output logic     [WritePorts-1:0] written_valid_o,
  output result_t                   written_o[WritePorts],
  output row_t                      written_data_o[WritePorts]
);
  localparam int BankBits = $clog2(Banks);

  typedef struct packed {
    logic             predicates;
    logic [Banks-1:0] banks;
  } claims_t;

  // ---- What each result claims ----

  claims_t claims[Sources];

  always_comb
    for (int s = 0; s < Sources; s++) begin
      claims[s] = '0;
      if (result_valid_i[s]) begin
        claims[s].predicates = result_i[s].last && result_i[s].fault == FaultNone &&
                               result_i[s].ticket.p_out != decode_pkg::TruePredicate;
        claims[s].banks = Banks'(result_i[s].written != '0) <<
                          bank_of(result_i[s].ticket.d + register_t'(result_i[s].word), BankBits);
      end
    end

  // ---- The write ports ----

  logic [Sources-1:0]    grants[WritePorts];
  result_t               granted[WritePorts];
  logic [WritePorts-1:0] writes_predicate;

  for (genvar p = 0; p < WritePorts; p++) begin : g_port
    logic [Sources-1:0]                             contenders, grant;
    logic [(Sources > 1 ? $clog2(Sources) : 1)-1:0] choice;
    logic                                           valid;
    result_t                                        result;

    // S1: grant
    if (p == 0) begin : g_first
      assign contenders = result_valid_i;
    end else begin : g_later
      logic [Sources-1:0] others;

      assign others = g_port[p-1].contenders & ~g_port[p-1].grant;

      always_comb begin
        contenders = '0;
        for (int s = 0; s < Sources; s++) begin
          if (others[s]) contenders[s] = (claims[s] & claims[g_port[p-1].choice]) == '0;
        end
      end
    end

    wg_arbiter #(.Inputs(Sources)) u_arbiter (
      .clk_i, .rst_ni,
      .in_valid_i (contenders), .in_ready_o(grant),
      .out_valid_o(valid), .out_ready_i(1'b1), .choice_o(choice)
    );

    assign result              = result_i[choice];
    assign grants[p]           = grant;
    assign granted[p]          = result;
    assign writes_predicate[p] = valid && claims[choice].predicates;
    assign retired_valid_o[p]  = valid && result.last;

    assign retired_o[p] = '{
      warp: result.ticket.warp, holds_tag: result.ticket.holds_tag, tag: result.ticket.tag
    };

    // S2: write
    always_ff @(posedge clk_i) written_valid_o[p] <= rst_ni && valid;

    always_ff @(posedge clk_i)
      if (valid) begin
        written_o[p]      <= result;
        written_data_o[p] <= result_data_i[choice];
      end

`ifndef SYNTHESIS
    a_result_writes_only_its_own_registers_and_lanes:
      assert property (@(posedge clk_i) disable iff (!rst_ni)
        valid && result.written != '0 |->
          int'(result.word) < int'(result.ticket.words) &&
          (result.written & ~result.ticket.lanes) == '0);
`endif
  end

  always_comb begin
    result_ready_o = '0;
    for (int p = 0; p < WritePorts; p++) result_ready_o |= grants[p];
  end

  // ---- The predicate file's one write port ----

  logic [$clog2(WritePorts)-1:0] writer;

  wg_encoder #(.Width(WritePorts)) u_writer (.one_hot_i(writes_predicate), .index_o(writer));

  assign predicate_valid_o = writes_predicate != '0;

  assign predicate_o = '{
    warp:  granted[writer].ticket.warp,  index:  granted[writer].ticket.p_out,
    lanes: granted[writer].ticket.lanes, values: granted[writer].predicate
  };

`ifndef SYNTHESIS
  one_port_writes_a_predicate: assert property (@(posedge clk_i) disable iff (!rst_ni)
    predicate_valid_o |-> $onehot(writes_predicate));
`endif
endmodule
