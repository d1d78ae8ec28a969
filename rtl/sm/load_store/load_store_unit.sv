// The load/store unit: LD, ST, ATOM, RED, MEMBAR and SYS. They take effect in the order in which
// they are taken, and retire as their answers come. docs/sm/load_store_unit.md has the rules.
//
//                                                    spill_unit ─┐
//   operation ─▶ lsu_input_queue ─▶ address_unit ─▶ replay_stage ─▶ request_stage
//   (clocks)           2                 2               1           1 │     │
//                                                                      ▼     ▼
//                                                                 (the L1)  shared_memory_port
//                                                                    3 │     │ 3
//                                                                      ▼     ▼
//   result ◀── lsu_result_queue ◀── load_assembler ◀── pending_table ◀── answer_arbiter
//              the rest of LoadLatency     1                 1
//
// An instruction becomes one or more passes. A pass goes to one line, or to one row in each bank of
// shared memory, and has one answer.
module load_store_unit
  import sm_pkg::*;
  import lsu_pkg::*;
#(
  parameter int Warps        = 48,
  parameter int QueueEntries = 8,
  parameter int LoadLatency  = 22  // from a load's issue to a dependent issue; at best 18
) (
  input  logic               clk_i, rst_ni,
  input  logic               start_valid_i,
  input  start_t             start_i,

  input  logic               operation_valid_i,
  output logic               operation_ready_o,
  input  operation_t         operation_i,
  input  operands_t          operands_i,
  output logic               full_o,
  output logic               result_valid_o,
  input  logic               result_ready_i,
  output result_t            result_o,
  output row_t               result_data_o,
  output logic               early_valid_o,  // results too, but never an instruction's last
  input  logic               early_ready_i,
  output result_t            early_o,
  output row_t               early_data_o,

  // From the branch unit
  input  logic               spill_valid_i,
  output logic               spill_ready_o,
  input  spill_t             spill_i,
  input  spill_data_t        spill_data_i,
  output logic               spill_done_o,
  output logic               spill_overflow_o,
  output spill_data_t        spill_data_o,

  // To the L1, and to the banks of shared memory
  output logic               line_valid_o,
  input  logic               line_ready_i,
  output line_request_t      line_o,
  output row_t               line_data_o,
  input  logic               answer_valid_i,
  output logic               answer_ready_o,
  input  cookie_t            answer_i,
  input  row_t               answer_data_i,
  output logic               bank_valid_o,
  input  logic               bank_ready_i,
  output bank_request_t      bank_o,
  output row_t               bank_data_o,
  input  row_t               bank_data_i,

  // To the host
  output logic               mailbox_valid_o,
  input  logic               mailbox_ready_i,
  output mailbox_t           mailbox_o,

  // To the retirement port
  output logic               access_valid_o,
  output access_t            access_o,
  output row_t [1:0]         access_addresses_o,
  output row_t [3:0]         access_data_o,

  output lsu_events_t        events_o,
  output logic               idle_o
);
  localparam int Stages  = 11;  // in the drawing
  localparam int Padding = LoadLatency - ClocksOutsideUnit - Stages;

  struct packed {
    logic inputs, addresses, replays, requests, spills, shared, pending, assembler, results;
  } idle;

  assign idle_o = !start_valid_i && &idle;

  // ---- From an instruction to its passes ----

  logic            command_valid, command_ready, values_used;
  command_t        command;
  unit_pkg::word_t offset;
  row_t [1:0]      a;
  value_rows_t     values;

  lsu_input_queue #(.QueueEntries(QueueEntries)) u_inputs (
    .clk_i, .rst_ni, .operation_valid_i, .operation_ready_o, .operation_i, .operands_i, .full_o,
    .command_valid_o(command_valid), .command_ready_i(command_ready), .command_o(command),
    .offset_o       (offset), .a_o(a),
    .values_o       (values), .values_used_i(values_used),
    .idle_o         (idle.inputs)
  );

  bases_t      bases;
  bounds_t     bounds;
  token_area_t token_area;

  space_table #(.Warps(Warps)) u_spaces (
    .clk_i, .start_valid_i, .start_i,
    .spaces_lookup_i(command_valid && command_ready), .spaces_warp_i(command.ticket.warp),
    .bases_o        (bases), .bounds_o(bounds),
    .tokens_lookup_i(spill_valid_i && spill_ready_o), .tokens_warp_i(spill_i.warp),
    .tokens_o       (token_area)
  );

  logic    routed_valid, routed_ready;
  routed_t routed;
  row_t    low, high;

  address_unit u_addresses (
    .clk_i, .rst_ni,
    .command_valid_i(command_valid), .command_ready_o(command_ready), .command_i(command),
    .offset_i       (offset), .a_i(a), .bases_i(bases), .bounds_i(bounds),
    .routed_valid_o (routed_valid), .routed_ready_i(routed_ready), .routed_o(routed),
    .low_o          (low), .high_o(high),
    .idle_o         (idle.addresses)
  );

  logic       pass_valid, pass_ready;
  pass_t      pass;
  bank_rows_t pass_rows;
  routed_t    pass_routed;
  row_t       pass_low, pass_high;

  replay_stage u_replays (
    .clk_i, .rst_ni,
    .routed_valid_i(routed_valid), .routed_ready_o(routed_ready), .routed_i(routed),
    .low_i         (low), .high_i(high),
    .pass_valid_o  (pass_valid), .pass_ready_i(pass_ready), .pass_o(pass), .rows_o(pass_rows),
    .routed_o      (pass_routed), .low_o(pass_low), .high_o(pass_high),
    .idle_o        (idle.replays)
  );

  assign access_addresses_o = {pass_high, pass_low};
  assign access_data_o      = values;

  // ---- To memory ----

  logic          transfer_valid, transfer_ready, transfer_answered;
  line_request_t transfer;
  row_t          transfer_data;

  spill_unit u_spills (
    .clk_i, .rst_ni, .spill_valid_i, .spill_ready_o, .spill_i, .spill_data_i,
    .spill_done_o, .spill_overflow_o, .spill_data_o, .answer_data_i,
    .area_i        (token_area),
    .line_valid_o  (transfer_valid), .line_ready_i(transfer_ready),
    .line_o        (transfer), .line_data_o(transfer_data),
    .answer_valid_i(transfer_answered),
    .idle_o        (idle.spills)
  );

  logic            has_entry, allocate, shared_has_room, shared_valid, shared_ready;
  pending_index_t  entry;
  pending_t        pending;
  lane_offsets_t   offsets;
  shared_request_t shared;

  request_stage u_requests (
    .clk_i, .rst_ni, .line_valid_o, .line_ready_i, .line_o, .access_valid_o, .access_o, .events_o,
    .pass_valid_i     (pass_valid), .pass_ready_o(pass_ready), .pass_i(pass), .rows_i(pass_rows),
    .routed_i         (pass_routed), .low_i(pass_low),
    .values_i         (values), .values_used_o(values_used),
    .spill_valid_i    (transfer_valid), .spill_ready_o(transfer_ready),
    .spill_i          (transfer), .spill_data_i(transfer_data),
    .has_entry_i      (has_entry), .entry_i(entry),
    .allocate_o       (allocate), .pending_o(pending), .offsets_o(offsets),
    .shared_has_room_i(shared_has_room),
    .shared_valid_o   (shared_valid), .shared_ready_i(shared_ready), .shared_o(shared),
    .data_o           (line_data_o),
    .idle_o           (idle.requests)
  );

  logic    shared_answer_valid, shared_answer_ready;
  cookie_t shared_answer;
  row_t    shared_answer_data;

  shared_memory_port u_shared (
    .clk_i, .rst_ni, .bank_valid_o, .bank_ready_i, .bank_o, .bank_data_o, .bank_data_i,
    .has_room_o     (shared_has_room),
    .request_valid_i(shared_valid), .request_ready_o(shared_ready),
    .request_i      (shared), .request_data_i(line_data_o),
    .answer_valid_o (shared_answer_valid), .answer_ready_i(shared_answer_ready),
    .answer_o       (shared_answer), .answer_data_o(shared_answer_data),
    .idle_o         (idle.shared)
  );

  // ---- From answers to results ----

  logic    answer_valid, answer_ready;
  cookie_t answer;
  row_t    answer_data;

  answer_arbiter u_answers (
    .clk_i, .rst_ni,
    .l1_valid_i    (answer_valid_i), .l1_ready_o(answer_ready_o),
    .l1_i          (answer_i), .l1_data_i(answer_data_i),
    .shared_valid_i(shared_answer_valid), .shared_ready_o(shared_answer_ready),
    .shared_i      (shared_answer), .shared_data_i(shared_answer_data),
    .spill_valid_o (transfer_answered),
    .answer_valid_o(answer_valid), .answer_ready_i(answer_ready),
    .answer_o      (answer), .answer_data_o(answer_data)
  );

  logic          found_valid, found_ready, found_last;
  cookie_t       found_cookie;
  row_t          found_data;
  pending_t      found;
  lane_offsets_t found_offsets;

  pending_table u_pending (
    .clk_i, .rst_ni,
    .has_entry_o   (has_entry), .entry_o(entry),
    .allocate_i    (allocate), .pending_i(pending), .offsets_i(offsets),
    .answer_valid_i(answer_valid), .answer_ready_o(answer_ready),
    .answer_i      (answer), .answer_data_i(answer_data),
    .found_valid_o (found_valid), .found_ready_i(found_ready), .cookie_o(found_cookie),
    .data_o        (found_data), .pending_o(found), .offsets_o(found_offsets), .last_o(found_last),
    .idle_o        (idle.pending)
  );

  logic         part_valid, part_ready;
  result_part_t part;
  row_t         part_data[MaxWords];

  load_assembler u_assembler (
    .clk_i, .rst_ni,
    .found_valid_i(found_valid), .found_ready_o(found_ready), .cookie_i(found_cookie),
    .data_i       (found_data), .pending_i(found), .offsets_i(found_offsets), .last_i(found_last),
    .part_valid_o (part_valid), .part_ready_i(part_ready), .part_o(part), .part_data_o(part_data),
    .idle_o       (idle.assembler)
  );

  lsu_result_queue #(.Latency(Padding > 2 ? Padding : 2)) u_results (
    .clk_i, .rst_ni, .result_valid_o, .result_ready_i, .result_o, .result_data_o,
    .early_valid_o, .early_ready_i, .early_o, .early_data_o,
    .mailbox_valid_o, .mailbox_ready_i, .mailbox_o,
    .part_valid_i(part_valid), .part_ready_o(part_ready), .part_i(part), .part_data_i(part_data),
    .idle_o      (idle.results)
  );
endmodule
