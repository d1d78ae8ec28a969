// A leading-zero anticipator. From a and b alone, with no carries, it predicts how many leading
// zeros a + b or |a - b| has. The true count is the same, or one more. Combinational. It makes an
// indicator string, whose first one stands about where the result's will, and counts that instead.
//
// A sum's leading one is that of a | b, or is carried one place higher.
//
// For a difference, take a - b bit by bit, as digits of +, 0 and -. Leading 0s count for nothing.
// And + - is worth the same as 0 +, so a + moves down through all the -s that follow it:
//
//     a           0 1 1 0 0 0 1 0
//     b           0 1 0 1 1 0 1 1
//     digits      0 0 + - - 0 0 -
//     indicator   0 0 0 0 1 0 0 1      Its first one is where that run ends.
//     a - b       0 0 0 0 0 1 1 1      The digits after it can take away less than half.
//
// A negative difference is the same with + and - exchanged. Whether a run ends at a digit shows
// in that digit and its two neighbours, so the whole string is made at once. Schmookler and Nowka
// compare the ways to make one.
module wg_zeros_anticipator #(
  parameter  int Width     = 52,
  localparam int CountBits = $clog2(Width + 1)
) (
  input  logic [Width-1:0]     a_i, b_i,  // the top bit of each is 0
  input  logic                 subtract_i,
  output logic [CountBits-1:0] count_o
);
  logic [Width-1:0] plus, minus;              // each digit
  logic [Width-1:0] plus_below, minus_below;  // the digit below it
  logic [Width-1:0] zero_above;

  assign plus        = a_i & ~b_i;
  assign minus       = ~a_i & b_i;
  assign plus_below  = plus << 1;
  assign minus_below = minus << 1;
  assign zero_above  = ~((plus | minus) >> 1);

  logic [Width-1:0] ends_at_once;  // a digit that starts a run is not followed by its opposite
  logic [Width-1:0] ends_later;    // a later digit of a run is not followed by its like
  logic [Width-1:0] indicator;

  assign ends_at_once = zero_above & ((plus & ~minus_below) | (minus & ~plus_below));
  assign ends_later   = ~zero_above & ((minus & ~minus_below) | (plus & ~plus_below));
  assign indicator    = subtract_i ? ends_at_once | ends_later : (a_i | b_i) << 1;

  wg_leading_zeros #(.Width(Width)) u_zeros (.value_i(indicator), .count_o);
endmodule
