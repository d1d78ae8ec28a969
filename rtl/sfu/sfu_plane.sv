// The first four stages of IPA, which finds a pixel's attribute from its triangle's plane:
// a.lo * b.lo + a.hi * b.hi + c in FP32, with subnormals flushed. The three terms are summed as
// fixed-point numbers, and nothing is rounded on the way.
// Latency 4, one operation a clock, never stalls.
//   S1 unpack:   find each term's sign and exponent, and whether it is zero, infinite or NaN
//   S2 multiply: form the exact products; meanwhile find the largest exponent
//   S3 align:    shift each term right to that exponent, dropping what falls off
//   S4 add:      one sum, in which a product is subtracted if its sign is not that of c
module sfu_plane
  import sfu_pkg::*;
#(
  localparam int Axes = 2  // x, then y
) (
  input  logic               clk_i,
  input  logic               rst_ni,
  input  logic               valid_i,
  input  single_t [Axes-1:0] a_i,      // the attribute's slopes
  input  single_t [Axes-1:0] b_i,      // the point
  input  single_t            c_i,      // the attribute at the origin
  output logic               valid_o,
  output value_t             y_o,      // with PlanePoint fraction bits
  output form_t              form_o
);
  localparam int Terms  = 1 + Axes;  // term 0 is c, and term N is the product for axis N - 1
  localparam int Stages = 4;

  logic [Stages:1] valid_q;  // bit N: the registers of stage N hold an operation

  always_ff @(posedge clk_i) valid_q <= rst_ni ? {valid_q[Stages-1:1], valid_i} : '0;

  // ---- S1: unpack ----

  localparam single_t One = '{sign: 1'b0, exponent: ExpBits'(Bias), fraction: '0};

  typedef struct packed {
    significand_t [Axes-1:0]  slope, point;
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

  sfu_plane_term u_origin (
    .u_i(c_i), .v_i(One), .u_o(s1_d.origin), .v_o(unused_one),
    .sign_o(signs[0]), .exponent_o(s1_d.exponent[0]), .infinities_o(infinities[0])
  );

  for (genvar i = 0; i < Axes; i++) begin : g_unpack
    sfu_plane_term u_term (
      .u_i(a_i[i]), .v_i(b_i[i]), .u_o(s1_d.slope[i]), .v_o(s1_d.point[i]),
      .sign_o(signs[i+1]), .exponent_o(s1_d.exponent[i+1]), .infinities_o(infinities[i+1])
    );

    assign s1_d.subtract[i+1] = signs[i+1] != signs[0];
  end

  assign s1_d.sign       = signs[0];
  assign s1_d.infinities = infinities[0] | infinities[1] | infinities[2];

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
      .a_i(s1_q.slope[i]), .b_i(s1_q.point[i]), .product_o(s2_d.product[i])
    );
  end

  biased_t larger, largest;

  assign larger  = s1_q.exponent[1] > s1_q.exponent[2] ? s1_q.exponent[1] : s1_q.exponent[2];
  assign largest = s1_q.exponent[0] > larger ? s1_q.exponent[0] : larger;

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
                           exponent: exponent_t'(largest) - exponent_t'(2 * Bias)};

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

    if (i == 0) begin : g_origin
      assign magnitude = product_t'({s2_q.origin, fraction_t'(0)});
    end else begin : g_product
      assign magnitude = s2_q.product[i-1];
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
    valid_q[2] |-> s2_q.distance[0] == '0 || s2_q.distance[1] == '0 || s2_q.distance[2] == '0);

  // The sum never carries into its sign.
  only_a_difference_is_negative: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && sum[PlaneBits-1] |-> s3_q.subtract != '0);
`endif
endmodule
