// The array that holds both shared memory and the L1's lines: 32 banks, each a RAM of words with a
// row address of its own. A line is one row of all banks. What is read comes in the next clock.
//
// It has three users:
//   a fill    writes a line, and never waits;
//   a pass    of shared memory waits for a fill if it writes, and for the cache's turn;
//   an access of the cache waits for a fill if it writes, and for a pass. Then it has the turn.
module l1_data_array
  import unit_pkg::*;
  import sm_pkg::*;
#(
  parameter  int Rows    = 512,
  localparam int RowBits = Rows > 1 ? $clog2(Rows) : 1
) (
  input  logic               clk_i, rst_ni,

  input  logic               fill_i,
  input  logic [RowBits-1:0] fill_row_i,
  input  row_t               fill_data_i,

  input  logic               pass_valid_i,
  output logic               pass_ready_o,
  input  bank_request_t      pass_i,
  input  row_t               pass_data_i,

  input  logic               access_valid_i,  // may be withdrawn
  output logic               access_ready_o,
  input  logic [RowBits-1:0] access_row_i,
  input  logic               access_writes_i,
  input  bytes_t             access_bytes_i,
  input  row_t               access_data_i,

  output row_t               data_o,
  output logic               idle_o
);
  localparam int WordBytes = WordBits / 8;

  // ---- Turns ----

  logic pass_writes, passing, accessing, caches_turn_q;

  assign pass_writes    = pass_i.write != '0;
  assign pass_ready_o   = !caches_turn_q && !(fill_i && pass_writes);
  assign passing        = pass_valid_i && pass_ready_o;
  assign access_ready_o = !passing && !(fill_i && access_writes_i);
  assign accessing      = access_valid_i && access_ready_o;

  always_ff @(posedge clk_i) caches_turn_q <= rst_ni && passing && access_valid_i;

  assign idle_o = !fill_i && !pass_valid_i && !access_valid_i && !caches_turn_q;

  // ---- The banks ----

  logic   read;
  bytes_t write;
  row_t   write_data;

  assign read       = passing ? !pass_writes : accessing && !access_writes_i;
  assign write_data = fill_i ? fill_data_i : passing ? pass_data_i : access_data_i;

  always_comb
    if (fill_i)                            write = '1;
    else if (passing)                      write = pass_i.write;
    else if (accessing && access_writes_i) write = access_bytes_i;
    else                                   write = '0;

  for (genvar bank = 0; bank < WarpSize; bank++) begin : g_bank
    logic [RowBits-1:0] row;

    assign row = passing ? RowBits'(pass_i.rows[bank]) : access_row_i;

    wg_ram #(.Depth(Rows), .Width(WordBits), .Parts(WordBytes)) u_ram (
      .clk_i,
      .write_i        (write[bank*WordBytes+:WordBytes]),
      .write_address_i(fill_i ? fill_row_i : row),
      .write_data_i   (write_data[bank]),
      .read_i         (read),
      .read_address_i (row),
      .read_data_o    (data_o[bank])
    );
  end

`ifndef SYNTHESIS
  fills_leave_gaps_for_shared_memory: assert property (@(posedge clk_i) disable iff (!rst_ni)
    fill_i |=> !fill_i);
`endif
endmodule
