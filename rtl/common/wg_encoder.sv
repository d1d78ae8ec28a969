// The number of the one bit that is set; 0 if none is. Combinational.
// Bit b of the number is the OR of those inputs whose own number has bit b set.
module wg_encoder #(
  parameter  int Width     = 8,
  localparam int IndexBits = Width > 1 ? $clog2(Width) : 1
) (
  input  logic [Width-1:0]     one_hot_i,
  output logic [IndexBits-1:0] index_o
);
  function automatic logic [Width-1:0] numbers_with_bit(int b);
    logic [Width-1:0] numbers;
    for (int number = 0; number < Width; number++) numbers[number] = 1'(number >> b);
    return numbers;
  endfunction

  for (genvar b = 0; b < IndexBits; b++) begin : g_bit
    localparam logic [Width-1:0] Inputs = numbers_with_bit(b);

    assign index_o[b] = |(one_hot_i & Inputs);
  end
endmodule
