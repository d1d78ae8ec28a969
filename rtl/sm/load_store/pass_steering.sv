// Turns a pass into a request for the L1 or for shared memory, with its row of data. Combinational.
//
//   memory            the line, or row                    a lane's place in it
//   global, constant  the address / 128                   the address % 128
//   parameters        the launch's + the address / 128    the address % 128
//   shared            the block's + the address / 128     the address % 128
//   local             the warp's + the address / 4        4 * the lane + the address % 4
//
// The operands of a global atomic go by lane and not by address: see sm_pkg::atomic_t.
module pass_steering
  import isa_pkg::*;
  import decode_pkg::*;
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  pass_t           pass_i,
  input  bank_rows_t      rows_i,
  input  routed_t         routed_i,
  input  row_t            low_i,     // of each lane's address
  input  value_rows_t     values_i,  // b and c
  input  pending_index_t  entry_i,

  output line_request_t   line_o,
  output shared_request_t shared_o,
  output row_t            row_o,
  output lane_offsets_t   answer_offsets_o  // where each lane of the instruction finds its answer
);
  command_t     command;
  access_size_e size, record;
  logic         is_local, is_swap;

  assign command  = routed_i.command;
  assign is_local = pass_i.kind == PassLocal;
  assign is_swap  = command.mode == AtomicCas;
  assign record   = record_size(command.data_type, is_swap);
  assign size     = is_local && size_of(command.data_type) > Bytes4 ? Bytes4
                                                                    : size_of(command.data_type);

  // ---- Each lane's place ----

  offset_t       offsets[WarpSize];  // in memory
  offset_t       places[WarpSize];   // in the rows that go to memory and come back
  lane_offsets_t atomic_offsets;
  lanes_t        by_record;
  bytes_t        bytes;

  assign by_record = is_atomic(command.op) ? routed_i.routes.to_global : '0;

  for (genvar lane = 0; lane < WarpSize; lane++) begin : g_lane
    assign offsets[lane] = routed_i.routes.to_local[lane]
                               ? {lane_t'(lane), byte_index_t'(low_i[lane])}
                               : offset_t'(low_i[lane]);

    assign places[lane]           = by_record[lane] ? offset_t'(lane) << record : offsets[lane];
    assign answer_offsets_o[lane] = places[lane];
    assign atomic_offsets[lane]   = offset_t'(low_i[lane]);
  end

  byte_enables u_bytes (
    .lanes_i(pass_i.lanes), .offsets_i(offsets), .size_i(size), .bytes_o(bytes)
  );

  // ---- The row. An atomic's record is stored as if it were one wide value. ----

  localparam int FirstOfC = 2;  // of the rows; b has the two before

  logic        has_records, sends_only_c, pairs_b_with_c;
  value_rows_t values;

  assign has_records    = pass_i.kind == PassGlobal && is_atomic(command.op);
  assign sends_only_c   = pass_i.kind == PassSwapValue;
  assign pairs_b_with_c = has_records && is_swap && record == Bytes8;

  assign values[0] = is_local     ? values_i[pass_i.word] :
                     sends_only_c ? values_i[FirstOfC] : values_i[0];
  assign values[1] = pairs_b_with_c ? values_i[FirstOfC] :
                     sends_only_c   ? values_i[FirstOfC+1] : values_i[1];
  assign values[2] = values_i[2];
  assign values[3] = values_i[3];

  store_crossbar u_crossbar (
    .lanes_i (pass_i.lanes), .offsets_i(places), .size_i(has_records ? record : size),
    .values_i(values), .row_o
  );

  // ---- The cookie ----

  cookie_t cookie;

  assign cookie = '{
    entry:    $bits(cookie.entry)'(entry_i),
    lanes:    command.ticket.words != '0 && !sends_only_c ? pass_i.lanes : '0,
    weight:   pass_i.weight,
    is_local: is_local,
    word:     pass_i.word
  };

  // ---- To the L1 ----

  line_op_e line_op;
  line_t    line;

  always_comb
    case (pass_i.kind)
      PassFence: line_op = LineFence;
      PassFlush: line_op = LineFlushLocal;
      PassLocal: line_op = command.op == OpSt ? LineStoreLocal : LineLoad;
      PassGlobal:
        if (is_atomic(command.op))                                 line_op = LineAtomic;
        else if (command.op == OpSt)                               line_op = LineStore;
        else if (command.mode inside {CacheL2Only, CacheVolatile}) line_op = LineLoadUncached;
        else                                                       line_op = LineLoad;
      default:   line_op = LineLoad;
    endcase

  // A local value is aligned, so the number of its word needs no adder.
  always_comb
    case (pass_i.kind)
      PassFence, PassFlush: line = '0;
      PassLocal:     line = routed_i.bases.local_line +
                            (line_t'(pass_i.address >> Bytes4) | line_t'(pass_i.word));
      PassParameter: line = routed_i.bases.parameter_line + line_t'(pass_i.address >> OffsetBits);
      default:       line = line_t'(pass_i.address >> OffsetBits);
    endcase

  assign line_o = '{
    op:       line_op,
    line:     line,
    is_local: is_local,
    bytes:    bytes,
    atomic:   has_records ? atomic_t'{mode: atomic_mode_e'(command.mode),
                                      data_type: command.data_type,
                                      returns_old: command.op == OpAtom,
                                      offsets: atomic_offsets} : '0,
    owner:    '{order: command.ticket.order, warp: command.ticket.warp,
                lanes: pass_i.kind == PassGlobal ? pass_i.lanes : '0},
    cookie:   cookie
  };

  // ---- To shared memory ----

  shared_op_e shared_op;
  bank_rows_t rows;

  always_comb
    if (pass_i.kind == PassEmpty)          shared_op = SharedNothing;
    else if (pass_i.kind == PassSwapValue) shared_op = SharedSwapValue;
    else if (is_atomic(command.op))        shared_op = SharedAtomic;
    else if (command.op == OpSt)           shared_op = SharedStore;
    else                                   shared_op = SharedLoad;

  for (genvar bank = 0; bank < SharedBanks; bank++) begin : g_bank
    assign rows[bank] = routed_i.bases.shared_row + rows_i[bank];
  end

  assign shared_o = '{op: shared_op, mode: atomic_mode_e'(command.mode),
                      data_type: command.data_type, cookie: cookie, rows: rows,
                      written: writes_memory(command.op) ? bytes : '0};

  logic unused_bits;
  assign unused_bits = ^{pass_i.first, pass_i.last, routed_i, command};
endmodule
