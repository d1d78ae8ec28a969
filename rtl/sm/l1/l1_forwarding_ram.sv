// A wg_ram in which a read beside a write of its address gives the new word. Latency 1.
// So a request sees what the one just before it did to the same set.
module l1_forwarding_ram #(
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
  logic             collide, collided_q;
  logic [Width-1:0] stored, forwarded_q;

  wg_ram #(.Depth(Depth), .Width(Width)) u_ram (
    .clk_i, .write_i, .write_address_i, .write_data_i, .read_i, .read_address_i,
    .read_data_o(stored)
  );

  assign collide = read_i && write_i && read_address_i == write_address_i;

  always_ff @(posedge clk_i) if (read_i)  collided_q  <= collide;
  always_ff @(posedge clk_i) if (collide) forwarded_q <= write_data_i;

  assign read_data_o = collided_q ? forwarded_q : stored;
endmodule
