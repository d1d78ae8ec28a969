// Sends each pass to the L1 or to shared memory, from one register, so they take effect in order.
// Latency 1, one a clock. A spill goes ahead of the passes.
//
// An instruction's first pass also takes an entry of the pending table, and tells the retirement
// port. Its last lets go of the store data. A pass does not enter while it lacks an entry, nor one
// to shared memory while its answer lacks room, so neither holds up a spill. A pass to the L1 may:
// if write-back is blocked, the L1's answers back up until it takes no request. That is no
// deadlock, since neither write-back nor the host waits for a spill.
module request_stage
  import isa_pkg::*;
  import decode_pkg::*;
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  logic            clk_i, rst_ni,

  input  logic            pass_valid_i,
  output logic            pass_ready_o,
  input  pass_t           pass_i,
  input  bank_rows_t      rows_i,
  input  routed_t         routed_i,
  input  row_t            low_i,
  input  value_rows_t     values_i,
  output logic            values_used_o,

  input  logic            spill_valid_i,
  output logic            spill_ready_o,
  input  line_request_t   spill_i,
  input  row_t            spill_data_i,

  // To the pending table
  input  logic            has_entry_i,
  input  pending_index_t  entry_i,
  output logic            allocate_o,
  output pending_t        pending_o,
  output lane_offsets_t   offsets_o,

  output logic            line_valid_o,
  input  logic            line_ready_i,
  output line_request_t   line_o,
  input  logic            shared_has_room_i,
  output logic            shared_valid_o,
  input  logic            shared_ready_i,
  output shared_request_t shared_o,
  output row_t            data_o,  // of either

  output logic            access_valid_o,
  output access_t         access_o,
  output lsu_events_t     events_o,
  output logic            idle_o
);
  command_t command;
  routes_t  routes;
  logic     is_for_line, leaves, can_load, takes_spill, takes_pass;

  assign command     = routed_i.command;
  assign routes      = routed_i.routes;
  assign is_for_line = !(pass_i.kind inside {PassShared, PassSwapValue, PassEmpty});

  assign leaves        = line_valid_o && line_ready_i || shared_valid_o && shared_ready_i;
  assign can_load      = leaves || !(line_valid_o || shared_valid_o);
  assign spill_ready_o = can_load;
  assign pass_ready_o  = can_load && !spill_valid_i && (has_entry_i || !pass_i.first) &&
                         (is_for_line || shared_has_room_i);
  assign takes_spill   = spill_valid_i && spill_ready_o;
  assign takes_pass    = pass_valid_i && pass_ready_o;
  assign idle_o        = !(leaves || takes_spill || takes_pass);

  // ---- The instruction's entry ----

  pending_index_t entry_q;

  assign allocate_o    = takes_pass && pass_i.first;
  assign values_used_o = takes_pass && pass_i.last && writes_memory(command.op);

  assign pending_o = '{
    ticket:     command.ticket,
    data_type:  command.data_type,
    fault:      routed_i.fault,
    calls_host: pass_i.kind == PassFlush,
    service:    service_e'(command.mode)
  };

  always_ff @(posedge clk_i) if (allocate_o) entry_q <= entry_i;

  // ---- The request ----

  line_request_t   line;
  shared_request_t shared;
  row_t            row;

  pass_steering u_steering (
    .pass_i, .rows_i, .routed_i, .low_i, .values_i,
    .entry_i(pass_i.first ? entry_i : entry_q),
    .line_o (line), .shared_o(shared), .row_o(row), .answer_offsets_o(offsets_o)
  );

  logic loads_line, loads_shared, loads_data;

  assign loads_line   = takes_spill || takes_pass && is_for_line;
  assign loads_shared = takes_pass && !is_for_line;
  assign loads_data   = takes_spill || takes_pass && writes_memory(command.op);

  always_ff @(posedge clk_i)
    if (!rst_ni)       {line_valid_o, shared_valid_o} <= '0;
    else if (can_load) {line_valid_o, shared_valid_o} <= {loads_line, loads_shared};

  always_ff @(posedge clk_i) if (loads_line)   line_o   <= spill_valid_i ? spill_i : line;
  always_ff @(posedge clk_i) if (loads_shared) shared_o <= shared;
  always_ff @(posedge clk_i) if (loads_data)   data_o   <= spill_valid_i ? spill_data_i : row;

  // ---- For the retirement port and the counters ----

  assign access_valid_o = allocate_o && is_access(command.op) && routed_i.fault == FaultNone;

  assign access_o = '{order: command.ticket.order, warp: command.ticket.warp,
                      to_global: routes.to_global, to_constant: routes.to_constant,
                      to_shared: routes.to_shared, to_local: routes.to_local};

  assign events_o = '{
    shared_access:  allocate_o && routes.to_shared != '0,
    global_access:  allocate_o && routes.to_global != '0,
    local_access:   allocate_o && routes.to_local != '0,
    shared_pass:    takes_pass && pass_i.kind == PassShared,
    global_request: takes_pass && pass_i.kind == PassGlobal,
    replay:         takes_pass && !pass_i.first
  };

  logic unused_bits;
  assign unused_bits = ^{command.space, routes.to_parameter, routes.stray};

  wg_channel_checks #(.Width($bits(line_request_t) + $bits(row_t))) u_line_checks (
    .clk_i, .rst_ni, .valid_i(line_valid_o), .ready_i(line_ready_i), .payload_i({line_o, data_o})
  );

  wg_channel_checks #(.Width($bits(shared_request_t) + $bits(row_t))) u_shared_checks (
    .clk_i, .rst_ni,
    .valid_i(shared_valid_o), .ready_i(shared_ready_i), .payload_i({shared_o, data_o})
  );
endmodule
