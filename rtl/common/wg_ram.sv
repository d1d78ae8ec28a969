// A simple dual-port RAM: one write and one read a clock, with an enable for each part of a word.
// Latency 1. The data stays until the next read. A read beside a write of its address gives the
// old word. Nothing is reset.
module wg_ram #(
  parameter  int Depth       = 16,
  parameter  int Width       = 32,
  parameter  int Parts       = 1,  // of a word, each with its own write enable
  localparam int AddressBits = Depth > 1 ? $clog2(Depth) : 1
) (
  input  logic                   clk_i,
  input  logic [Parts-1:0]       write_i,
  input  logic [AddressBits-1:0] write_address_i,
  input  logic [Width-1:0]       write_data_i,
  input  logic                   read_i,
  input  logic [AddressBits-1:0] read_address_i,
  output logic [Width-1:0]       read_data_o
);
  localparam int PartBits = Width / Parts;

  logic [Width-1:0] words[Depth];
  logic [Width-1:0] merged;

  // Synthesis knows this form: a part that keeps its old value becomes a write enable that is off,
  // and needs no read port.
  always_comb begin
    merged = words[write_address_i];
    for (int part = 0; part < Parts; part++) begin
      if (write_i[part]) merged[part*PartBits+:PartBits] = write_data_i[part*PartBits+:PartBits];
    end
  end

  always_ff @(posedge clk_i) if (write_i != '0) words[write_address_i] <= merged;
  always_ff @(posedge clk_i) if (read_i) read_data_o <= words[read_address_i];
endmodule
