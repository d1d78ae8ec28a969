// Starts thread blocks, and ends them. It does one of the two at a time, and an end goes first.
//
//   Idle ─▶ Reserve ─▶ Place ─▶ Fill ─▶ Start ─▶ Idle       Idle ─▶ Drain ─▶ End ─▶ Idle
//
//   Reserve  takes the lowest free warp slots, one a clock
//   Place    finds room in each register file and in shared memory
//   Fill     writes each row of its shared memory: a shader's inputs, and otherwise zeros
//   Start    announces each warp to the SM's other units
//   Drain    reads a shader's outputs, once all the block's warps are done
//
// A block that finds no room waits until another has ended, and tries again.
module block_manager
  import sm_pkg::*;
#(
  parameter int Schedulers = 2, Warps = 48, Blocks = 8, Registers = 512
) (
  input  logic             clk_i, rst_ni,

  // The SM's launch port
  input  logic             launch_valid_i,
  output logic             launch_ready_o,
  input  launch_t          launch_i,
  input  logic             inputs_valid_i,
  output logic             inputs_ready_o,
  input  row_t             inputs_i,
  output logic             outputs_valid_o,
  output row_t             outputs_o,
  output logic             block_end_valid_o,
  output block_t           block_end_o,

  output logic             start_valid_o,
  output start_t           start_o,
  input  logic [Warps-1:0] warp_done_i,  // for one clock: it has exited, and all of it has retired

  // Shared memory
  output logic             bank_valid_o,
  input  logic             bank_ready_i,
  output bank_request_t    bank_o,
  output row_t             bank_data_o,
  input  row_t             bank_data_i,

  output logic             idle_o
);
  localparam int WarpBits      = Warps > 1 ? $clog2(Warps) : 1;
  localparam int BlockBits     = Blocks > 1 ? $clog2(Blocks) : 1;
  localparam int SchedulerBits = Schedulers > 1 ? $clog2(Schedulers) : 1;

  typedef enum logic [2:0] {Idle, Reserve, Place, Fill, Start, Drain, End} state_e;

  // A number of rows, of either kind. A block may ask for more than there are.
  typedef logic [$clog2(MaxBlockWarps * 256):0] rows_t;

  typedef struct packed {
    logic [Warps-1:0] slots;
    array_row_t       shared_base, exchange_rows;
  } resident_t;

  state_e               state_d, state_q;
  launch_t              launch_q;
  logic                 pending_q, blocked_q;  // launch_q has not started; it has found no room
  logic [BlockBits-1:0] block_q;               // that is starting or ending

  // ---- The resident blocks ----

  resident_t            blocks_q[Blocks];
  logic [Blocks-1:0]    resident_q, finished, first;
  logic [Warps-1:0]     occupied_q, running_q;
  logic [BlockBits-1:0] next_block;
  logic                 any_finished, can_launch, begin_job;

  always_comb
    for (int b = 0; b < Blocks; b++) begin
      finished[b] = resident_q[b] && (blocks_q[b].slots & running_q) == '0;
    end

  assign any_finished = finished != '0;
  assign can_launch   = pending_q && !blocked_q && resident_q != '1;
  assign begin_job    = state_q == Idle && (any_finished || can_launch);

  wg_priority_select #(.Width(Blocks)) u_first (
    .request_i(any_finished ? finished : ~resident_q), .grant_o(first)
  );
  wg_encoder #(.Width(Blocks)) u_next_block (.one_hot_i(first), .index_o(next_block));

  // ---- Reserve and Start: each walks over the block's warps, one a clock ----

  logic [Warps-1:0]         slots_d, slots_q;  // reserved, and not yet started
  logic [Warps-1:0]         choices, slot;
  logic [WarpBits-1:0]      warp;
  logic [SchedulerBits-1:0] scheduler;
  threads_t                 first_thread_d, first_thread_q, threads_left;
  rows_t                    registers_d, registers_q[Schedulers];  // so far, in each file
  logic                     last_warp, walking, rewinds, no_slot;

  assign walking      = state_q inside {Reserve, Start};
  assign rewinds      = begin_job || state_q == Fill;  // before either walk
  assign choices      = state_q == Reserve ? ~occupied_q & ~slots_q : slots_q;
  assign no_slot      = state_q == Reserve && choices == '0;
  assign scheduler    = SchedulerBits'(int'(warp) % Schedulers);
  assign threads_left = launch_q.threads - first_thread_q;
  assign last_warp    = threads_left <= threads_t'(WarpSize);

  wg_priority_select #(.Width(Warps)) u_slot (.request_i(choices), .grant_o(slot));
  wg_encoder #(.Width(Warps)) u_warp (.one_hot_i(slot), .index_o(warp));

  assign slots_d        = walking ? slots_q ^ slot : '0;  // Reserve sets the bit; Start clears it
  assign first_thread_d = walking ? first_thread_q + threads_t'(WarpSize) : '0;
  assign registers_d    = registers_q[scheduler] + rows_t'(launch_q.registers);

  always_ff @(posedge clk_i) if (walking || begin_job) slots_q <= slots_d;
  always_ff @(posedge clk_i) if (walking || rewinds) first_thread_q <= first_thread_d;

  always_ff @(posedge clk_i)
    if (walking)      registers_q[scheduler] <= registers_d;
    else if (rewinds) registers_q            <= '{default: '0};

  // ---- Place: allocator s is for scheduler s's file, and the last for shared memory ----

  logic [Schedulers:0] found, failed;
  rows_t               base[Schedulers+1], shared_rows;
  logic                placed, no_room;

  assign shared_rows = rows_t'((launch_q.shared_bytes + size_t'(LineBytes - 1)) >> OffsetBits);
  assign placed      = state_q == Place && &found;
  assign no_room     = no_slot || (state_q == Place && failed != '0);

  for (genvar a = 0; a <= Schedulers; a++) begin : g_allocator
    rows_t capacity, size;

    if (a < Schedulers) begin : g_registers
      assign {capacity, size} = {rows_t'(Registers), registers_q[a]};
    end else begin : g_shared
      assign {capacity, size} = {rows_t'(launch_q.split.shared_rows), shared_rows};
    end

    range_allocator #(.Blocks(Blocks), .RowBits($bits(rows_t))) u_allocator (
      .clk_i,
      .resident_i(resident_q), .capacity_i(capacity), .size_i(size),
      .restart_i (state_q == Reserve), .search_i(state_q == Place),
      .found_o   (found[a]), .failed_o(failed[a]), .base_o(base[a]),
      .claim_i   (placed), .block_i(block_q)
    );
  end

  always_ff @(posedge clk_i)
    if (placed) begin
      blocks_q[block_q] <= '{slots: slots_q, shared_base: array_row_t'(base[Schedulers]),
                             exchange_rows: launch_q.exchange_rows};
    end

  // ---- Fill and Drain: a row at a time ----

  resident_t block;
  rows_t     row_q;
  logic      is_exchanged, filling, draining;

  assign block        = blocks_q[block_q];
  assign is_exchanged = row_q < rows_t'(block.exchange_rows);
  assign filling      = state_q == Fill && row_q != shared_rows;
  assign draining     = state_q == Drain && is_exchanged;

  assign bank_valid_o   = draining || (filling && (!is_exchanged || inputs_valid_i));
  assign bank_o.rows    = {WarpSize{block.shared_base + array_row_t'(row_q)}};
  assign bank_o.write   = state_q == Fill ? '1 : '0;
  assign bank_data_o    = filling && is_exchanged ? inputs_i : '0;
  assign inputs_ready_o = filling && is_exchanged && bank_ready_i;
  assign outputs_o      = bank_data_i;

  always_ff @(posedge clk_i)
    if (begin_job)                         row_q <= '0;
    else if (bank_valid_o && bank_ready_i) row_q <= row_q + 1'b1;

  always_ff @(posedge clk_i) outputs_valid_o <= rst_ni && draining && bank_ready_i;

  // ---- The state machine ----

  always_comb begin
    unique case (state_q)
      Idle:    state_d = any_finished ? Drain : can_launch ? Reserve : Idle;
      Reserve: state_d = no_room ? Idle : last_warp ? Place : Reserve;
      Place:   state_d = no_room ? Idle : placed ? Fill : Place;
      Fill:    state_d = filling ? Fill : Start;
      Start:   state_d = last_warp ? Idle : Start;
      Drain:   state_d = draining ? Drain : End;
      default: state_d = Idle;
    endcase
  end

  logic             take, started, ended, pending_d, blocked_d;
  logic [Warps-1:0] occupied_d, running_d;

  assign take    = launch_valid_i && launch_ready_o;
  assign started = state_q == Start && last_warp;
  assign ended   = state_q == End;

  assign pending_d  = take || (pending_q && !started);
  assign blocked_d  = no_room || (blocked_q && !ended);
  assign occupied_d = started ? occupied_q | block.slots : occupied_q & ~block.slots;
  assign running_d  = (running_q & ~warp_done_i) | (placed ? slots_q : '0);

  always_ff @(posedge clk_i) if (take) launch_q <= launch_i;
  always_ff @(posedge clk_i) if (begin_job) block_q <= next_block;

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      state_q                           <= Idle;
      {pending_q, blocked_q, running_q} <= '0;
    end else begin
      state_q                           <= state_d;
      {pending_q, blocked_q, running_q} <= {pending_d, blocked_d, running_d};
    end

  always_ff @(posedge clk_i)
    if (!rst_ni) begin
      {resident_q, occupied_q} <= '0;
    end else if (started || ended) begin
      resident_q[block_q] <= started;
      occupied_q          <= occupied_d;
    end

  // ---- Outputs ----

  assign launch_ready_o    = !pending_q;
  assign block_end_valid_o = ended;
  assign block_end_o       = block_t'(block_q);
  assign start_valid_o     = state_q == Start;
  assign idle_o            = state_q == Idle && !begin_job && !take;

  assign start_o = '{
    launch:        launch_q,
    block:         block_t'(block_q),
    warp:          warp_t'(warp),
    index:         $bits(start_o.index)'(first_thread_q / threads_t'(WarpSize)),
    last:          last_warp,
    alone:         resident_q == '0,
    lanes:         ~(lanes_t'('1) << threads_left),
    register_base: register_t'(base[int'(scheduler)] + registers_q[scheduler]),
    shared_base:   block.shared_base
  };

`ifndef SYNTHESIS
  wg_channel_checks #(.Width($bits(bank_request_t) + $bits(row_t))) u_bank_checks (
    .clk_i, .rst_ni,
    .valid_i(bank_valid_o), .ready_i(bank_ready_i), .payload_i({bank_o, bank_data_o})
  );

  a_block_fits_an_empty_sm: assert property (@(posedge clk_i) disable iff (!rst_ni)
    no_room |-> resident_q != '0);
  a_block_has_a_thread: assert property (@(posedge clk_i) disable iff (!rst_ni)
    launch_valid_i |-> launch_i.threads != '0);
  the_exchange_lies_in_shared_memory: assert property (@(posedge clk_i) disable iff (!rst_ni)
    placed |-> rows_t'(launch_q.exchange_rows) <= shared_rows);
  only_a_running_warp_is_done: assert property (@(posedge clk_i) disable iff (!rst_ni)
    warp_done_i != '0 |-> (warp_done_i & ~running_q) == '0);
`endif
endmodule
