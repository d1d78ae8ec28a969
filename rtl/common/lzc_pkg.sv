// Leading-zero counts by binary search. Each step asks whether the upper half of what is left is
// empty; the answer is the next bit of the count, and says which half to keep.
package lzc_pkg;

  // 0 to 32.
  function automatic logic [5:0] leading_zeros32(input logic [31:0] value);
    logic [31:0] rest;
    logic [5:0]  count, step;
    rest  = value;
    count = '0;
    for (int half = 16; half > 0; half = half / 2) begin
      step  = 6'(half) & {6{rest >> (32 - half) == '0}};  // half, or 0
      count = count | step;
      rest  = rest << step;
    end
    leading_zeros32 = value == '0 ? 6'd32 : count;
  endfunction

  // 0 to 64.
  function automatic logic [6:0] leading_zeros64(input logic [63:0] value);
    logic upper_empty;
    upper_empty     = value[63:32] == '0;
    leading_zeros64 = 7'(leading_zeros32(upper_empty ? value[31:0] : value[63:32])) +
                      (upper_empty ? 7'd32 : 7'd0);
  endfunction

endpackage
