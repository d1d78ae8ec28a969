// The quadratic interpolator that all MUFU functions share. An argument's upper bits pick one of 64
// or 128 segments, its lower bits are the offset t within it, and y = C0 + C1 * t + C2 * t^2.
// Latency 2, one operation a clock, never stalls.
//   S3 look up:     read the segment's coefficients; meanwhile square t
//   S4 interpolate: two multiplications and one sum
//
//                                       +-- C0 ----------------+
//                +-- index --> sfu_rom -+-- C1 ---------- x ---+-- sum --> y
//     argument --+                      +-- C2 ---- x ----|----+
//                +-- t --+--> sfu_squarer ----------+     |
//                        +--------------------------------+
module sfu_interpolate
  import sfu_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic         valid_i,
  input  table_e       table_i,
  input  argument_t    argument_i,
  input  form_t        form_i,
  output logic         valid_o,
  output table_value_t y_o,      // unsigned,
  output point_t       point_o,  // with this many fraction bits
  output form_t        form_o    // form_i, two clocks later
);
  logic [4:3] valid_q;  // bit N: the registers of stage N hold an operation

  always_ff @(posedge clk_i)
    if (!rst_ni) valid_q <= '0;
    else         valid_q <= {valid_q[3], valid_i};

  // ---- S3: look up ----

  typedef struct packed {
    table_e  function_table;
    offset_t offset;  // t
    square_t square;  // the upper bits of t^2
    form_t   form;
  } s3_t;

  s3_t     s3_d, s3_q;
  row_t    s3_row_q;  // the ROM's own output register
  index_t  index;
  offset_t offset, full_scale_offset;
  square_t square;

  // 1/x bends the most, so its segments are half as long as the others. Its offset is a bit
  // shorter, and moves up to the top of the squarer.
  always_comb begin
    if (table_i == TableRcp) begin
      index             = argument_i[FracBits-1 -: IndexBits];
      offset            = {1'b0, argument_i[OffsetBits-2:0]};
      full_scale_offset = offset << 1;
    end else begin
      {index, offset}   = argument_i;
      full_scale_offset = offset;
    end
  end

  sfu_rom u_rom (.clk_i, .read_i(valid_i), .table_i, .index_i(index), .row_o(s3_row_q));

  sfu_squarer u_squarer (.u_i(full_scale_offset), .square_o(square));

  assign s3_d = '{function_table: table_i, offset: offset, square: square, form: form_i};

  always_ff @(posedge clk_i) if (valid_i) s3_q <= s3_d;

  // ---- S4: interpolate ----

  typedef struct packed {
    table_value_t y;
    point_t       point;  // how many of y's bits are fraction
    form_t        form;
  } s4_t;

  s4_t s4_d, s4_q;

  // Each table scales its coefficients so as to fill the ROM's width, and their signs are those of
  // the function's derivatives. A constant stands for the bits of C0 that the ROM lacks.
  localparam int LeastC0Shift = 12;

  typedef struct packed {
    logic [1:0]                  c0_shift;  // places to the left, beyond LeastC0Shift
    logic [1:0]                  c2_shift;
    logic                        falling;   // C1 is negative
    logic                        concave;   // C2 is negative
    logic [TableBits-C0Bits-1:0] rounding;  // that constant
    point_t                      point;
  } weights_t;

  weights_t weights;

  always_comb begin
    unique case (s3_q.function_table)
      TableRcp:   weights = '{c0_shift: 2'd1, c2_shift: 2'd0, falling: 1'b1, concave: 1'b0,
                              rounding: 16'h67e7, point: 6'd39};
      TableRsqrt: weights = '{c0_shift: 2'd2, c2_shift: 2'd2, falling: 1'b1, concave: 1'b0,
                              rounding: 16'hffff, point: 6'd40};
      TableSqrt:  weights = '{c0_shift: 2'd3, c2_shift: 2'd1, falling: 1'b0, concave: 1'b1,
                              rounding: 16'hffff, point: 6'd40};
      TableLg2:   weights = '{c0_shift: 2'd0, c2_shift: 2'd1, falling: 1'b0, concave: 1'b1,
                              rounding: 16'h4345, point: point_t'(LogTablePoint)};
      TableEx2:   weights = '{c0_shift: 2'd1, c2_shift: 2'd0, falling: 1'b0, concave: 1'b0,
                              rounding: 16'h37e2, point: 6'd38};
      default:    weights = '{c0_shift: 2'd0, c2_shift: 2'd0, falling: 1'b0, concave: 1'b1,
                              rounding: 16'h0000, point: 6'd37};  // TableSin
    endcase
  end

  logic [C1Bits+OffsetBits-1:0] linear;     // C1 * t
  logic [C2Bits+SquareBits-1:0] quadratic;  // C2 * t^2

  wg_multiplier #(.WidthA(C1Bits), .WidthB(OffsetBits)) u_linear (
    .a_i(s3_row_q.c1), .b_i(s3_q.offset), .product_o(linear)
  );

  wg_multiplier #(.WidthA(C2Bits), .WidthB(SquareBits)) u_quadratic (
    .a_i(s3_row_q.c2), .b_i(s3_q.square), .product_o(quadratic)
  );

  localparam int Terms = 4;

  table_value_t terms [Terms];  // C0, the constant, C2 * t^2 and C1 * t, each in its place
  table_value_t y;

  assign terms[0] = table_value_t'({s3_row_q.c0, LeastC0Shift'(0)}) << weights.c0_shift;
  assign terms[1] = table_value_t'(weights.rounding);
  assign terms[2] = table_value_t'(quadratic) << weights.c2_shift;
  assign terms[3] = table_value_t'(linear);

  wg_multi_operand_adder #(.Width(TableBits), .Terms(Terms)) u_adder (
    .terms_i(terms), .subtract_i({weights.falling, weights.concave, 1'b0}), .sum_o(y)
  );

  assign s4_d = '{y: y, point: weights.point, form: s3_q.form};

  always_ff @(posedge clk_i) if (valid_q[3]) s4_q <= s4_d;

  assign valid_o = valid_q[4];
  assign y_o     = s4_q.y;
  assign point_o = s4_q.point;
  assign form_o  = s4_q.form;

`ifndef SYNTHESIS
  // The tables of 64 rows have neighbours in the ROM, which a larger index would read.
  only_roots_span_two_octaves: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_i && argument_i[ArgumentBits-1] |-> table_i inside {TableRsqrt, TableSqrt});
`endif
endmodule
