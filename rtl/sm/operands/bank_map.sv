// Which bank holds a register. Combinational.
//
// The storage is skewed: the bank is the sum of the digits of the register's number in base Banks,
// without its carry. With four banks:
//
//     bank     0   1   2   3
//     row 0   R0  R1  R2  R3      Neighbours lie in different banks, as they would by the last
//     row 1   R7  R4  R5  R6      digit alone. But so do R0, R4 and R8, which may be the same
//     row 2  R10 R11  R8  R9      register of three warps that run the same code.
//
// Any other map will do that gives each register of a row a bank of its own.
module bank_map
  import sm_pkg::*;
  import operand_pkg::*;
#(
  parameter int Banks = 8
) (
  input  register_t index_i,
  output address_t  address_o
);
  localparam int DigitBits = Banks > 1 ? $clog2(Banks) : 1;

  typedef logic [DigitBits-1:0] digit_t;

  digit_t sum;

  always_comb begin
    sum = '0;
    for (int low = 0; low < $bits(register_t); low += DigitBits) sum += digit_t'(index_i >> low);
  end

  assign address_o = '{bank: Banks > 1 ? bank_t'(sum) : '0, index: index_i};
endmodule
