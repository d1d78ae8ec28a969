// Cuts an instruction into passes, one a clock. Each pass after the first is a replay, for which
// the instructions behind wait. Latency 1.
//
//   routed ─┬─▶ one space ─▶ one group ─┬─▶ shared_bank_arbiter ─┬─▶ register ─┬─▶ pass
//           ▲                           └─▶ coalescer ───────────┘             │
//           └────────────────── again, unless that was its last ───────────────┘
//
// A group is as many lanes as have a row of data between them: the warp, or a half or a quarter of
// it. The lowest goes first. Some lanes need several passes, or steps, before the next have a turn:
//   local memory               one for each word of the value, as each is in a line of its own
//   a shared compare-and-swap  one for each of its two operands
//   SYS, which routes no lane  a flush and then a fence
module replay_stage
  import isa_pkg::*;
  import decode_pkg::*;
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  logic       clk_i, rst_ni,

  input  logic       routed_valid_i,
  output logic       routed_ready_o,
  input  routed_t    routed_i,
  input  row_t       low_i, high_i,

  output logic       pass_valid_o,
  input  logic       pass_ready_i,
  output pass_t      pass_o,
  output bank_rows_t rows_o,          // of a pass to shared memory, counted from the block's first
  output routed_t    routed_o,        // the pass's instruction
  output row_t       low_o, high_o,

  output logic       idle_o
);
  // How far the instruction has come. All zeros before its first pass.
  typedef struct packed {
    lanes_t      served;
    word_index_t step;    // for the lanes whose turn it is
    weight_t     passes;  // made so far
  } progress_t;

  // ---- The instruction: the one that is here, or else the next ----

  logic      replays;
  progress_t progress, progress_d, progress_q;
  routed_t   routed;
  row_t      low, high;

  assign replays  = pass_valid_o && !pass_o.last;
  assign progress = replays ? progress_q : '0;
  assign routed   = replays ? routed_o : routed_i;
  assign low      = replays ? low_o : low_i;
  assign high     = replays ? high_o : high_i;

  command_t     command;
  access_size_e size;
  logic         is_swap, fences;

  assign command = routed.command;
  assign size    = size_of(command.data_type);
  assign is_swap = command.op == OpAtom && command.mode == AtomicCas;
  assign fences  = command.ticket.lanes != '0 && routed.fault == FaultNone &&
                   (command.op == OpSys || command.op == OpMembar && command.mode != FenceBlock);

  // ---- One space ----

  routes_t    waiting;
  pass_kind_e kind;
  lanes_t     in_space;

  assign waiting = routed.routes & ~{$bits(routes_t) / WarpSize{progress.served}};

  always_comb
    if (waiting.to_shared != '0) begin
      kind     = is_swap && progress.step == '0 ? PassSwapValue : PassShared;
      in_space = waiting.to_shared;
    end else if (waiting.to_global != '0) begin
      kind     = PassGlobal;
      in_space = waiting.to_global;
    end else if (waiting.to_local != '0) begin
      kind     = PassLocal;
      in_space = waiting.to_local;
    end else if (waiting.to_constant != '0) begin
      kind     = PassConstant;
      in_space = waiting.to_constant;
    end else if (waiting.to_parameter != '0) begin
      kind     = PassParameter;
      in_space = waiting.to_parameter;
    end else if (fences) begin
      kind     = command.op == OpSys && progress.step == '0 ? PassFlush : PassFence;
      in_space = '0;
    end else begin
      kind     = PassEmpty;
      in_space = waiting.stray;
    end

  // ---- One group, and the lanes of it that can go together ----

  localparam int     Quarter       = WarpSize / 4;
  localparam lanes_t LowerHalf     = {{2 * Quarter{1'b0}}, {2 * Quarter{1'b1}}};
  localparam lanes_t LowerQuarters = {2{{Quarter{1'b0}}, {Quarter{1'b1}}}};  // of each half

  function automatic lanes_t lower_first(lanes_t some, lanes_t lower);
    return (some & lower) != '0 ? some & lower : some;
  endfunction

  function automatic lanes_t lowest_group(lanes_t some, access_size_e size_of_each);
    case (size_of_each)
      Bytes16: return lower_first(lower_first(some, LowerHalf), LowerQuarters);
      Bytes8:  return lower_first(some, LowerHalf);
      default: return some;
    endcase
  endfunction

  access_size_e global_size;
  lanes_t       for_banks, for_line, in_banks, in_line, lanes;
  offset_t      ignored;
  address_t     address;
  bank_rows_t   rows_d;

  assign global_size = is_atomic(command.op) ? record_size(command.data_type, is_swap) : size;
  assign for_banks   = lowest_group(waiting.to_shared, size);
  assign for_line    = kind == PassGlobal ? lowest_group(waiting.to_global, global_size) : in_space;

  always_comb
    case (kind)
      PassConstant: ignored = '0;                        // one address is broadcast at a time
      PassLocal:    ignored = offset_t'(WordBytes - 1);  // a line holds one word of each lane
      default:      ignored = '1;
    endcase

  shared_bank_arbiter u_banks (
    .waiting_i(for_banks), .addresses_i(low), .size_i(size), .exclusive_i(is_atomic(command.op)),
    .served_o (in_banks), .rows_o(rows_d)
  );

  coalescer u_coalescer (
    .waiting_i(for_line), .low_i(low), .high_i(high), .ignored_i(ignored),
    .served_o (in_line), .address_o(address)
  );

  always_comb
    case (kind)
      PassShared, PassSwapValue:       lanes = in_banks;
      PassEmpty, PassFence, PassFlush: lanes = in_space;
      default:                         lanes = in_line;
    endcase

  // ---- The pass ----

  logic   has_more_steps, is_last, can_load, loads;
  lanes_t left;
  pass_t  pass_d;

  assign has_more_steps = kind inside {PassSwapValue, PassFlush} ||
                          kind == PassLocal && progress.step != last_word(size);

  assign left = (waiting.to_shared | waiting.to_global | waiting.to_local | waiting.to_constant |
                 waiting.to_parameter | waiting.stray) & ~lanes;

  assign is_last = !has_more_steps && left == '0;

  assign pass_d = '{kind: kind, lanes: lanes, address: address, word: progress.step,
                    first: !replays, last: is_last,
                    weight: is_last ? -progress.passes : weight_t'(1)};

  assign progress_d = '{served: has_more_steps ? progress.served : progress.served | lanes,
                        step:   has_more_steps ? progress.step + 1'b1 : '0,
                        passes: progress.passes + 1'b1};

  assign can_load       = !pass_valid_o || pass_ready_i;
  assign loads          = can_load && (replays || routed_valid_i);
  assign routed_ready_o = can_load && !replays;

  always_ff @(posedge clk_i)
    if (!rst_ni)       pass_valid_o <= 1'b0;
    else if (can_load) pass_valid_o <= loads;

  always_ff @(posedge clk_i)
    if (loads) begin
      pass_o     <= pass_d;
      progress_q <= progress_d;
      if (for_banks != '0) rows_o <= rows_d;
    end

  always_ff @(posedge clk_i)
    if (routed_valid_i && routed_ready_o) begin
      routed_o <= routed_i;
      low_o    <= low_i;
      high_o   <= high_i;
    end

  assign idle_o = !(loads || pass_valid_o && pass_ready_i);

  logic unused_bits;
  assign unused_bits = ^{command, routed.bases};

  wg_channel_checks #(.Width($bits({pass_o, routed_o, rows_o, low_o, high_o}))) u_pass_checks (
    .clk_i, .rst_ni,
    .valid_i(pass_valid_o), .ready_i(pass_ready_i),
    .payload_i({pass_o, routed_o, rows_o, low_o, high_o})
  );

`ifndef SYNTHESIS
  a_pass_to_memory_serves_a_lane: assert property (@(posedge clk_i) disable iff (!rst_ni)
    pass_valid_o && !(pass_o.kind inside {PassEmpty, PassFence, PassFlush}) |-> pass_o.lanes != '0);
`endif
endmodule
