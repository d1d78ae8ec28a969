// The instructions in which the lanes of a warp exchange values: SHFL, VOTE and MATCH.
// Latency 2, one a clock. MATCH takes a clock for each distinct value, and one more.
//   S1  holds the operands
//   S2  SHFL:  each lane takes its source lane's word from a crossbar
//       VOTE:  each lane masks the ballot with its partners
//       MATCH: the lowest lane that is left shows its value, and those that equal it are a ballot
//       A queue holds the results.
module shuffle_unit
  import isa_pkg::*;
  import unit_pkg::*;
  import decode_pkg::*;
  import sm_pkg::*;
(
  input  logic       clk_i, rst_ni,
  input  logic       operation_valid_i,
  output logic       operation_ready_o,
  input  operation_t operation_i,
  input  operands_t  operands_i,
  output logic       result_valid_o,
  input  logic       result_ready_i,
  output result_t    result_o,
  output row_t       result_data_o,
  output logic       idle_o
);
  typedef struct packed {
    logic  in_range;
    lane_t lane;
  } source_lane_t;

  // Operand b of a SHFL
  typedef struct packed {
    logic [10:0] unused_high;
    lane_t       segment;
    logic [2:0]  unused_middle;
    lane_t       clamp;
    logic [2:0]  unused_low;
    lane_t       amount;
  } shuffle_control_t;

  // PTX's shfl.sync. The bits of `segment` in a lane's number say which segment it is in.
  function automatic source_lane_t source_of(logic [3:0] mode, lane_t self, lane_t amount,
                                             lane_t clamp, lane_t segment);
    logic signed [$bits(lane_t)+1:0] source, bound;
    logic                            in_range;

    bound = {2'b0, (self & segment) | (clamp & ~segment)};
    case (mode)
      ShuffleUp:        source = {2'b0, self} - {2'b0, amount};
      ShuffleDown:      source = {2'b0, self} + {2'b0, amount};
      ShuffleButterfly: source = {2'b0, self ^ amount};
      default:          source = {2'b0, (self & segment) | (amount & ~segment)};
    endcase
    in_range = mode == ShuffleUp ? source >= bound : source <= bound;
    return '{in_range: in_range, lane: in_range ? lane_t'(source) : self};
  endfunction

  // ---- S1 ----

  typedef struct packed {
    ticket_t    ticket;
    op_e        op;
    logic [3:0] mode;
    logic       is_pair, inverts_mask;
    lanes_t     votes;
  } s1_t;

  logic                            take, has_room, s1_valid_d, s1_valid_q;
  s1_t                             s1_d, s1_q;
  row_t                            low_q, high_q, mask_q;  // a, its upper word, and c
  shuffle_control_t [WarpSize-1:0] control_q;              // b

  // Whether a MATCH is done is known too late in the clock, so nothing is taken behind one.
  assign operation_ready_o = !s1_valid_q || (has_room && s1_q.op != OpMatch);
  assign take              = operation_valid_i && operation_ready_o;

  assign s1_d = '{ticket: operation_i.ticket, op: operation_i.action.op, votes: operation_i.p,
                  mode: operation_i.action.mods.mode, inverts_mask: operation_i.action.mods.neg_c,
                  is_pair: operation_i.action.mods.to_type == TypeU64};

  always_ff @(posedge clk_i)
    if (take) begin
      s1_q      <= s1_d;
      low_q     <= operands_i.a[0];
      high_q    <= operands_i.a[1];
      control_q <= operands_i.b[0];
      mask_q    <= operands_i.c[0];
    end

  // ---- S2 ----

  lanes_t left_d, left_q;  // the lanes that have yet to be served
  lanes_t leader_bit, alike, served, holds;
  lane_t  leader;
  word_t  value[WarpSize];
  logic   step, finish;

  wg_priority_select #(.Width(WarpSize)) u_first (.request_i(left_q), .grant_o(leader_bit));
  wg_encoder #(.Width(WarpSize)) u_leader (.one_hot_i(leader_bit), .index_o(leader));

  always_comb
    for (int l = 0; l < WarpSize; l++) begin
      alike[l] = low_q[l] == low_q[leader] && (!s1_q.is_pair || high_q[l] == high_q[leader]);
    end

  for (genvar l = 0; l < WarpSize; l++) begin : g_lane
    source_lane_t source;
    lanes_t       partners, ballot;
    logic         all;

    assign source   = source_of(s1_q.mode, lane_t'(l), control_q[l].amount, control_q[l].clamp,
                                control_q[l].segment);
    assign partners = (s1_q.inverts_mask ? ~mask_q[l] : mask_q[l]) & s1_q.ticket.lanes;
    assign ballot   = (s1_q.op == OpVote ? s1_q.votes : alike) & partners;
    assign all      = ballot == partners;

    always_comb begin
      case (s1_q.op)
        OpShfl: begin
          value[l] = s1_q.ticket.lanes[source.lane] ? low_q[source.lane] : '0;
          holds[l] = source.in_range;
        end
        OpVote: begin
          value[l] = ballot;
          holds[l] = s1_q.mode == VoteAll ? all :
                     s1_q.mode == VoteAny ? ballot != '0 : all || ballot == '0;
        end
        default: begin
          value[l] = all || s1_q.mode == VoteAny ? ballot : '0;
          holds[l] = all;
        end
      endcase
    end
  end

  assign step       = s1_valid_q && has_room;
  assign served     = s1_q.op == OpMatch ? left_q & alike : left_q;
  assign finish     = step && served == left_q;
  assign left_d     = take ? operation_i.ticket.lanes : left_q & ~served;
  assign s1_valid_d = take || (s1_valid_q && !finish);

  always_ff @(posedge clk_i) if (take || step) left_q <= left_d;
  always_ff @(posedge clk_i) s1_valid_q <= rst_ni && s1_valid_d;

  // A lane that an earlier step of a MATCH has served keeps what it got then.
  row_t   values_d, values_q;
  lanes_t predicate_d, predicate_q;

  always_comb for (int l = 0; l < WarpSize; l++) values_d[l] = left_q[l] ? value[l] : values_q[l];

  assign predicate_d = (holds & left_q) | (predicate_q & ~left_q);

  always_ff @(posedge clk_i)
    if (step && s1_q.op == OpMatch) begin
      values_q    <= values_d;
      predicate_q <= predicate_d;
    end

  // ---- Results ----

  typedef struct packed {
    ticket_t ticket;
    lanes_t  predicate;
    row_t    values;
  } s2_t;

  s2_t        s2_d, s2_q;
  logic [1:0] unused_count;

  assign s2_d = '{ticket: s1_q.ticket, predicate: predicate_d, values: values_d};

  wg_fifo #(.Depth(2), .Width($bits(s2_t))) u_results (
    .clk_i, .rst_ni, .count_o(unused_count),
    .in_valid_i (finish), .in_ready_o(has_room), .in_i(s2_d),
    .out_valid_o(result_valid_o), .out_ready_i(result_ready_i), .out_o(s2_q)
  );

  assign result_o      = only_result(s2_q.ticket, s2_q.predicate, FaultNone);
  assign result_data_o = s2_q.values;
  assign idle_o        = !s1_valid_q && !result_valid_o;

  logic unused_fields;
  assign unused_fields = ^{operation_i, operands_i.b[1], operands_i.c[1], control_q};

  wg_channel_checks #(.Width($bits(result_t))) u_result_checks (
    .clk_i, .rst_ni, .valid_i(result_valid_o), .ready_i(result_ready_i), .payload_i(result_o)
  );

`ifndef SYNTHESIS
  opcode_is_between_lanes: assert property (@(posedge clk_i) disable iff (!rst_ni)
    take |-> operation_i.action.op inside {OpShfl, OpVote, OpMatch});
`endif
endmodule
