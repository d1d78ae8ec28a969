// The device's math functions against MPFR. It prints each one's worst error, in ulps from the
// correctly rounded result. The arguments are the number of random operands for each function, and
// a word that the functions' names must hold.
#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

#include "check.h"

int count = 256;
const char* only = "";

template <class Real, class Function>
__global__ void apply(Function function, Real* x, const Real* y, int size) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size) x[i] = function(x[i], y[i]);
}

// Every pair of special values; then small and middling numbers, numbers near 1 and near multiples
// of pi/2, and numbers of any exponent.
template <class Real>
std::vector<Real> operands(bool first) {
  using Limits = std::numeric_limits<Real>;
  const Real infinity = Limits::infinity();
  const Real special[] = {0,
                          -Real(0),
                          1,
                          -1,
                          0.5,
                          2,
                          2.5,
                          -3,
                          infinity,
                          -infinity,
                          Limits::quiet_NaN(),
                          Limits::denorm_min(),
                          Limits::max()};
  constexpr int kSpecials = sizeof special / sizeof *special;
  std::mt19937 random(first);
  std::vector<Real> values;
  for (int i = 0; i < kSpecials * kSpecials; ++i) {
    values.push_back(special[first ? i % kSpecials : i / kSpecials]);
  }
  const auto below_2_to = [&](int least, int most) {
    return std::ldexp(std::uniform_real_distribution<Real>(-1, 1)(random),
                      least + int(random() % (most - least + 1)));
  };
  for (int i = 0; i < count; ++i) {
    switch (i % 6) {
      case 0: values.push_back(below_2_to(-1, 3)); break;
      case 1: values.push_back(below_2_to(-3, 10)); break;
      case 2: values.push_back(below_2_to(-30, 30)); break;
      case 3: values.push_back(first ? 1 + below_2_to(-12, -1) : below_2_to(6, 12)); break;
      case 4: values.push_back(Real(std::rint(below_2_to(0, 20)) * M_PI_2l)); break;
      default:
        values.push_back(below_2_to(Limits::min_exponent - Limits::digits, Limits::max_exponent));
    }
  }
  return values;
}

// How many numbers apart they are. Zeros of different signs are one apart.
template <class Real>
double ulps(Real got, Real want) {
  if (std::isnan(got) || std::isnan(want))
    return std::isnan(got) == std::isnan(want) ? 0 : INFINITY;
  const auto rank = [](Real x) {
    std::uint64_t bits = 0;
    const Real magnitude = std::fabs(x);
    memcpy(&bits, &magnitude, sizeof magnitude);
    return std::signbit(x) ? -1.0L - bits : 1.0L * bits;
  };
  return double(std::fabs(rank(got) - rank(want)));
}

// A reference finds its operands in x and y, and the device's result in r, where it leaves its own.
mpfr_t x, y, r, t, u;
constexpr mpfr_rnd_t N = MPFR_RNDN;

template <class Real, class Function>
std::vector<Real> on_device(Function function, std::vector<Real> xs, std::vector<Real> ys) {
  Real *result = to_device(xs), *second = to_device(ys);
  apply<<<(xs.size() + 127) / 128, 128>>>(function, result, second, xs.size());
  const std::vector<Real> got = to_host(result, xs.size());
  OK(cudaFree(result));
  OK(cudaFree(second));
  return got;
}

template <class Real, class Function>
std::vector<Real> on_host(Function function, std::vector<Real> xs, std::vector<Real>) {
  for (Real& value : xs) value = function(value);
  return xs;
}

template <class Real, class Function>
double worst_error(const char* name, double bound, Function function, void (*reference)()) {
  const std::vector<Real> xs = operands<Real>(true), ys = operands<Real>(false);
  std::vector<Real> got;
  if constexpr (std::is_pointer_v<Function>) {
    got = on_host(function, xs, ys);
  } else {
    got = on_device(function, xs, ys);
  }
  double worst = 0;
  for (size_t i = 0, shown = 0; i < xs.size(); ++i) {
    mpfr_set_d(x, xs[i], N), mpfr_set_d(y, ys[i], N), mpfr_set_d(r, got[i], N);
    reference();
    const Real want = sizeof(Real) == 4 ? mpfr_get_flt(r, N) : mpfr_get_d(r, N);
    const double error = ulps(got[i], want);
    worst = std::max(worst, error);
    if (error > bound && shown++ < 3)
      printf("  %s of %a, %a: %a, not %a\n", name, xs[i], ys[i], got[i], want);
  }
  host_failures += worst > bound;
  return worst;
}

#define COMPARE(name, expression, float_bound, double_bound, ...)                       \
  if (strstr(name, only)) {                                                             \
    const auto function = [] __device__(auto x, auto y) { return expression; };         \
    const auto reference = [] { __VA_ARGS__; };                                         \
    const double of_float = worst_error<float>(name, float_bound, function, reference); \
    printf("%-10s %g %g\n", name, of_float,                                             \
           worst_error<double>(name, double_bound, function, reference));               \
  }
#define ON_HOST(name, ...)                                                              \
  worst_error<float, float (*)(float)>("host " #name, 1, name##f, [] { __VA_ARGS__; }); \
  worst_error<double, double (*)(double)>("host " #name, 1, name, [] { __VA_ARGS__; });
#define UNARY(name, ...) COMPARE(#name, name(x), __VA_ARGS__, mpfr_##name(r, x, N))
#define BINARY(name, ...) COMPARE(#name, name(x, y), __VA_ARGS__, mpfr_##name(r, x, y, N))

// The root of erfc(r) = x, or of erf(r) = x: one step of Newton's method from the device's r, which
// squares a small error and leaves a large one large.
void invert(bool complement) {
  mpfr_ui_sub(t, 1, x, N);
  const int beyond =
      complement ? (mpfr_sgn(x) <= 0 ? -mpfr_sgn(x) : mpfr_cmp_ui(x, 2)) : mpfr_cmpabs_ui(x, 1);
  if (mpfr_nan_p(x) || beyond > 0) return mpfr_set_nan(r);
  if (beyond == 0) return mpfr_set_inf(r, mpfr_sgn(complement ? t : x));
  if (mpfr_zero_p(x)) return void(mpfr_set(r, x, N));
  if (!mpfr_number_p(r)) mpfr_set_zero(r, 1);
  (complement ? mpfr_erfc : mpfr_erf)(t, r, N), mpfr_sub(t, t, x, N);
  mpfr_sqr(u, r, N), mpfr_exp(u, u, N), mpfr_mul(t, t, u, N);
  mpfr_mul_d(t, t, complement ? -0.886226925452758 : 0.886226925452758, N);
  if (!mpfr_zero_p(t)) mpfr_sub(r, r, t, N);
}

void scaled_erfc() {
  if (mpfr_cmp_ui(x, 1 << 14) > 0) {  // the next term of this series is below 2^-56
    mpfr_sqr(t, x, N), mpfr_d_div(t, -0.5, t, N), mpfr_add_ui(t, t, 1, N), mpfr_div(t, t, x, N);
    mpfr_const_pi(u, N), mpfr_rec_sqrt(u, u, N);
  } else {
    mpfr_sqr(t, x, N), mpfr_exp(t, t, N), mpfr_erfc(u, x, N);
  }
  mpfr_mul(r, t, u, N);
}

template <class Real>
__device__ Real exponent_and_fraction(Real x) {
  int exponent;
  const Real fraction = std::frexp(x, &exponent);
  return std::isfinite(x) && exponent % 2 ? -fraction : fraction;
}

template <class Real>
__device__ Real quotient_bits(Real x, Real y) {
  int quotient;
  return std::isnan(std::remquo(x, y, &quotient)) ? 8 : quotient;
}

__global__ void overloads(int two) {
  static_assert(sizeof(std::exp(1.0f)) == 4 && sizeof(exp(two)) == 8 &&
                sizeof(pow(1.0f, 2.0)) == 8);
  EXPECT(std::sqrt(two + 2) == 2 && std::log2(two) == 1 && std::pow(two, 3) == 8);
  EXPECT(std::abs(-two) == 2 && abs(-1.25f * two) == 2.5f && llabs(-3LL * two) == 6);
  EXPECT(min(two, -1) == -1 && max(two, 3u) == 3 && min(0.5f, 1.0 * two) == 0.5);
  EXPECT(std::min(two, 5) == 2 && std::clamp(two, 3, 4) == 3 && std::isinf(1.0f / (two - 2)));
  EXPECT(lroundf(two + 0.5f) == 3 && lrint(two + 0.5) == 2 && ilogbf(two * 5.0f) == 3);
  EXPECT(powf(5 * two, 3) == 1000 && powf(-two, 3) == -8 && expf(two - 2) == 1 &&
         logf(two - 1) == 0);
  EXPECT(norm3df(1, two, two) == 3 && rnorm4d(two, two, two, two) == 0.25 &&
         scalblnf(3, two) == 12);
}

int main(int argc, char** argv) {
  if (argc > 1) count = atoi(argv[1]);
  if (argc > 2) only = argv[2];
  mpfr_inits2(128, x, y, r, t, u, nullptr);
  overloads<<<1, 1>>>(2);
  // The bounds are CUDA's, for float and then for double.
  // clang-format off
  UNARY(sqrt, 0, 0)  UNARY(rint, 0, 0)  BINARY(fmod, 0, 0)  BINARY(remainder, 0, 0)
  COMPARE("divide", x / y, 0, 0, mpfr_div(r, x, y, N))
  COMPARE("floor", floor(x), 0, 0, mpfr_floor(r, x))
  COMPARE("ceil", ceil(x), 0, 0, mpfr_ceil(r, x))
  COMPARE("trunc", trunc(x), 0, 0, mpfr_trunc(r, x))
  COMPARE("round", round(x), 0, 0, mpfr_round(r, x))
  COMPARE("fdim", fdim(x, y), 0, 0, mpfr_dim(r, x, y, N))
  COMPARE("modf", modf(x, &y), 0, 0, mpfr_modf(t, r, x, N))
  COMPARE("ldexp", ldexp(x, y > 0 ? 100 : -30), 0, 0, mpfr_mul_2si(r, x, mpfr_sgn(y) > 0 ? 100 : -30, N))
  COMPARE("logb", logb(x), 0, 0, mpfr_abs(r, x, N), mpfr_log2(r, r, MPFR_RNDD), mpfr_floor(r, r))
  COMPARE("frexp", exponent_and_fraction(x), 0, 0, mpfr_exp_t e; mpfr_frexp(&e, r, x, N);
          if (mpfr_number_p(x) && e % 2) mpfr_neg(r, r, N))
  COMPARE("remquo", quotient_bits(x, y), 0, 0, long q; mpfr_remquo(r, &q, x, y, N);
          mpfr_set_si(r, mpfr_nan_p(r) ? 8 : q % 8, N))
  UNARY(exp, 2, 1)  UNARY(exp2, 2, 1)  UNARY(exp10, 2, 1)  UNARY(expm1, 1, 1)  BINARY(pow, 4, 2)
  UNARY(log, 1, 1)  UNARY(log2, 1, 1)  UNARY(log10, 2, 1)  UNARY(log1p, 1, 1)
  UNARY(sin, 2, 2)  UNARY(cos, 2, 2)  UNARY(tan, 4, 2)  UNARY(sinpi, 1, 2)  UNARY(cospi, 1, 2)
  UNARY(asin, 2, 2)  UNARY(acos, 2, 2)  UNARY(atan, 2, 2)  BINARY(atan2, 3, 2)
  UNARY(sinh, 3, 2)  UNARY(cosh, 2, 1)  UNARY(tanh, 2, 1)
  UNARY(asinh, 3, 3)  UNARY(acosh, 4, 3)  UNARY(atanh, 3, 2)
  UNARY(cbrt, 1, 1)  BINARY(hypot, 3, 2)  UNARY(erf, 2, 2)  UNARY(erfc, 4, 5)
  COMPARE("rsqrt", rsqrt(x), 2, 1, mpfr_sqrt(r, x, N), mpfr_ui_div(r, 1, r, N))
  COMPARE("rcbrt", rcbrt(x), 1, 1, mpfr_cbrt(r, x, N), mpfr_ui_div(r, 1, r, N))
  COMPARE("erfinv", erfinv(x), 2, 5, invert(false))
  COMPARE("erfcinv", erfcinv(x), 4, 6, invert(true))
  COMPARE("erfcx", erfcx(x), 4, 4, scaled_erfc())
  COMPARE("normcdf", normcdf(x), 5, 5, mpfr_sqrt_ui(t, 2, N), mpfr_div(t, x, t, N), mpfr_neg(t, t, N),
          mpfr_erfc(r, t, N), mpfr_div_ui(r, r, 2, N))
  COMPARE("tgamma", tgamma(x), 5, 10, mpfr_gamma(r, x, N))
  // CUDA gives no bound between -23.0001 and -2.2637, where it has many zeros.
  COMPARE("lgamma", lgamma(x), 6, 4, int sign;
          if (mpfr_cmp_d(x, -23.0001) < 0 || mpfr_cmp_d(x, -2.2637) >= 0 || mpfr_nan_p(x)) mpfr_lgamma(r, &sign, x, N))
  ON_HOST(sinpi, mpfr_sinpi(r, x, N))  ON_HOST(cospi, mpfr_cospi(r, x, N))  ON_HOST(erfcx, scaled_erfc())
  ON_HOST(erfinv, invert(false))  ON_HOST(erfcinv, invert(true))
      // clang-format on
      return verdict();
}
