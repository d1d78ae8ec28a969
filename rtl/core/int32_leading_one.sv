// FLO: where a word's highest one is, or a negative signed word's highest zero. Combinational.
//
//   Mode              Gives                Or, with no one to find
//   FindPosition      its index            all ones
//   FindShiftAmount   the zeros above it   all ones
//   FindLeadingZeros  the zeros above it   32
module int32_leading_one
  import isa_pkg::*;
  import unit_pkg::*;
  import int32_pkg::*;
(
  input  find_mode_e mode_i,
  input  logic       signed_i,
  input  word_t      a_i,
  output word_t      result_o
);
  word_t      value;
  bit_count_t zeros;
  bit_index_t position;
  logic       found;

  assign value = signed_i && a_i[Sign] ? ~a_i : a_i;

  wg_leading_zeros #(.Width(WordBits)) u_leading_zeros (.value_i(value), .count_o(zeros));

  assign found    = zeros < bit_count_t'(WordBits);
  assign position = ~bit_index_t'(zeros);  // 31 - zeros, in which nothing ever borrows

  always_comb begin
    unique case (mode_i)
      FindPosition:    result_o = found ? word_t'(position) : '1;
      FindShiftAmount: result_o = found ? word_t'(zeros) : '1;
      default:         result_o = word_t'(zeros);  // FindLeadingZeros
    endcase
  end
endmodule
