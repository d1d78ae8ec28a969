// One scheduler's registers, in banks. A register is a row: a word for each lane. Each bank is a
// simple RAM, which in one clock reads one register and writes any lanes of one. A read has
// latency 1, and sees the writes of all earlier clocks.
//
// A warp's registers start as zeros, yet no clock is spent on clearing them. A flip-flop for each
// says whether it has been written. Until then it reads as zeros, and its first write puts zeros
// in the lanes that it leaves out.
module register_file
  import sm_pkg::*;
  import operand_pkg::*;
#(
  parameter int Registers = 512, Banks = 8
) (
  input  logic             clk_i, rst_ni,

  // These registers become zeros, whatever is written to them in the same clock.
  input  logic             clear_i,
  input  register_t        clear_first_i, clear_count_i,

  // Each bank is asked only for registers that bank_of() puts there.
  input  logic [Banks-1:0] read_i,
  input  register_t        read_index_i[Banks],
  output row_t             read_data_o[Banks],

  // Ports that write any lane must do so in different banks.
  input  lanes_t           write_lanes_i[WritePorts],
  input  register_t        write_index_i[WritePorts],
  input  row_t             write_data_i[WritePorts]
);
  localparam int BankBits = $clog2(Banks);
  localparam int Depth    = (Registers + Banks - 1) / Banks;

  typedef logic [Registers-1:0]                       registers_t;  // a set of them
  typedef logic [(Depth > 1 ? $clog2(Depth) : 1)-1:0] bank_row_t;

  function automatic bank_row_t row_of(register_t index);
    return bank_row_t'(index >> BankBits);
  endfunction

  // ---- Which registers have been written ----

  localparam registers_t All = '1;

  registers_t            written_q, cleared;
  logic [WritePorts-1:0] marks;  // the port writes a register that is not being cleared

  assign cleared = ~(All << clear_count_i) << clear_first_i;

  always_ff @(posedge clk_i) begin
    if (clear_i) written_q <= written_q & ~cleared;
    for (int p = 0; p < WritePorts; p++) if (marks[p]) written_q[int'(write_index_i[p])] <= 1'b1;
  end

  // ---- The write ports ----

  logic [WritePorts-1:0] writes;
  bank_t                 write_bank[WritePorts];
  lanes_t                enables[WritePorts];
  row_t                  padded[WritePorts];  // with zeros in the lanes that are left out

  for (genvar p = 0; p < WritePorts; p++) begin : g_port
    register_t offset;  // among those that are cleared; one below them wraps round

    assign offset        = write_index_i[p] - clear_first_i;
    assign writes[p]     = write_lanes_i[p] != '0;
    assign marks[p]      = writes[p] && !(clear_i && offset < clear_count_i);
    assign write_bank[p] = bank_of(write_index_i[p], BankBits);
    assign enables[p]    = written_q[int'(write_index_i[p])] ? write_lanes_i[p] : '1;

    always_comb
      for (int l = 0; l < WarpSize; l++) begin
        padded[p][l] = write_lanes_i[p][l] ? write_data_i[p][l] : '0;
      end
  end

  // ---- The banks ----

  for (genvar b = 0; b < Banks; b++) begin : g_bank
    logic [WritePorts-1:0]         writers;
    logic [$clog2(WritePorts)-1:0] port;
    register_t                     read_index;
    row_t                          stored;
    logic                          was_written_q;

    for (genvar p = 0; p < WritePorts; p++) begin : g_writer
      assign writers[p] = writes[p] && write_bank[p] == bank_t'(b);
    end

    wg_encoder #(.Width(WritePorts)) u_port (.one_hot_i(writers), .index_o(port));

    assign read_index = read_index_i[b];

    wg_ram #(.Depth(Depth), .Width($bits(row_t)), .Parts(WarpSize)) u_ram (
      .clk_i,
      .write_i        (writers != '0 ? enables[port] : '0),
      .write_address_i(row_of(write_index_i[port])),
      .write_data_i   (padded[port]),
      .read_i         (read_i[b]),
      .read_address_i (row_of(read_index)),
      .read_data_o    (stored)
    );

    always_ff @(posedge clk_i) if (read_i[b]) was_written_q <= written_q[int'(read_index)];

    assign read_data_o[b] = was_written_q ? stored : '0;

`ifndef SYNTHESIS
    a_bank_has_one_writer: assert property (@(posedge clk_i) disable iff (!rst_ni)
      writers != '0 |-> $onehot(writers));
    a_register_that_is_read_exists: assert property (@(posedge clk_i) disable iff (!rst_ni)
      read_i[b] |-> int'(read_index) < Registers);
`endif
  end

`ifndef SYNTHESIS
  registers_that_are_cleared_exist: assert property (@(posedge clk_i) disable iff (!rst_ni)
    clear_i |-> int'(clear_first_i) + int'(clear_count_i) <= Registers);
`endif
endmodule
