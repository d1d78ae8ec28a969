// The instructions in which the lanes of a warp exchange values: SHFL, VOTE and MATCH.
// Latency 2, one every other clock. MATCH takes a clock for each distinct value.
//   S1  holds the operands
//   S2  SHFL:  each lane takes its source lane's word from a crossbar
//       VOTE:  each lane masks the ballot with its partners
//       MATCH: the lowest lane that is left shows its value, and those that equal it are a ballot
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

  logic take, s1_valid_q;
  s1_t  s1_d, s1_q;
  row_t low_q, high_q, control_q, mask_q;  // a, its upper word, b and c

  assign operation_ready_o = !s1_valid_q;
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

  lanes_t  left_q, leader_bit, alike, served, holds, predicate_q;
  lane_t   leader;
  word_t   value[WarpSize];
  ticket_t ticket_q;
  logic    step, done;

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

    assign source   = source_of(s1_q.mode, lane_t'(l), control_q[l][4:0], control_q[l][12:8],
                                control_q[l][20:16]);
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

  assign step   = s1_valid_q && !result_valid_o;
  assign served = s1_q.op == OpMatch ? left_q & alike : left_q;
  assign done   = served == left_q;

  always_ff @(posedge clk_i)
    if (take) begin
      left_q <= operation_i.ticket.lanes;
    end else if (step) begin
      left_q      <= left_q & ~served;
      ticket_q    <= s1_q.ticket;
      predicate_q <= (predicate_q & ~served) | (holds & served);
      for (int l = 0; l < WarpSize; l++) if (served[l]) result_data_o[l] <= value[l];
    end

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {s1_valid_q, result_valid_o} <= '0;
    end else if (step) begin
      {s1_valid_q, result_valid_o} <= {!done, done};
    end else begin
      if (take)           s1_valid_q     <= 1'b1;
      if (result_ready_i) result_valid_o <= 1'b0;
    end

  assign result_o = only_result(ticket_q, predicate_q, FaultNone);
  assign idle_o   = !s1_valid_q && !result_valid_o;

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
