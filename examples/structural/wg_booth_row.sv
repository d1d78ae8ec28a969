// One partial product of a radix-4 Booth multiplier. Combinational.
//
// Two bits of the multiplier, and the bit below them, are recoded as one digit from -2 to 2. So
// each multiple is a choice of wires, and none needs an adder, as 3 times would.
//
//     bits    000  001  010  011  100  101  110  111
//     digit    0   +1   +1   +2   -2   -1   -1   -0
//
// To negate is to invert and add one. The row only inverts, and leaves that one to the caller.
module wg_booth_row #(
  parameter int Width = 25
) (
  input  logic [Width-1:0] multiplicand_i,  // two's complement
  input  logic [2:0]       bits_i,
  output logic [Width:0]   multiple_o,      // digit * multiplicand = multiple_o + negate_o
  output logic             negate_o
);
  logic           single, double;
  logic [Width:0] once, twice;

  assign single   = bits_i[1] ^ bits_i[0];
  assign double   = bits_i inside {3'b011, 3'b100};
  assign negate_o = bits_i[2];

  assign once  = {multiplicand_i[Width-1], multiplicand_i};
  assign twice = {multiplicand_i, 1'b0};

  assign multiple_o = ((once & {Width + 1{single}}) | (twice & {Width + 1{double}})) ^
                      {Width + 1{negate_o}};
endmodule
