// The SFU's coefficient ROM: one row (C0, C1, C2) for each segment of each function.
// Latency 1. The read is registered, so an FPGA can hold the rows in block RAM.
// sfu_rom_pkg has the rows, and sfu_interpolate says how one is used.
module sfu_rom
  import sfu_rom_pkg::*;
(
  input  logic                        clk_i,
  input  logic                        read_i,   // without it row_o keeps its value
  input  sfu_pkg::table_e             table_i,
  input  logic [$clog2(MostRows)-1:0] index_i,
  output sfu_pkg::row_t               row_o
);
  address_t address;

  // Each table starts at a multiple of its length, so the address takes no adder.
  assign address = FirstRow[table_i] | address_t'(index_i);

  always_ff @(posedge clk_i) if (read_i) row_o <= Coefficients[address];
endmodule
