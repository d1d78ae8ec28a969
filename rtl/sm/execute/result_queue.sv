// Holds a datapath's results until write-back takes them, a register at a time.
//
// A ticket books a place when its operation starts, and the rows follow in the same order. They go
// straight through if nothing is ahead of them, but no sooner than Wait clocks after the ticket.
// That gives a short datapath the latency of the chip that it stands for.
//
//   rows ─┬──────────────────────────────────────┬─▶ result
//         ├─▶│ held (the oldest, if any) ────────┤
//         └─▶│ RAM ─▶│ its read register ────────┘
module result_queue
  import sm_pkg::*;
#(
  parameter int Words = 1,  // of the widest result
  parameter int Wait  = 4,
  parameter int Depth = 8
) (
  input  logic             clk_i, rst_ni,
  input  logic             ticket_valid_i,
  output logic             ticket_ready_o,
  input  ticket_t          ticket_i,
  input  logic             rows_valid_i,
  input  row_t [Words-1:0] rows_i,
  input  lanes_t           predicate_i,
  output logic             result_valid_o,
  input  logic             result_ready_i,
  output result_t          result_o,
  output row_t             result_data_o,
  output logic             idle_o
);
  typedef logic [$clog2(Depth)-1:0]     place_t;
  typedef logic [$clog2(Depth + 1)-1:0] count_t;

  typedef struct packed {
    lanes_t           predicate;
    row_t [Words-1:0] rows;
  } value_t;

  logic pop;

  // ---- The tickets, and how many of them have waited long enough ----

  ticket_t         ticket;
  logic            has_ticket;
  logic [Wait-1:0] waiting_q;
  count_t          due_q, unused_count;

  wg_fifo #(.Depth(Depth), .Width($bits(ticket_t))) u_tickets (
    .clk_i, .rst_ni, .count_o(unused_count),
    .in_valid_i (ticket_valid_i), .in_ready_o(ticket_ready_o), .in_i(ticket_i),
    .out_valid_o(has_ticket), .out_ready_i(pop), .out_o(ticket)
  );

  // ---- The values ----

  value_t arriving, held_q, fetched, oldest;
  logic   held_valid_q, fetched_valid_q, none_behind, hold, store, fetch;
  place_t head_q, tail_q;
  count_t stored_q;

  assign arriving    = '{predicate: predicate_i, rows: rows_i};
  assign none_behind = !fetched_valid_q && stored_q == '0;
  assign hold        = rows_valid_i && none_behind && held_valid_q == pop;
  assign store       = rows_valid_i && (!none_behind || (held_valid_q && !pop));
  assign fetch       = stored_q != '0 && (!fetched_valid_q || (pop && !held_valid_q));
  assign oldest      = held_valid_q ? held_q : fetched_valid_q ? fetched : arriving;

  always_ff @(posedge clk_i) if (hold) held_q <= arriving;

  wg_ram #(.Depth(Depth), .Width($bits(value_t))) u_values (
    .clk_i,
    .write_i(store), .write_address_i(tail_q), .write_data_i(arriving),
    .read_i (fetch), .read_address_i(head_q), .read_data_o(fetched)
  );

  // ---- The result ----

  logic upper_q;  // the first word of a pair has gone

  assign result_valid_o = (due_q != '0 || waiting_q[Wait-1]) &&
                          (held_valid_q || fetched_valid_q || (rows_valid_i && none_behind));
  assign result_data_o  = upper_q ? oldest.rows[Words-1] : oldest.rows[0];
  assign pop            = result_valid_o && result_ready_i && result_o.last;
  assign idle_o         = !has_ticket;

  always_comb begin
    result_o      = only_result(ticket, oldest.predicate, FaultNone);
    result_o.word = {1'b0, upper_q};
    result_o.last = upper_q || ticket.words < 2;
  end

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {waiting_q, due_q, held_valid_q, fetched_valid_q, head_q, tail_q, stored_q, upper_q} <= '0;
    end else if (has_ticket || ticket_valid_i) begin
      waiting_q       <= Wait'({waiting_q, ticket_valid_i && ticket_ready_o});
      due_q           <= due_q + count_t'(waiting_q[Wait-1]) - count_t'(pop);
      held_valid_q    <= hold || (held_valid_q && !pop);
      fetched_valid_q <= fetch || (fetched_valid_q && !(pop && !held_valid_q));
      stored_q        <= stored_q + count_t'(store) - count_t'(fetch);
      if (store) tail_q <= tail_q == place_t'(Depth - 1) ? '0 : tail_q + 1'b1;
      if (fetch) head_q <= head_q == place_t'(Depth - 1) ? '0 : head_q + 1'b1;
      if (result_valid_o && result_ready_i) upper_q <= !result_o.last;
    end

  wg_channel_checks #(.Width($bits(ticket_t))) u_result_checks (
    .clk_i, .rst_ni, .valid_i(result_valid_o), .ready_i(result_ready_i), .payload_i(ticket)
  );

`ifndef SYNTHESIS
  rows_have_a_ticket: assert property (@(posedge clk_i) disable iff (!rst_ni)
    rows_valid_i |-> has_ticket);
  a_result_fits_the_datapath: assert property (@(posedge clk_i) disable iff (!rst_ni)
    ticket_valid_i |-> int'(ticket_i.words) <= Words);
`endif
endmodule
