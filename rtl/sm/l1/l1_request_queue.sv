// The queue from the L1 to the memory port, and the form that each request takes there. Latency 1.
//
// A write-back comes here a clock after its step, when the data array has read its row. Nothing may
// overtake it, since a load of the same line may be next. A store's cookie goes through the queue
// with it, and is answered when the port has taken the store.
module l1_request_queue
  import sm_pkg::*;
  import l1_pkg::*;
(
  input  logic            clk_i, rst_ni,

  output logic            free_o,
  input  logic            send_i,
  input  step_e           step_i,        // a miss, a bypass or an eviction
  input  line_request_t   line_i,
  input  row_t            line_data_i,
  input  logic            brings_data_i,
  input  entry_t          entry_i,
  input  epoch_t          epoch_i,
  input  line_t           victim_i,
  input  bytes_t          victim_bytes_i,
  input  row_t            victim_data_i,  // in the next clock

  output logic            request_valid_o,
  input  logic            request_ready_i,
  output memory_request_t request_o,
  output row_t            request_data_o,

  output logic            answer_valid_o,
  input  logic            answer_ready_i,
  output cookie_t         answer_o,

  output logic            idle_o
);
  typedef struct packed {
    logic            is_answered;  // when it leaves
    cookie_t         cookie;
    memory_request_t request;
    row_t            data;
  } queued_t;

  function automatic memory_id_t id_of(logic brings_data, entry_t number);
    id_t id = '{brings_data: brings_data, number: number};
    return '{client: ClientL1, index: id};
  endfunction

  // ---- A write-back waits for its row ----

  typedef struct packed {
    line_t  line;
    bytes_t bytes;
    epoch_t epoch;  // in which it was counted
  } victim_t;

  logic    evict, writing_back_q;
  victim_t victim_d, victim_q;

  assign evict    = send_i && step_i == StepEvict;
  assign victim_d = '{line: victim_i, bytes: victim_bytes_i, epoch: epoch_i};

  always_ff @(posedge clk_i) writing_back_q <= rst_ni && evict;
  always_ff @(posedge clk_i) if (evict) victim_q <= victim_d;

  memory_request_t write_back;

  assign write_back = '{op: MemoryWrite, id: id_of(1'b0, entry_t'(victim_q.epoch)),
                        line: victim_q.line, bytes: victim_q.bytes, atomic: '0, owner: '0};

  // ---- A miss reads its whole line, and an uncached load whole sectors ----

  bytes_t          sectors;
  memory_request_t passed_on;

  for (genvar first = 0; first < LineBytes; first += SectorBytes) begin : g_sector
    assign sectors[first+:SectorBytes] = line_i.bytes[first+:SectorBytes] != '0 ? '1 : '0;
  end

  always_comb begin
    passed_on.id     = id_of(brings_data_i, brings_data_i ? entry_i : entry_t'(epoch_i));
    passed_on.line   = line_i.line;
    passed_on.atomic = line_i.atomic;
    passed_on.owner  = line_i.owner;
    unique case (line_i.op)
      LineAtomic:                passed_on.op = MemoryAtomic;
      LineStore, LineStoreLocal: passed_on.op = MemoryWrite;
      default:                   passed_on.op = MemoryRead;
    endcase
    if (step_i == StepMiss)              passed_on.bytes = '1;
    else if (passed_on.op == MemoryRead) passed_on.bytes = sectors;
    else                                 passed_on.bytes = line_i.bytes;
  end

  // ---- The queue ----

  queued_t    tail, head;
  logic       has_room, has_head, may_leave, answer_room, leave;
  logic [1:0] unused_queued, unused_sent;

  always_comb begin
    tail.is_answered = !writing_back_q && !brings_data_i;
    tail.cookie      = line_i.cookie;
    tail.request     = writing_back_q ? write_back : passed_on;
    tail.data        = writing_back_q ? victim_data_i : line_data_i;
  end

  wg_fifo #(.Depth(2), .Width($bits(queued_t))) u_queue (
    .clk_i, .rst_ni,
    .in_valid_i (writing_back_q || (send_i && !evict)), .in_ready_o(has_room), .in_i(tail),
    .out_valid_o(has_head), .out_ready_i(leave), .out_o(head), .count_o(unused_queued)
  );

  assign free_o          = has_room && !writing_back_q;
  assign may_leave       = !head.is_answered || answer_room;
  assign request_valid_o = has_head && may_leave;
  assign request_o       = head.request;
  assign request_data_o  = head.data;
  assign leave           = request_valid_o && request_ready_i;

  wg_fifo #(.Depth(2), .Width($bits(cookie_t))) u_sent (
    .clk_i, .rst_ni,
    .in_valid_i (leave && head.is_answered), .in_ready_o(answer_room), .in_i(head.cookie),
    .out_valid_o(answer_valid_o), .out_ready_i(answer_ready_i), .out_o(answer_o),
    .count_o    (unused_sent)
  );

  assign idle_o = !writing_back_q && !leave && !answer_valid_o;

  logic unused_field;
  assign unused_field = line_i.is_local;

  wg_channel_checks #(.Width($bits(memory_request_t) + $bits(row_t))) u_request_checks (
    .clk_i, .rst_ni,
    .valid_i(request_valid_o), .ready_i(request_ready_i), .payload_i({request_o, request_data_o})
  );

`ifndef SYNTHESIS
  a_write_back_has_the_queue_to_itself: assert property (@(posedge clk_i) disable iff (!rst_ni)
    writing_back_q |-> has_room && !send_i);
`endif
endmodule
