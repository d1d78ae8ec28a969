// A wg_ram in which a read beside a write of its address gives the new word. Latency 1.
// A bypass register forwards that word, so a pipeline can read, change and write back one entry in
// every clock.
module wg_write_first_ram #(
  parameter  int Depth       = 16,
  parameter  int Width       = 32,
  localparam int AddressBits = Depth > 1 ? $clog2(Depth) : 1
) (
  input  logic                   clk_i,
  input  logic                   write_i,
  input  logic [AddressBits-1:0] write_address_i,
  input  logic [Width-1:0]       write_data_i,
  input  logic                   read_i,
  input  logic [AddressBits-1:0] read_address_i,
  output logic [Width-1:0]       read_data_o
);
  logic [Width-1:0] stored, bypass_q;
  logic             collides, collided_q;

  wg_ram #(.Depth(Depth), .Width(Width)) u_ram (
    .clk_i, .write_i, .write_address_i, .write_data_i, .read_i, .read_address_i,
    .read_data_o(stored)
  );

  assign collides = write_i && write_address_i == read_address_i;

  always_ff @(posedge clk_i) if (read_i) collided_q <= collides;
  always_ff @(posedge clk_i) if (read_i && collides) bypass_q <= write_data_i;

  assign read_data_o = collided_q ? bypass_q : stored;
endmodule
