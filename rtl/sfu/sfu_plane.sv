// The first four stages of IPA, which finds a pixel's attribute from its triangle's plane:
// a.lo * b.lo + a.hi * b.hi + c in FP32, with subnormals flushed. The three terms are summed as
// fixed-point numbers, and nothing is rounded on the way.
// Latency 4, one operation a clock, never stalls.
//   S1 unpack:   find each term's sign and exponent, and whether it is zero, infinite or NaN
//   S2 multiply: form the exact products; meanwhile find the largest exponent
//   S3 align:    shift each term right to that exponent, dropping what falls off
//   S4 add:      one sum, in which a product is subtracted if its sign is not that of c
module sfu_plane
  import wg_float_pkg::*;
  import sfu_pkg::*;
#(
  localparam int Axes = 2  // x, then y
) (
  input  logic               clk_i,
  input  logic               rst_ni,
  input  logic               valid_i,
  input  single_t [Axes-1:0] a_i,      // the attribute's slopes
  input  single_t [Axes-1:0] b_i,      // the pixel
  input  single_t            c_i,      // the attribute at the origin
  output logic               valid_o,
  output value_t             y_o,      // with PlanePoint fraction bits
  output form_t              form_o
);
  localparam int C = 0, X = 1, Y = 2;  // the terms: c, and then the product for each axis

  localparam int Terms  = 1 + Axes;
  localparam int Stages = 4;

  logic [Stages:1] valid_q;  // bit N: the registers of stage N hold an operation

  always_ff @(posedge clk_i)
    if (!rst_ni) valid_q <= '0;
    else         valid_q <= {valid_q[Stages-1:1], valid_i};

  // ---- S1: unpack ----

  localparam single_t One = '{sign: 1'b0, exponent: ExpBits'(SingleBias), fraction: '0};

  typedef struct packed {
    significand_t [Axes-1:0]  slope, pixel;
    significand_t             origin;
    biased_t      [Terms-1:0] exponent;
    logic                     sign;      // of c
    logic         [Terms-1:1] subtract;  // the product's sign is the other one
    infinities_t              infinities;
  } s1_t;

  s1_t          s1_d, s1_q;
  logic         signs [Terms];
  infinities_t  infinities [Terms];
  significand_t unused_one;

  // As c * 1, c gets a product's kind of exponent. Synthesis folds the constant away.
  sfu_plane_term u_origin (
    .u_i(c_i), .v_i(One), .u_o(s1_d.origin), .v_o(unused_one),
    .sign_o(signs[C]), .exponent_o(s1_d.exponent[C]), .infinities_o(infinities[C])
  );

  for (genvar i = 0; i < Axes; i++) begin : g_unpack
    sfu_plane_term u_term (
      .u_i(a_i[i]), .v_i(b_i[i]), .u_o(s1_d.slope[i]), .v_o(s1_d.pixel[i]),
      .sign_o(signs[X+i]), .exponent_o(s1_d.exponent[X+i]), .infinities_o(infinities[X+i])
    );

    assign s1_d.subtract[X+i] = signs[X+i] != signs[C];
  end

  assign s1_d.sign       = signs[C];
  assign s1_d.infinities = infinities[C] | infinities[X] | infinities[Y];

  always_ff @(posedge clk_i) if (valid_i) s1_q <= s1_d;

  // ---- S2: multiply ----

  typedef logic [2*Precision-1:0] product_t;

  typedef struct packed {
    product_t [Axes-1:0]  product;
    significand_t         origin;
    biased_t  [Terms-1:0] distance;  // below the largest exponent
    logic     [Terms-1:1] subtract;
    form_t                form;
  } s2_t;

  s2_t s2_d, s2_q;

  for (genvar i = 0; i < Axes; i++) begin : g_multiply
    wg_multiplier #(.WidthA(Precision), .WidthB(Precision)) u_multiplier (
      .a_i(s1_q.slope[i]), .b_i(s1_q.pixel[i]), .product_o(s2_d.product[i])
    );
  end

  biased_t larger, largest;

  assign larger  = s1_q.exponent[X] > s1_q.exponent[Y] ? s1_q.exponent[X] : s1_q.exponent[Y];
  assign largest = s1_q.exponent[C] > larger ? s1_q.exponent[C] : larger;

  for (genvar i = 0; i < Terms; i++) begin : g_distance
    assign s2_d.distance[i] = largest - s1_q.exponent[i];
  end

  kind_e kind;

  assign kind = s1_q.infinities == '0 ? Scaled : s1_q.infinities == '1 ? Nan : Infinite;

  assign s2_d.origin   = s1_q.origin;
  assign s2_d.subtract = s1_q.subtract;
  assign s2_d.form     = '{fp64:     1'b0,
                           kind:     kind,
                           sign:     kind == Scaled ? s1_q.sign : s1_q.infinities.minus,
                           exponent: exponent_t'(largest) - exponent_t'(2 * SingleBias)};

  always_ff @(posedge clk_i) if (valid_q[1]) s2_q <= s2_d;

  // ---- S3: align ----

  typedef struct packed {
    product_t [Terms-1:0] aligned;  // magnitudes, so each is cut towards zero
    logic     [Terms-1:1] subtract;
    form_t                form;
  } s3_t;

  s3_t s3_d, s3_q;

  for (genvar i = 0; i < Terms; i++) begin : g_align
    product_t magnitude;
    logic     unused_sticky;

    if (i == C) begin : g_origin
      assign magnitude = product_t'({s2_q.origin, fraction_t'(0)});
    end else begin : g_product
      assign magnitude = s2_q.product[i-X];
    end

    wg_align_shifter #(.Width($bits(product_t)), .DistanceBits($bits(biased_t))) u_shifter (
      .value_i(magnitude), .distance_i(s2_q.distance[i]),
      .shifted_o(s3_d.aligned[i]), .sticky_o(unused_sticky)
    );
  end

  assign s3_d.subtract = s2_q.subtract;
  assign s3_d.form     = s2_q.form;

  always_ff @(posedge clk_i) if (valid_q[2]) s3_q <= s3_d;

  // ---- S4: add ----

  typedef struct packed {
    value_t y;  // negative if the products outweigh c
    form_t  form;
  } s4_t;

  s4_t    s4_d, s4_q;
  value_t terms [Terms];
  value_t sum;
  logic   cancelled;  // a sum of zero is +0, whatever the sign of c

  for (genvar i = 0; i < Terms; i++) begin : g_widen
    assign terms[i] = value_t'(s3_q.aligned[i]);
  end

  wg_multi_operand_adder #(.Width(PlaneBits), .Terms(Terms)) u_adder (
    .terms_i(terms), .subtract_i(s3_q.subtract), .sum_o(sum)
  );

  assign cancelled = s3_q.form.kind == Scaled && sum == '0;

  always_comb begin
    s4_d           = '{y: sum, form: s3_q.form};
    s4_d.form.sign = s3_q.form.sign && !cancelled;
  end

  always_ff @(posedge clk_i) if (valid_q[3]) s4_q <= s4_d;

  assign valid_o = valid_q[Stages];
  assign y_o     = s4_q.y;
  assign form_o  = s4_q.form;

`ifndef SYNTHESIS
  some_term_stays_in_place: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[2] |-> s2_q.distance[C] == '0 || s2_q.distance[X] == '0 || s2_q.distance[Y] == '0);

  // The sum never carries into its sign.
  only_a_difference_is_negative: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && sum[PlaneBits-1] |-> s3_q.subtract != '0);
`endif
endmodule
