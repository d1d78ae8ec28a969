// A leading-zero anticipator. From a and b alone, with no carries, it predicts how many leading
// zeros a + b or |a - b| has. The true count is the same, or one more. Combinational.
//
// A sum's leading one is that of a | b, or is carried one place higher.
//
// For a difference, take a - b bit by bit, as digits of +, 0 and -. Leading 0s count for nothing.
// And + - is worth the same as 0 +, so a + moves down through all the -s that follow it:
//
//     a        0 1 1 0 0 0 1 0
//     b        0 1 0 1 1 0 1 1
//     digits   0 0 + - - 0 0 -
//     marks    0 0 0 0 1 0 0 1      The first mark is where that run ends.
//     a - b    0 0 0 0 0 1 1 1      The digits after it can take away less than half.
//
// A negative difference is the same with + and - exchanged. Whether a run ends at a digit shows
// in that digit and its two neighbours, so all the marks are made at once.
module wg_zeros_anticipator #(
  parameter  int Width     = 52,
  localparam int CountBits = $clog2(Width + 1)
) (
  input  logic [Width-1:0]     a_i, b_i,  // the top bit of each is 0
  input  logic                 subtract_i,
  output logic [CountBits-1:0] count_o
);
  logic [Width-1:0] plus, minus;
  logic [Width-1:0] inside_run;             // the digit above is not 0
  logic [Width-1:0] ends_first, ends_later;  // a run ends here, if this digit starts it, or not
  logic [Width-1:0] marks;

  assign plus       = a_i & ~b_i;
  assign minus      = ~a_i & b_i;
  assign inside_run = (a_i ^ b_i) >> 1;

  // A shift to the left brings each digit the one below it.
  assign ends_first = plus & ~(minus << 1) | minus & ~(plus << 1);
  assign ends_later = minus & ~(minus << 1) | plus & ~(plus << 1);

  assign marks = subtract_i ? inside_run & ends_later | ~inside_run & ends_first : (a_i | b_i) << 1;

  wg_leading_zeros #(.Width(Width)) u_zeros (.value_i(marks), .count_o);
endmodule
