// Moves a group of tokens between a SIMT stack and the warp's local memory, one transfer at a time.
// The groups lie end to end in the lines of the warp's token area: each is one request to the L1.
// It passes by the queue of instructions, the pending table and the results.
module spill_unit
  import sm_pkg::*;
  import lsu_pkg::*;
(
  input  logic          clk_i, rst_ni,

  input  logic          spill_valid_i,
  output logic          spill_ready_o,
  input  spill_t        spill_i,
  input  spill_data_t   spill_data_i,
  output logic          spill_done_o,
  output logic          spill_overflow_o,
  output spill_data_t   spill_data_o,

  input  token_area_t   area_i,  // of the warp whose transfer was taken last

  output logic          line_valid_o,
  input  logic          line_ready_i,
  output line_request_t line_o,
  output row_t          line_data_o,
  input  logic          answer_valid_i,
  input  row_t          answer_data_i,

  output logic          idle_o
);
  localparam int GroupBytes = $bits(spill_data_t) / 8;
  localparam int LineGroups = LineBytes / GroupBytes;

  typedef spill_data_t [LineGroups-1:0] groups_t;
  typedef enum logic [2:0] {Free, Checking, Requesting, Waiting, Done, Overflowed} state_e;

  state_e state_d, state_q;
  spill_t spill_q;

  // ---- Its place ----

  localparam int PlaceBits = $clog2(LineGroups);

  logic [PlaceBits-1:0]                      place;  // in its line
  logic [$bits(spill_q.group)-PlaceBits-1:0] line;   // in the area
  logic                                      fits;

  assign {line, place} = spill_q.group;
  assign fits          = (size_t'(line) << Bytes4) < area_i.bytes;  // a line has a word per thread

  // ---- Its course ----

  always_comb
    case (state_q)
      Free:       state_d = spill_valid_i ? Checking : Free;
      Checking:   state_d = fits ? Requesting : Overflowed;
      Requesting: state_d = line_ready_i ? Waiting : Requesting;
      Waiting:    state_d = answer_valid_i ? Done : Waiting;
      default:    state_d = Free;
    endcase

  always_ff @(posedge clk_i)
    if (!rst_ni) state_q <= Free;
    else         state_q <= state_d;

  assign spill_ready_o    = state_q == Free;
  assign line_valid_o     = state_q == Requesting;
  assign spill_done_o     = state_q inside {Done, Overflowed};
  assign spill_overflow_o = state_q == Overflowed;
  assign idle_o           = state_d == state_q;

  // ---- Its tokens: one register holds them on the way out, and on the way back ----

  groups_t answer;

  assign answer = answer_data_i;

  always_ff @(posedge clk_i) if (spill_valid_i && spill_ready_o) spill_q <= spill_i;

  always_ff @(posedge clk_i)
    if (spill_valid_i && spill_ready_o) spill_data_o <= spill_data_i;
    else if (answer_valid_i)            spill_data_o <= answer[place];

  assign line_data_o = {LineGroups{spill_data_o}};

  assign line_o = '{
    op:       spill_q.is_fill ? LineLoad : LineStoreLocal,
    line:     area_i.local_line + (line_t'(area_i.offset) >> Bytes4) + line_t'(line),
    is_local: 1'b1,
    bytes:    bytes_t'({GroupBytes{1'b1}}) << GroupBytes * place,
    atomic:   '0,
    owner:    '{warp: spill_q.warp, default: '0},
    cookie:   '{entry: SpillEntry, default: '0}
  };

  wg_channel_checks #(.Width($bits(line_request_t) + $bits(row_t))) u_line_checks (
    .clk_i, .rst_ni,
    .valid_i(line_valid_o), .ready_i(line_ready_i), .payload_i({line_o, line_data_o})
  );

`ifndef SYNTHESIS
  an_answer_is_awaited: assert property (@(posedge clk_i) disable iff (!rst_ni)
    answer_valid_i |-> state_q == Waiting);
`endif
endmodule
