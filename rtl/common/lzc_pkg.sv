// Leading-zero counts as functions, for RTL of yours that wants one inside an expression. They make
// the same tree as the module wg_leading_zeros, which our units use, and which has the picture.
package lzc_pkg;

  // 0 to 4.
  function automatic logic [2:0] leading_zeros4(logic [3:0] value);
    return value[3] ? 3'd0 : value[2] ? 3'd1 : value[1] ? 3'd2 : value[0] ? 3'd3 : 3'd4;
  endfunction

  // 0 to 8.
  function automatic logic [3:0] leading_zeros8(logic [7:0] value);
    if (value[7:4] != '0) return 4'(leading_zeros4(value[7:4]));
    return 4'(leading_zeros4(value[3:0])) + 4'd4;
  endfunction

  // 0 to 16.
  function automatic logic [4:0] leading_zeros16(logic [15:0] value);
    if (value[15:8] != '0) return 5'(leading_zeros8(value[15:8]));
    return 5'(leading_zeros8(value[7:0])) + 5'd8;
  endfunction

  // 0 to 32.
  function automatic logic [5:0] leading_zeros32(logic [31:0] value);
    if (value[31:16] != '0) return 6'(leading_zeros16(value[31:16]));
    return 6'(leading_zeros16(value[15:0])) + 6'd16;
  endfunction

  // 0 to 64.
  function automatic logic [6:0] leading_zeros64(logic [63:0] value);
    if (value[63:32] != '0) return 7'(leading_zeros32(value[63:32]));
    return 7'(leading_zeros32(value[31:0])) + 7'd32;
  endfunction

endpackage
