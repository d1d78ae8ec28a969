// One dot product of a V100 tensor core: d = a0 * b0 + a1 * b1 + a2 * b2 + a3 * b3 + c, with FP16
// factors, and c and d both FP32 or both FP16. It is not IEEE 754: the five terms meet in one
// fixed-point adder with no guard bits, and only their sum is normalised.
// Latency 4, one operation a clock, never stalls.
//   S1 multiply:  four exact products; c is a fifth term
//   S2 align:     shift each term right to the largest exponent, dropping what falls off
//   S3 add:       one sum, in which a product is subtracted if its sign is not that of c
//   S4 normalise: move the leading one to the top; truncate to FP32, or round to FP16
module tensor_dot4
  import wg_float_pkg::*;
  import tensor_pkg::*;
(
  input  logic                 clk_i,
  input  logic                 rst_ni,
  input  logic                 valid_i,
  input  logic                 half_i,    // c and d are FP16, in their low halves
  input  half_t [Products-1:0] a_i, b_i,
  input  single_t              c_i,
  output single_t              d_o        // the result, four clocks after valid_i
);
  localparam int Stages = 4;

  logic [Stages-1:1] valid_q;  // bit N: the registers of stage N hold an operation

  always_ff @(posedge clk_i)
    if (!rst_ni) valid_q <= '0;
    else         valid_q <= {valid_q[Stages-2:1], valid_i};

  // ---- S1: multiply ----

  typedef struct packed {
    term_t [Terms-1:0] term;
    infinities_t       infinities;
    logic              half;
  } s1_t;

  s1_t         s1_d, s1_q;
  half_t       c_half;
  infinities_t infinities [Terms];

  assign c_half        = half_t'(c_i);
  assign s1_d.term[0]  = half_i ? half_term(c_half) : single_term(c_i);
  assign infinities[0] = half_i ? half_infinities(c_half) : single_infinities(c_i);

  for (genvar i = 0; i < Products; i++) begin : g_multiply
    factor_t  a, b;
    product_t product;

    assign a = factor_of(a_i[i]);
    assign b = factor_of(b_i[i]);

    wg_multiplier #(.WidthA(HalfPrecision), .WidthB(HalfPrecision)) u_multiplier (
      .a_i(a.significand), .b_i(b.significand), .product_o(product)
    );

    assign s1_d.term[i+1]  = term_of(a, b, product);
    assign infinities[i+1] = product_infinities(a_i[i], b_i[i]);
  end

  assign s1_d.infinities = infinities[0] | infinities[1] | infinities[2] | infinities[3] |
                           infinities[4];
  assign s1_d.half       = half_i;

  always_ff @(posedge clk_i) if (valid_i) s1_q <= s1_d;

  // ---- S2: align ----

  // Terms are never aligned to a lower exponent than this. FP16's is a rule of the V100's.
  localparam int        HalfFloorUnbiased = -19;
  localparam exponent_t HalfFloor         = exponent_t'(HalfFloorUnbiased + SingleBias);
  localparam exponent_t SingleFloor       = 1;

  typedef struct packed {
    significand_t [Terms-1:0] aligned;   // magnitudes, so each is cut towards zero
    logic         [Terms-1:1] subtract;  // the product's sign is not that of c
    logic                     sign;      // of c
    exponent_t                exponent;  // the largest
    infinities_t              infinities;
    logic                     half;
  } s2_t;

  s2_t       s2_d, s2_q;
  exponent_t floor, largest;

  function automatic exponent_t larger(exponent_t x, exponent_t y);
    return x > y ? x : y;
  endfunction

  assign floor = s1_q.half ? HalfFloor : SingleFloor;

  // A tree of comparators, three deep.
  assign largest = larger(larger(larger(s1_q.term[1].exponent, s1_q.term[2].exponent),
                                 larger(s1_q.term[3].exponent, s1_q.term[4].exponent)),
                          larger(s1_q.term[0].exponent, floor));

  for (genvar i = 0; i < Terms; i++) begin : g_align
    exponent_t distance;
    logic      unused_sticky;

    assign distance = largest - s1_q.term[i].exponent;

    wg_align_shifter #(.Width(TermBits), .DistanceBits($bits(exponent_t))) u_shifter (
      .value_i(s1_q.term[i].significand), .distance_i(distance),
      .shifted_o(s2_d.aligned[i]), .sticky_o(unused_sticky)
    );
  end

  for (genvar i = 1; i < Terms; i++) begin : g_sign
    assign s2_d.subtract[i] = s1_q.term[i].sign != s1_q.term[0].sign;
  end

  assign s2_d.sign       = s1_q.term[0].sign;
  assign s2_d.exponent   = largest;
  assign s2_d.infinities = s1_q.infinities;
  assign s2_d.half       = s1_q.half;

  always_ff @(posedge clk_i) if (valid_q[1]) s2_q <= s2_d;

  // ---- S3: add ----

  typedef struct packed {
    sum_t        sum;   // two's complement: negative if the products outweigh c
    logic        sign;  // of c
    exponent_t   exponent;
    infinities_t infinities;
    logic        half;
  } s3_t;

  s3_t  s3_d, s3_q;
  sum_t terms [Terms];
  sum_t sum;

  for (genvar i = 0; i < Terms; i++) begin : g_widen
    assign terms[i] = sum_t'(s2_q.aligned[i]);
  end

  wg_multi_operand_adder #(.Width(SumBits), .Terms(Terms)) u_adder (
    .terms_i(terms), .subtract_i(s2_q.subtract), .sum_o(sum)
  );

  assign s3_d = '{sum: sum, sign: s2_q.sign, exponent: s2_q.exponent,
                  infinities: s2_q.infinities, half: s2_q.half};

  always_ff @(posedge clk_i) if (valid_q[2]) s3_q <= s3_d;

  // ---- S4: normalise and pack ----

  single_t s4_d, s4_q;
  logic    negative;
  sum_t    magnitude;

  // This is a second chain of carries, which S3 has no time for after its adder.
  assign negative  = s3_q.sum[SumBits-1];
  assign magnitude = negative ? -s3_q.sum : s3_q.sum;

  tensor_normalise u_normalise (
    .sign_i(s3_q.sign ^ negative), .magnitude_i(magnitude), .exponent_i(s3_q.exponent),
    .infinities_i(s3_q.infinities), .half_i(s3_q.half), .result_o(s4_d)
  );

  always_ff @(posedge clk_i) if (valid_q[3]) s4_q <= s4_d;

  assign d_o = s4_q;

`ifndef SYNTHESIS
  // The sum never carries into its sign.
  only_a_difference_is_negative: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[2] && sum[SumBits-1] |-> s2_q.subtract != '0);

  // tensor_normalise only shifts left, so it counts on this to reach FP16's least normal exponent.
  fp16_exponent_is_at_least_the_floor: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && s3_q.half |-> s3_q.exponent >= HalfFloor);

  // Beside a c near the largest FP32 value, every product is shifted away.
  single_never_overflows: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && !s3_q.half && s3_q.infinities == Finite |-> s4_d.exponent != '1);

  single_keeps_subnormals: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && !s3_q.half && s3_q.sum != '0 |-> single_magnitude_t'(s4_d) != '0);

  zero_is_positive: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] |-> s3_q.half ? half_t'(s4_d) != {1'b1, half_magnitude_t'(0)}
                             : s4_d != {1'b1, single_magnitude_t'(0)});

  half_overflows_to_infinity_at_most: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && s3_q.half && s3_q.infinities != Nan |-> half_magnitude_t'(s4_d) <= HalfInfinity);

  // The accumulator of the operation that is in S4.
  single_t c, nan;
  logic    c_special, c_has_fraction, unused_valid;

  delay_line #(.Depth(Stages - 1), .Width($bits(single_t))) u_accumulators (
    .clk_i, .rst_ni, .valid_i, .data_i(half_i ? single_t'(c_half) : c_i),
    .valid_o(unused_valid), .data_o(c)
  );

  assign c_special      = s3_q.half ? c[HalfFracBits +: HalfExpBits] == '1 : c.exponent == '1;
  assign c_has_fraction = s3_q.half ? c[HalfFracBits-1:0] != '0 : c.fraction != '0;
  assign nan            = s3_q.half ? single_t'(HalfNan) : SingleNan;

  nan_accumulator_gives_the_one_nan: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && c_special && c_has_fraction |-> s4_d == nan);

  infinite_accumulator_is_kept_or_made_nan: assert property (@(posedge clk_i) disable iff (!rst_ni)
    valid_q[3] && c_special |-> s4_d == c || s4_d == nan);
`endif
endmodule
