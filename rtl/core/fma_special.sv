// The result of x * y + z when at least one of them is an infinity or a NaN. Combinational.
// It is an infinity or a NaN itself, so its exponent is all ones and is left out.
module fma_special #(
  parameter  int ExpBits  = 8,
  parameter  int FracBits = 23,
  localparam int Width    = 1 + ExpBits + FracBits
) (
  input  logic [Width-1:0]    x_i, y_i, z_i,
  input  logic                zero_factor_i,                  // x or y is zero, or is flushed
  input  logic                product_sign_i, addend_sign_i,  // after any negation
  output logic                sign_o,
  output logic [FracBits-1:0] fraction_o
);
  localparam bit KeepsPayload = fp_pkg::keeps_nan_payload(Width);
  localparam int Sign         = Width - 1;

  localparam logic [Sign-1:0] Infinity = {{ExpBits{1'b1}}, FracBits'(0)};

  logic x_nan, y_nan, z_nan, infinite_product, infinite_addend, invalid;

  assign x_nan            = x_i[Sign-1:0] > Infinity;
  assign y_nan            = y_i[Sign-1:0] > Infinity;
  assign z_nan            = z_i[Sign-1:0] > Infinity;
  assign infinite_product = x_i[Sign-1:0] == Infinity || y_i[Sign-1:0] == Infinity;
  assign infinite_addend  = z_i[Sign-1:0] == Infinity;

  // Zero times infinity, or infinity less infinity.
  assign invalid = infinite_product &&
                   (zero_factor_i || (infinite_addend && addend_sign_i != product_sign_i));

  logic                nan, nan_sign;
  logic [FracBits-1:0] nan_fraction;

  if (KeepsPayload) begin : g_payload
    localparam logic [FracBits-1:0] Quiet = {1'b1, (FracBits - 1)'(0)};

    // The first NaN of y, z and x, made quiet. An invalid operation gives a negative quiet NaN.
    assign nan_sign     = y_nan ? y_i[Sign] : z_nan ? z_i[Sign] : x_nan ? x_i[Sign] : 1'b1;
    assign nan_fraction = Quiet | FracBits'(y_nan ? y_i : z_nan ? z_i : x_nan ? x_i : '0);
  end else begin : g_canonical
    assign nan_sign     = 1'b0;
    assign nan_fraction = '1;

    logic unused_signs;
    assign unused_signs = ^{x_i[Sign], y_i[Sign], z_i[Sign]};
  end

  assign nan        = x_nan || y_nan || z_nan || invalid;
  assign sign_o     = nan ? nan_sign : infinite_product ? product_sign_i : addend_sign_i;
  assign fraction_o = nan ? nan_fraction : '0;
endmodule
