// Grants the lowest of a set of requests, or none. Combinational.
//
// A parallel-prefix OR marks every place above the lowest request: each row reaches twice as far
// as the one before, so the depth grows as the logarithm of Width.
module wg_priority_select #(
  parameter int Width = 8
) (
  input  logic [Width-1:0] request_i,
  output logic [Width-1:0] grant_o
);
  logic [Width-1:0] above;

  always_comb begin
    above = request_i << 1;
    for (int span = 1; span < Width; span *= 2) above |= above << span;
  end

  assign grant_o = request_i & ~above;
endmodule
