// Lets the four kinds of answer take turns at the channel to the load/store unit.
//
// The data array shows a hit's row for one clock only, since shared memory may read next. So hits
// have a queue, in which the controller books a place before it reads. A store to a local line is
// answered that way too. The other kinds wait where they are.
module l1_answers
  import sm_pkg::*;
(
  input  logic    clk_i, rst_ni,

  output logic    hit_free_o,
  input  logic    hit_i,
  input  cookie_t hit_cookie_i,
  input  row_t    hit_data_i,  // in the next clock

  input  logic    reply_valid_i, store_valid_i, fence_valid_i,
  output logic    reply_ready_o, store_ready_o, fence_ready_o,
  input  cookie_t reply_i,       store_i,       fence_i,
  input  row_t    reply_data_i,

  output logic    answer_valid_o,
  input  logic    answer_ready_i,
  output cookie_t answer_o,
  output row_t    answer_data_o,

  output logic    idle_o
);
  // ---- Hits ----

  localparam int Places = 3;  // for a hit a clock: one is booked, one is read and one is answered

  typedef logic [$clog2(Places + 1)-1:0] count_t;

  logic    reading_q, queued_valid, queued_ready, has_room;
  cookie_t reading_cookie_q, queued;
  row_t    queued_data;
  count_t  count;

  always_ff @(posedge clk_i) reading_q <= rst_ni && hit_i;
  always_ff @(posedge clk_i) if (hit_i) reading_cookie_q <= hit_cookie_i;

  wg_fifo #(.Depth(Places), .Width($bits(cookie_t) + $bits(row_t))) u_hits (
    .clk_i, .rst_ni,
    .in_valid_i (reading_q), .in_ready_o(has_room), .in_i({reading_cookie_q, hit_data_i}),
    .out_valid_o(queued_valid), .out_ready_i(queued_ready), .out_o({queued, queued_data}),
    .count_o    (count)
  );

  assign hit_free_o = has_room && !(reading_q && count == count_t'(Places - 1));

  // ---- Turns ----

  typedef enum logic [1:0] {FromHit, FromReply, FromStore, FromFence} source_e;

  logic [$bits(source_e)-1:0] choice;

  wg_arbiter #(.Inputs(4)) u_arbiter (
    .clk_i, .rst_ni,
    .in_valid_i ({fence_valid_i, store_valid_i, reply_valid_i, queued_valid}),
    .in_ready_o ({fence_ready_o, store_ready_o, reply_ready_o, queued_ready}),
    .out_valid_o(answer_valid_o), .out_ready_i(answer_ready_i), .choice_o(choice)
  );

  always_comb
    unique case (source_e'(choice))
      FromHit:   answer_o = queued;
      FromReply: answer_o = reply_i;
      FromStore: answer_o = store_i;
      FromFence: answer_o = fence_i;
    endcase

  always_comb
    unique case (source_e'(choice))
      FromHit:   answer_data_o = queued_data;
      FromReply: answer_data_o = reply_data_i;
      default:   answer_data_o = '0;
    endcase

  assign idle_o = !reading_q && !answer_valid_o;

  wg_channel_checks #(.Width($bits(cookie_t) + $bits(row_t))) u_answer_checks (
    .clk_i, .rst_ni,
    .valid_i(answer_valid_o), .ready_i(answer_ready_i), .payload_i({answer_o, answer_data_o})
  );

`ifndef SYNTHESIS
  a_hit_finds_the_place_that_it_booked: assert property (@(posedge clk_i) disable iff (!rst_ni)
    reading_q |-> has_room);
`endif
endmodule
