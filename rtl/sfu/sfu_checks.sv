// What docs/units/sfu.md promises of a lane's results, as assertions. It makes no hardware.
// They hold whatever the ROM's coefficients are; accuracy is the golden model's business.
module sfu_checks
  import isa_pkg::*;
  import wg_float_pkg::*;
  import sfu_pkg::*;
#(
  parameter int Latency = 6  // clocks from the inputs to result_i
) (
  input logic          clk_i, rst_ni,
  input logic          valid_i,   // these are the lane's inputs,
  input op_e           op_i,
  input mods_t         mods_i,
  input single_t [1:0] a_i, b_i,
  input single_t       c_i,
  input single_t       result_i   // and this its output
);
`ifndef SYNTHESIS
  localparam single_t Minus    = '{sign: 1'b1, default: '0};  // to be ORed in
  localparam single_t One      = '{exponent: ExpBits'(SingleBias), default: '0};
  localparam single_t Infinity = '{exponent: '1, default: '0};

  // ---- Each operation waits here for its result ----

  typedef struct packed {
    logic invalid, minus_infinity, plus_infinity;
  } specials_t;

  function automatic specials_t specials_of(single_t u, single_t v);
    if (u.exponent != '1 && v.exponent != '1) return '0;
    return '{invalid: u.exponent == '0 || (u.exponent == '1 && u.fraction != '0) ||
                      v.exponent == '0 || (v.exponent == '1 && v.fraction != '0),
             minus_infinity: u.sign != v.sign, plus_infinity: u.sign == v.sign};
  endfunction

  typedef struct packed {
    logic      ipa;
    logic      flat;      // IPA has no slope, and a finite point
    specials_t specials;  // among its terms
    sfu_mode_e mode;
    single_t   x;         // MUFU's operand, or IPA's c
  } request_t;

  request_t entering, request;
  single_t  operand;
  logic     done;

  assign operand  = {(a_i[0].sign && !mods_i.abs_a) ^ mods_i.neg_a, a_i[0].exponent,
                     a_i[0].fraction};
  assign entering = '{ipa:  op_i == OpIpa,
                      flat: a_i[0].exponent == '0 && a_i[1].exponent == '0 &&
                            b_i[0].exponent != '1 && b_i[1].exponent != '1,
                      specials: op_i != OpIpa ? '0 : specials_of(a_i[0], b_i[0]) |
                                specials_of(a_i[1], b_i[1]) | specials_of(c_i, One),
                      mode: sfu_mode_e'(mods_i.mode),
                      x:    op_i == OpIpa ? c_i : operand};

  delay_line #(.Depth(Latency), .Width($bits(request_t))) u_requests (
    .clk_i, .rst_ni, .valid_i, .data_i(entering), .valid_o(done), .data_o(request)
  );

  single_t x, sign;
  logic    fp32, mufu, zero, special, normal;

  assign x       = request.x;
  assign sign    = x & Minus;
  assign fp32    = request.ipa || !(request.mode inside {SfuRcp64, SfuRsqrt64});
  assign mufu    = fp32 && !request.ipa;
  assign zero    = x.exponent == '0;  // or subnormal
  assign special = x.exponent == '1;
  assign normal  = !zero && !special;

  // ---- Every FP32 result ----

  result_is_never_subnormal: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && fp32 && result_i.exponent == '0 |-> result_i.fraction == '0);

  there_is_only_one_nan: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && fp32 && result_i.exponent == '1 && result_i.fraction != '0 |-> result_i == SingleNan);

  nan_gives_nan: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && fp32 && special && x.fraction != '0 |-> result_i == SingleNan);

  // ---- MUFU ----

  function automatic single_t at_zero();
    unique case (request.mode)
      SfuRcp, SfuRsqrt:             return sign | Infinity;
      SfuSqrt, SfuSin, SfuSinFixed: return sign;
      SfuLg2:                       return Minus | Infinity;
      default:                      return One;
    endcase
  endfunction

  function automatic single_t at_infinity();
    unique case (request.mode)
      SfuRcp:          return sign;
      SfuRsqrt:        return x.sign ? SingleNan : '0;
      SfuSqrt, SfuLg2: return x.sign ? SingleNan : Infinity;
      SfuEx2:          return x.sign ? '0 : Infinity;
      default:         return SingleNan;
    endcase
  endfunction

  zero_gives_its_special_value: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && mufu && zero |-> result_i == at_zero());

  infinity_gives_its_special_value: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && mufu && special && x.fraction == '0 |-> result_i == at_infinity());

  nan_only_outside_the_domain: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && mufu && normal |->
    (result_i == SingleNan) == (x.sign && request.mode inside {SfuRsqrt, SfuSqrt, SfuLg2}));

  reciprocal_keeps_the_sign: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && mufu && normal && request.mode == SfuRcp |-> result_i.sign == x.sign);

  exponential_is_never_negative: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && mufu && request.mode == SfuEx2 |-> !result_i.sign);

  logarithm_of_one_is_plus_zero: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && mufu && request.mode == SfuLg2 && x == One |-> result_i == '0);

  logic power_of_four;  // the bias is odd, so its exponent field is too
  assign power_of_four = !x.sign && x.exponent[0] && x.fraction == '0;

  rsqrt_of_a_power_of_four_is_exact: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && mufu && request.mode == SfuRsqrt && normal && power_of_four |->
    result_i.fraction == '0 && 2 * int'(result_i.exponent) + int'(x.exponent) == 3 * SingleBias);

  // ---- IPA ----

  flat_attribute_comes_back_unchanged: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && request.ipa && request.flat && normal |-> result_i == x);

  sum_of_zeros_is_plus_zero: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && request.ipa && request.flat && zero |-> result_i == '0);

  logic invalid, minus, plus;
  assign {invalid, minus, plus} = request.specials;

  nan_factor_or_zero_times_infinity_is_nan: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && invalid |-> result_i == SingleNan);

  opposite_infinities_give_nan: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && minus && plus |-> result_i == SingleNan);

  infinite_term_is_the_result: assert property (@(posedge clk_i) disable iff (!rst_ni)
    done && minus != plus && !invalid |-> result_i == (minus ? Minus | Infinity : Infinity));

  logic unused_mods;  // most of them; sfu_reduce has the list
  assign unused_mods = ^mods_i;
`endif
endmodule
