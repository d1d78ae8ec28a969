// Cuts a bit field out of the shifter's result, and fills in around it. Other shifts pass by.
// Combinational.
//
//         The field's bits                    Around them
//   BFE   0 up to length                      its sign, or 0
//   BFI   position up to position + length    c
module int32_field_mask
  import unit_pkg::*;
  import int32_pkg::*;
(
  input  field_op_e  field_op_i,
  input  logic       signed_i,
  input  bit_field_t field_i,
  input  word_t      a_i, c_i,
  input  word_t      shifted_i,  // a, moved by the field's position
  output word_t      result_o
);
  // A thermometer code: ones from that bit up.
  function automatic word_t ones_from(bit_count_t lowest);
    return {WordBits{1'b1}} << lowest;
  endfunction

  bit_count_t field_end;    // position + length, clamped to 32
  bit_count_t start, stop;  // of the mask
  word_t      mask;

  assign field_end = clamp_count(word_t'(field_i.position) + word_t'(field_i.length));
  assign start     = field_op_i == Insert ? clamp_count(word_t'(field_i.position)) : '0;
  assign stop      = field_op_i == Insert ? field_end : clamp_count(word_t'(field_i.length));
  assign mask      = ones_from(start) & ~ones_from(stop);

  // The sign is read from a, beside the shift, so that it need not wait for it.
  logic  negative;
  word_t background, merged;

  assign negative   = signed_i && field_i.length != '0 && a_i[bit_index_t'(field_end - 1'b1)];
  assign background = field_op_i == Insert ? c_i : {WordBits{negative}};
  assign merged     = (shifted_i & mask) | (background & ~mask);
  assign result_o   = field_op_i == NoField ? shifted_i : merged;
endmodule
