// The set of a line, by Fermi's hash. Combinational.
//
// Address bits 7 to 11 are XORed with bits 13, 14, 15, 17 and 19, so that the lines of a matrix's
// column do not all fall into one set. A larger cache adds bit 12 and those above it as they are.
// Nugteren et al. (2014) found this by measurement.
module l1_set_index
  import sm_pkg::*;
#(
  parameter int SetBits = 6
) (
  input  line_t              line_i,
  input  logic [SetBits-1:0] last_set_i,  // of those in use, which are a power of two
  output logic [SetBits-1:0] set_o
);
  logic [AddressBits-1:OffsetBits] address;
  line_t                           hashed;

  assign address = line_i;
  assign hashed  = line_i ^ line_t'({address[19], address[17], address[15:13]});
  assign set_o   = hashed[SetBits-1:0] & last_set_i;

  logic unused_bits;
  assign unused_bits = ^{address, hashed};
endmodule
