// Holds each part of a result for Latency clocks, and then sends its registers, one a clock.
// The wait stands for the stages of a real chip's memory pipeline that this one does not need.
//
// A wide load that misses comes in several parts, and a clock for each register of each would halve
// the unit's rate. So the lowest register of such a part goes ahead, by a channel of its own.
//
// A SYS arrives here when its mailboxes have reached the L2. It calls the host before it retires,
// and the results behind it wait.
module lsu_result_queue
  import sm_pkg::*;
  import lsu_pkg::*;
#(
  parameter int Latency = 5  // at least 2
) (
  input  logic         clk_i, rst_ni,

  input  logic         part_valid_i,
  output logic         part_ready_o,
  input  result_part_t part_i,
  input  row_t         part_data_i[MaxWords],

  output logic         result_valid_o,
  input  logic         result_ready_i,
  output result_t      result_o,
  output row_t         result_data_o,

  output logic         early_valid_o,
  input  logic         early_ready_i,
  output result_t      early_o,
  output row_t         early_data_o,

  output logic         mailbox_valid_o,
  input  logic         mailbox_ready_i,
  output mailbox_t     mailbox_o,

  output logic         idle_o
);
  localparam int Depth = Latency + 3;  // enough for one a clock, and to ride out a short stall

  typedef logic [$clog2(Depth + 1)-1:0] count_t;

  // ---- The parts ----

  logic         push, is_wide, head_valid, head_is_wide, head_leaves, parts_idle;
  result_part_t rest, head;
  count_t       count;

  assign part_ready_o = count != count_t'(Depth);
  assign push         = part_valid_i && part_ready_o;
  assign is_wide      = part_i.written[0] != '0 && part_i.written[1] != '0;

  always_comb begin
    rest = part_i;
    if (is_wide) rest.written[0] = '0;
  end

  lsu_queue #(.Depth(Depth), .Width($bits({is_wide, rest})), .Latency(Latency)) u_parts (
    .clk_i, .rst_ni,
    .push_i (push), .data_i({is_wide, rest}),
    .valid_o(head_valid), .pop_i(head_leaves), .data_o({head_is_wide, head}),
    .count_o(count), .idle_o(parts_idle)
  );

  // ---- The registers that go ahead. Each leaves before its part, so there is room for them ----

  ticket_t early_ticket;
  lanes_t  early_lanes;
  logic    sends_early, follows, early_idle, head_waits;
  count_t  ahead_q, unused_early_count;  // those that have left, while their parts have not

  lsu_queue #(.Depth(Depth), .Width($bits({early_ticket, early_lanes, early_data_o}))) u_early (
    .clk_i, .rst_ni,
    .push_i (push && is_wide), .data_i({part_i.pending.ticket, part_i.written[0], part_data_i[0]}),
    .valid_o(early_valid_o), .pop_i(sends_early),
    .data_o ({early_ticket, early_lanes, early_data_o}),
    .count_o(unused_early_count), .idle_o(early_idle)
  );

  assign early_o = '{ticket: early_ticket, word: '0, written: early_lanes, predicate: '0,
                     last: 1'b0, fault: FaultNone};

  assign sends_early = early_valid_o && early_ready_i;
  assign follows     = head_leaves && head_is_wide;
  assign head_waits  = head_is_wide && ahead_q == '0;

  always_ff @(posedge clk_i)
    if (!rst_ni)                     ahead_q <= '0;
    else if (sends_early != follows) ahead_q <= sends_early ? ahead_q + 1'b1 : ahead_q - 1'b1;

  // ---- Their rows: a queue for each register, which only those that write it enter ----

  row_t                rows[MaxWords];
  logic [MaxWords-1:0] writes, rows_idle;

  for (genvar i = 0; i < MaxWords; i++) begin : g_word
    logic   unused_valid;  // a row is never later than its part
    count_t unused_count;

    assign writes[i] = head.written[i] != '0;

    lsu_queue #(.Depth(Depth), .Width($bits(row_t))) u_rows (
      .clk_i, .rst_ni,
      .push_i (push && rest.written[i] != '0), .data_i(part_data_i[i]),
      .valid_o(unused_valid), .pop_i(head_leaves && writes[i]), .data_o(rows[i]),
      .count_o(unused_count), .idle_o(rows_idle[i])
    );
  end

  // ---- The head: a result for each register that it writes, or one that writes none ----

  logic [MaxWords-1:0] sent_q, unsent, lowest;
  word_index_t         word;
  logic                host_has_served_q, is_last_word, calls, sends;

  assign unsent = writes & ~sent_q;

  wg_priority_select #(.Width(MaxWords)) u_select (.request_i(unsent), .grant_o(lowest));
  wg_encoder #(.Width(MaxWords)) u_encoder (.one_hot_i(lowest), .index_o(word));

  assign mailbox_valid_o = head_valid && head.pending.calls_host && !host_has_served_q;
  assign result_valid_o  = head_valid && !head_waits && !mailbox_valid_o;
  assign calls           = mailbox_valid_o && mailbox_ready_i;
  assign sends           = result_valid_o && result_ready_i;
  assign is_last_word    = unsent == lowest;
  assign head_leaves     = sends && is_last_word;

  always_ff @(posedge clk_i)
    if (!rst_ni || head_leaves) begin
      {sent_q, host_has_served_q} <= '0;
    end else begin
      if (sends) sent_q            <= sent_q | lowest;
      if (calls) host_has_served_q <= 1'b1;
    end

  assign mailbox_o = '{service: head.pending.service,
                       owner:   '{order: head.pending.ticket.order, warp: head.pending.ticket.warp,
                                  lanes: head.pending.ticket.lanes}};

  assign result_o = '{ticket: head.pending.ticket, word: word, written: head.written[word],
                      predicate: '0, last: head.last && is_last_word, fault: head.pending.fault};

  assign result_data_o = writes != '0 ? rows[word] : '0;
  assign idle_o        = !calls && !sends && (early_idle && parts_idle && &rows_idle);

  logic unused_bits;
  assign unused_bits = ^head.pending.data_type;

  wg_channel_checks #(.Width($bits(result_t) + $bits(row_t))) u_result_checks (
    .clk_i, .rst_ni,
    .valid_i(result_valid_o), .ready_i(result_ready_i), .payload_i({result_o, result_data_o})
  );

  wg_channel_checks #(.Width($bits(result_t) + $bits(row_t))) u_early_checks (
    .clk_i, .rst_ni,
    .valid_i(early_valid_o), .ready_i(early_ready_i), .payload_i({early_o, early_data_o})
  );

  wg_channel_checks #(.Width($bits(mailbox_t))) u_mailbox_checks (
    .clk_i, .rst_ni, .valid_i(mailbox_valid_o), .ready_i(mailbox_ready_i), .payload_i(mailbox_o)
  );

`ifndef SYNTHESIS
  a_fault_writes_nothing: assert property (@(posedge clk_i) disable iff (!rst_ni)
    result_valid_o && result_o.fault != FaultNone |-> result_o.last && result_o.written == '0);

  only_guarded_lanes_are_written: assert property (@(posedge clk_i) disable iff (!rst_ni)
    result_valid_o |-> (result_o.written & ~result_o.ticket.lanes) == '0);
`endif
endmodule
