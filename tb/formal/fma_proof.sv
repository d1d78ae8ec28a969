// fp_fma, at a small format, is IEEE 754's fused multiply-add for all operands and rounding modes.
//
// The specification rounds nothing. It works out a * b + c exactly, as one long integer, and then
// asks what the standard asks: does the result stand where it should among its two neighbours?
module fma_proof #(
  parameter  int ExpBits  = 4,
  parameter  int FracBits = 2,
  localparam int Width    = 1 + ExpBits + FracBits
) (
  input logic             clk_i,
  input logic             valid_i,
  input logic [1:0]       round_i,
  input logic [Width-1:0] a_i, b_i, c_i
);
  localparam int Sign  = Width - 1;
  localparam int Depth = 4;  // that of fp_fma

  // ---- The lane, and beside it the case that each result belongs to ----

  logic             rst_n = 1'b0;
  logic             valid, due;
  logic [1:0]       round;
  logic [Width-1:0] a, b, c, d;

  always_ff @(posedge clk_i) rst_n <= 1'b1;

  fp_fma #(.ExpBits(ExpBits), .FracBits(FracBits)) u_fma (
    .clk_i, .valid_i, .a_i, .b_i, .c_i,
    .rst_ni(rst_n), .op_i(isa_pkg::OpFfma), .mods_i(32'(round_i)), .valid_o(valid), .d_o(d)
  );

  delay_line #(.Depth(Depth), .Width(2 + 3 * Width)) u_cases (
    .clk_i, .valid_i,
    .rst_ni(rst_n), .data_i({round_i, a_i, b_i, c_i}), .valid_o(due), .data_o({round, a, b, c})
  );

  // ---- Exact values, as multiples of the least subnormal squared ----

  localparam int Places = 2 ** (ExpBits - 1) - 2 + FracBits;  // the least subnormal is 2 ** -Places
  localparam int Bits   = 2 * (2 ** ExpBits + FracBits);

  typedef logic [Bits-1:0] exact_t;
  typedef logic [Sign-1:0] magnitude_t;

  localparam magnitude_t Infinity = {{ExpBits{1'b1}}, FracBits'(0)};

  function automatic exact_t significand(magnitude_t x);
    return Bits'({x[Sign-1:FracBits] != '0, x[FracBits-1:0]});
  endfunction

  function automatic logic [ExpBits:0] scale(magnitude_t x);
    return {1'b0, x[Sign-1:FracBits]} - (ExpBits + 1)'(x[Sign-1:FracBits] != '0);
  endfunction

  // Infinity gets the value that its bits would have, which is where IEEE 754 has overflow begin.
  function automatic exact_t value(magnitude_t x);
    return significand(x) << scale(x) << Places;
  endfunction

  magnitude_t a_size, b_size, c_size, d_size;
  logic       product_sign, subtracts, sign, infinite_product, invalid;
  exact_t     product, addend, exact, below, result, above;

  assign {a_size, b_size, c_size, d_size} = {a[Sign-1:0], b[Sign-1:0], c[Sign-1:0], d[Sign-1:0]};

  always_comb begin
    product      = (significand(a_size) * significand(b_size)) << (scale(a_size) + scale(b_size));
    product_sign = a[Sign] ^ b[Sign];
    addend       = value(c_size);
    subtracts    = product_sign != c[Sign];

    exact = !subtracts ? product + addend : product > addend ? product - addend : addend - product;
    sign  = product > addend ? product_sign : c[Sign];
    if (subtracts && exact == '0) sign = round == isa_pkg::RoundDown;

    below  = value(d_size - 1'b1);
    result = value(d_size);
    above  = value(d_size + 1'b1);

    infinite_product = a_size == Infinity || b_size == Infinity;
    invalid = a_size > Infinity || b_size > Infinity || c_size > Infinity ||
              (infinite_product && (product == '0 || (c_size == Infinity && subtracts)));
  end

  // ---- The standard ----

  always_comb if (rst_n) begin
    on_time: assert (valid == due);

    if (valid && invalid) begin
      is_nan: assert (d == {1'b0, {Sign{1'b1}}});
      infinities_cancel: cover (a_size == Infinity && b_size < Infinity && c_size == Infinity);
    end else if (valid && (infinite_product || c_size == Infinity)) begin
      is_infinite: assert (d == {infinite_product ? product_sign : c[Sign], Infinity});
      infinite_sum: cover (!infinite_product);
    end else if (valid) begin
      has_its_sign: assert (d[Sign] == sign && d_size <= Infinity);
      if (round == isa_pkg::RoundNearest) begin
        // Twice the distance is compared, so that a halfway point is whole. An even result takes it.
        not_too_big:   assert (d_size == '0 || 2 * exact >= below + result + Bits'(d[0]));
        not_too_small: assert (d_size == Infinity || 2 * exact + Bits'(d[0]) <= result + above);
        tie:           cover (2 * exact == result + above);
        overflow:      cover (d_size == Infinity);
      end else if (round == (sign ? isa_pkg::RoundDown : isa_pkg::RoundUp)) begin
        outward:   assert ((d_size == '0 || below < exact) && (exact <= result || d_size == Infinity));
        subnormal: cover (d_size == 1 && exact < result);
      end else begin
        inward:       assert (d_size < Infinity && result <= exact &&
                              (exact < above || d_size == Infinity - 1'b1));
        cancellation: cover (exact == '0 && product != '0);
      end
    end
  end
endmodule
