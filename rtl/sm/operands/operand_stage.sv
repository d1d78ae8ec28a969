// One scheduler's registers and predicates, with all that reads and writes them.
//
//                     ┌─▶ collectors ─▶ bank_arbiter ─▶ register_file ═▶┌───────────┐
//  issued ─▶ decoder ─┤                                       ▲         │ collector ╞═▶ arithmetic
//                     └─▶ predicate_file ─▶ filler ═══════════║════════▶│ buffers   ╞═▶ service
//                               ▲                             ║         └───────────┘
//  results ══▶ write_back ══════╩═════════════════════════════╩══▶ retired, written
//
// An instruction takes a collector, which gathers its registers from banks that give one each in a
// clock. With no conflict it takes two clocks, and one can come in every clock:
//   clock t      it is issued, and the banks and the predicate file are read
//   clock t + 1  they give their words, which cross to the collector
//   clock t + 2  it is valid at its unit
// The instructions of one warp leave in order. Those of different warps may pass each other.
//
// A result is written in the clock after it is taken, which is before its retirement can bring an
// instruction that depends on it. So there is no bypass.
module operand_stage
  import sm_pkg::*;
  import operand_pkg::*;
#(
  parameter int Schedulers = 2, Warps = 48,
  parameter int Registers = 512, Banks = 8, Collectors = 4,
  parameter int Sources = ResultSources
) (
  input  logic                      clk_i, rst_ni,
  input  logic                      start_valid_i,  // only for this scheduler's warps
  input  start_t                    start_i,

  input  logic                      issued_valid_i,
  output logic                      issued_ready_o,
  input  issued_t                   issued_i,

  // To the datapaths, and to all other units
  output logic                      arithmetic_valid_o,
  input  logic                      arithmetic_ready_i,
  output operation_t                arithmetic_o,
  output operands_t                 arithmetic_operands_o,
  output logic                      service_valid_o,
  input  logic                      service_ready_i,
  output operation_t                service_o,
  output operands_t                 service_operands_o,

  input  logic     [Sources-1:0]    result_valid_i,
  output logic     [Sources-1:0]    result_ready_o,
  input  result_t  [Sources-1:0]    result_i,
  input  row_t     [Sources-1:0]    result_data_i,

  output logic     [WritePorts-1:0] retired_valid_o,  // in the clock in which a result is taken
  output retired_t [WritePorts-1:0] retired_o,
  output logic     [WritePorts-1:0] written_valid_o,  // in the next
  output result_t  [WritePorts-1:0] written_o,
  output row_t     [WritePorts-1:0] written_data_o,

  output logic                      bank_conflict_o,  // a read has had to wait for its bank
  output logic                      idle_o
);
  typedef logic [Collectors-1:0] collectors_t;  // a set of them

  // ---- An instruction takes a collector ----

  logic             has_room, enter;
  decoded_t         decoded;
  words_t           wanted;
  addresses_t       wanted_addresses;
  predicate_names_t predicate_names;
  collectors_t      allocate, in_turn, older[Collectors], to_arithmetic, to_service;

  operand_decoder #(.Banks(Banks)) u_decoder (
    .clk_i, .rst_ni, .issued_valid_i, .issued_ready_o, .issued_i,
    .has_room_i(has_room), .enter_o(enter), .decoded_o(decoded),
    .wanted_o  (wanted), .addresses_o(wanted_addresses), .predicates_o(predicate_names)
  );

  collector_allocator #(.Collectors(Collectors)) u_allocator (
    .clk_i, .rst_ni,
    .has_room_o(has_room), .enter_i(enter), .warp_i(issued_i.ticket.warp), .allocate_o(allocate),
    .leave_i   (to_arithmetic | to_service), .older_o(older), .in_turn_o(in_turn)
  );

  // ---- The collectors ask the banks ----

  words_t            waiting[Collectors], arriving[Collectors];
  addresses_t        addresses[Collectors];
  bank_t [Words-1:0] arriving_from[Collectors];
  collectors_t       is_new, left_waiting, gathering;
  logic [Banks-1:0]  read;
  register_t         read_index[Banks];

  for (genvar c = 0; c < Collectors; c++) begin : g_collector
    operand_collector #(.Banks(Banks)) u_collector (
      .clk_i, .rst_ni,
      .allocate_i    (allocate[c]), .wanted_i(wanted), .addresses_i(wanted_addresses),
      .waiting_o     (waiting[c]), .addresses_o(addresses[c]), .read_index_i(read_index),
      .is_new_o      (is_new[c]), .arriving_o(arriving[c]), .arriving_from_o(arriving_from[c]),
      .left_waiting_o(left_waiting[c]), .gathering_o(gathering[c])
    );
  end

  bank_arbiter #(.Banks(Banks), .Collectors(Collectors)) u_bank_arbiter (
    .waiting_i(waiting), .addresses_i(addresses), .older_i(older),
    .read_o   (read), .read_index_o(read_index)
  );

  // ---- The operands arrive ----

  row_t              bank_data[Banks];
  predicate_values_t predicate_values;
  operation_t        operation;
  words_t            fills;
  row_t              filler[Words];
  collectors_t       for_arithmetic, is_upper;

  logic [(Collectors > 1 ? $clog2(Collectors) : 1)-1:0] arithmetic_choice, service_choice;

  operand_filler u_filler (
    .clk_i, .enter_i(enter), .decoded_i(decoded), .predicates_i(predicate_values),
    .operation_o(operation), .fills_o(fills), .rows_o(filler)
  );

  collector_buffers #(.Banks(Banks), .Collectors(Collectors)) u_buffers (
    .clk_i, .arithmetic_o, .service_o,
    .is_new_i           (is_new), .operation_i(operation), .fills_i(fills), .filler_i(filler),
    .arriving_i         (arriving), .arriving_from_i(arriving_from), .bank_data_i(bank_data),
    .is_arithmetic_o    (for_arithmetic), .is_upper_o(is_upper),
    .arithmetic_choice_i(arithmetic_choice), .arithmetic_rows_o(arithmetic_operands_o),
    .service_choice_i   (service_choice), .service_rows_o(service_operands_o)
  );

  // ---- The instruction leaves for its unit ----

  collectors_t complete;
  logic        arithmetic_idle, service_idle;

  assign complete = in_turn & ~gathering;

  output_arbiter #(.Collectors(Collectors)) u_arithmetic (
    .clk_i, .rst_ni,
    .candidates_i(complete & for_arithmetic), .older_i(older), .is_upper_i('0),
    .valid_o     (arithmetic_valid_o), .choice_o(arithmetic_choice), .more_i(1'b0),
    .ready_i     (arithmetic_ready_i), .leave_o(to_arithmetic), .idle_o(arithmetic_idle)
  );

  output_arbiter #(.Collectors(Collectors)) u_service (
    .clk_i, .rst_ni,
    .candidates_i(complete & ~for_arithmetic), .older_i(older), .is_upper_i(is_upper),
    .valid_o     (service_valid_o), .choice_o(service_choice), .more_i(service_o.more),
    .ready_i     (service_ready_i), .leave_o(to_service), .idle_o(service_idle)
  );

  wg_channel_checks #(.Width($bits(operation_t) + $bits(operands_t))) u_arithmetic_checks (
    .clk_i, .rst_ni,
    .valid_i(arithmetic_valid_o), .ready_i(arithmetic_ready_i),
    .payload_i({arithmetic_o, arithmetic_operands_o})
  );

  wg_channel_checks #(.Width($bits(operation_t) + $bits(operands_t))) u_service_checks (
    .clk_i, .rst_ni,
    .valid_i(service_valid_o), .ready_i(service_ready_i),
    .payload_i({service_o, service_operands_o})
  );

  // ---- Results come back ----

  logic             predicate_write_valid;
  predicate_write_t predicate_write;
  result_t          written[WritePorts];
  lanes_t           write_lanes[WritePorts];
  register_t        write_index[WritePorts];
  row_t             write_data[WritePorts];

  write_back #(.Banks(Banks), .Sources(Sources)) u_write_back (
    .clk_i, .rst_ni, .result_valid_i, .result_ready_o, .result_i, .result_data_i,
    .retired_valid_o, .retired_o, .written_valid_o,
    .predicate_valid_o(predicate_write_valid), .predicate_o(predicate_write),
    .written_o        (written), .written_data_o(write_data)
  );

  for (genvar p = 0; p < WritePorts; p++) begin : g_write_port
    assign write_lanes[p]    = written_valid_o[p] ? written[p].written : '0;
    assign write_index[p]    = written[p].ticket.d + register_t'(written[p].word);
    assign written_o[p]      = written[p];
    assign written_data_o[p] = write_data[p];
  end

  // ---- The two files ----

  register_file #(.Registers(Registers), .Banks(Banks)) u_registers (
    .clk_i, .rst_ni,
    .clear_i      (start_valid_i), .clear_first_i(start_i.register_base),
    .clear_count_i(register_t'(start_i.launch.registers)),
    .read_i       (read), .read_index_i(read_index), .read_data_o(bank_data),
    .write_lanes_i(write_lanes), .write_index_i(write_index), .write_data_i(write_data)
  );

  predicate_file #(.Schedulers(Schedulers), .Warps(Warps)) u_predicates (
    .clk_i, .rst_ni,
    .clear_i      (start_valid_i), .clear_warp_i(start_i.warp),
    .read_i       (enter), .read_warp_i(issued_i.ticket.warp), .read_names_i(predicate_names),
    .read_values_o(predicate_values),
    .write_valid_i(predicate_write_valid), .write_i(predicate_write)
  );

  start_t unused_start;  // all but the warp and its registers
  assign unused_start = start_i;

  // ---- Status ----

  assign bank_conflict_o = left_waiting != '0;

  assign idle_o = !start_valid_i && !enter && gathering == '0 && arithmetic_idle && service_idle &&
                  result_valid_i == '0 && written_valid_o == '0;

  if ($countones(Banks) != 1 || Banks > MaxBanks) begin : g_impossible_banks
    $error("operand_stage: Banks must be a power of two, and at most MaxBanks");
  end

  if (Collectors < 1 || Registers < 1 || Registers > MaxRegisters ||
      Schedulers < 1 || Warps < 1 || Warps > MaxWarps) begin : g_impossible
    $error("operand_stage: a parameter is out of its range");
  end
endmodule
