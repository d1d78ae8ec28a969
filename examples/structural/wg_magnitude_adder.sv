// Adds or subtracts two magnitudes, as floating point needs it: the result is a magnitude too, with
// its sign beside it, and with the count of its leading zeros. Latency 1.
//
//     a, b --+--> compound adder --> register --+--------------------> magnitude
//            |                                  v
//            +--> anticipator -----> register --> one more, or not --> zeros
//
// The count is made beside the addition instead of after it. And one prefix tree serves both a - b
// and b - a, since a + ~b is a - b - 1: add one to that for the first, or invert it for the second.
module wg_magnitude_adder #(
  parameter  int Width     = 52,
  localparam int CountBits = $clog2(Width + 1)
) (
  input  logic                 clk_i,
  input  logic                 valid_i,      // without it the outputs keep their values
  input  logic [Width-1:0]     a_i, b_i,     // the top bit of each is 0, so a sum always fits
  input  logic                 subtract_i,
  output logic [Width-1:0]     magnitude_o,  // a + b, or |a - b|
  output logic                 negative_o,   // b was subtracted, and was the greater
  output logic [CountBits-1:0] zeros_o       // leading zeros of magnitude_o
);
  // ---- Before the register: add, and anticipate ----

  logic [Width-1:0]     addend, half_sum, generates, propagates, carries, magnitude_d;
  logic                 at_least_b, carry_in, negative_d;
  logic [CountBits-1:0] predicted_d, predicted_q;

  assign addend   = b_i ^ {Width{subtract_i}};
  assign half_sum = a_i ^ addend;

  wg_prefix_tree #(.Width(Width)) u_tree (
    .generates_i(a_i & addend), .propagates_i(half_sum),
    .generates_o(generates), .propagates_o(propagates)
  );

  // The tree says at once whether a + ~b + 1 would carry out, so the carry in can be chosen last.
  assign at_least_b  = generates[Width-1] || propagates[Width-1];
  assign carry_in    = subtract_i && at_least_b;
  assign negative_d  = subtract_i && !at_least_b;
  assign carries     = Width'({generates | (propagates & {Width{carry_in}}), carry_in});
  assign magnitude_d = half_sum ^ carries ^ {Width{negative_d}};

  wg_zeros_anticipator #(.Width(Width)) u_anticipator (
    .a_i, .b_i, .subtract_i, .count_o(predicted_d)
  );

  always_ff @(posedge clk_i) if (valid_i) begin
    magnitude_o <= magnitude_d;
    negative_o  <= negative_d;
    predicted_q <= predicted_d;
  end

  // ---- After it: correct ----

  // One multiplexer fetches the bit that should be the leading one. A zero finds the 1 below it.
  // The incrementer works beside it.
  logic [Width:0] padded, from_the_top;

  assign padded       = {magnitude_o, 1'b1};
  assign from_the_top = {<<{padded}};  // reversed, which is only wires
  assign zeros_o      = from_the_top[predicted_q] ? predicted_q : predicted_q + 1'b1;

`ifndef SYNTHESIS
  logic [Width+1:0] top;  // the magnitude, down to one place below the predicted leading one
  assign top = {magnitude_d, 2'b10} >> (Width - int'(predicted_d));

  terms_leave_room_for_a_carry: assert property (@(posedge clk_i)
    valid_i |-> !a_i[Width-1] && !b_i[Width-1]);

  prediction_is_right_or_one_short: assert property (@(posedge clk_i)
    valid_i |-> top != '0 && (top >> 2) == '0);
`endif
endmodule
