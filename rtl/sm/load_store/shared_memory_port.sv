// Takes passes to the banks of shared memory, and answers each as the L1 would: by its cookie and a
// row. An answer comes 3 clocks after its pass has ended. A pass that touches nothing is answered
// here too, with zeros.
//
// A load or a store takes a clock. An atomic holds the port for four or more:
//   Access   the banks are read; a load or a store has only this state
//   Receive  their words come
//   Modify   shared_atomic_unit computes; and in the clock after its last, the banks are written
module shared_memory_port
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  logic            clk_i, rst_ni,

  output logic            has_room_o,  // a request may start in the next clock
  input  logic            request_valid_i,
  output logic            request_ready_o,
  input  shared_request_t request_i,
  input  row_t            request_data_i,

  output logic            bank_valid_o,
  input  logic            bank_ready_i,
  output bank_request_t   bank_o,
  output row_t            bank_data_o,
  input  row_t            bank_data_i,

  output logic            answer_valid_o,
  input  logic            answer_ready_i,
  output cookie_t         answer_o,
  output row_t            answer_data_o,

  output logic            idle_o
);
  // ---- The banks ----

  typedef enum logic [1:0] {Access, Receive, Modify} state_e;

  state_e state_d, state_q;
  logic   uses_banks, modified, writes_back, ends;
  row_t   swap_values_q, old_row, new_row;

  assign uses_banks  = request_i.op inside {SharedLoad, SharedStore, SharedAtomic};
  assign writes_back = state_q == Modify && modified;

  assign bank_valid_o = state_q == Access && request_valid_i && uses_banks || writes_back;
  assign bank_o.rows  = request_i.rows;
  assign bank_o.write = request_i.op == SharedAtomic && state_q != Modify ? '0 : request_i.written;
  assign bank_data_o  = state_q == Modify ? new_row : request_data_i;

  assign request_ready_o = request_i.op == SharedAtomic ? writes_back && bank_ready_i
                                                        : !uses_banks || bank_ready_i;
  assign ends            = request_valid_i && request_ready_o;

  always_comb
    case (state_q)
      Access:  state_d = bank_valid_o && bank_ready_i && !ends ? Receive : Access;
      Receive: state_d = Modify;
      default: state_d = ends ? Access : Modify;
    endcase

  always_ff @(posedge clk_i)
    if (!rst_ni) state_q <= Access;
    else         state_q <= state_d;

  always_ff @(posedge clk_i)
    if (ends && request_i.op == SharedSwapValue) swap_values_q <= request_data_i;

  shared_atomic_unit u_atomics (
    .clk_i, .rst_ni,
    .mode_i (request_i.mode), .data_type_i(request_i.data_type), .bytes_i(request_i.written),
    .b_i    (request_data_i), .c_i(swap_values_q),
    .start_i(state_q == Receive), .old_i(bank_data_i),
    .done_o (modified), .old_o(old_row), .new_o(new_row)
  );

  // ---- The answers. The banks' words cannot wait, so their place is kept in advance. ----

  localparam int Ahead = 3;          // one has ended, one is under way, and one may start
  localparam int Depth = Ahead + 2;  // two more are on their way through the queue

  logic                         ended_q, queue_idle;
  shared_op_e                   ended_op_q;
  cookie_t                      ended_cookie_q;
  row_t                         row;
  logic [$clog2(Depth + 1)-1:0] count;

  always_ff @(posedge clk_i)
    if (!rst_ni) ended_q <= 1'b0;
    else         ended_q <= ends;

  always_ff @(posedge clk_i)
    if (ends) begin
      ended_op_q     <= request_i.op;
      ended_cookie_q <= request_i.cookie;
    end

  assign row = ended_op_q == SharedLoad ? bank_data_i : ended_op_q == SharedAtomic ? old_row : '0;

  lsu_queue #(.Depth(Depth), .Width($bits(cookie_t) + $bits(row_t))) u_answers (
    .clk_i, .rst_ni,
    .push_i (ended_q), .data_i({ended_cookie_q, row}),
    .valid_o(answer_valid_o), .pop_i(answer_valid_o && answer_ready_i),
    .data_o ({answer_o, answer_data_o}),
    .count_o(count), .idle_o(queue_idle)
  );

  assign has_room_o = int'(count) + Ahead <= Depth;
  assign idle_o     = state_d == state_q && modified && !ends && queue_idle;

  wg_channel_checks #(.Width($bits(bank_request_t) + $bits(row_t))) u_bank_checks (
    .clk_i, .rst_ni,
    .valid_i(bank_valid_o), .ready_i(bank_ready_i), .payload_i({bank_o, bank_data_o})
  );

  wg_channel_checks #(.Width($bits(cookie_t) + $bits(row_t))) u_answer_checks (
    .clk_i, .rst_ni,
    .valid_i(answer_valid_o), .ready_i(answer_ready_i), .payload_i({answer_o, answer_data_o})
  );
endmodule
