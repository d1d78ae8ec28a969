// Skipping ahead in XORWOW, after Haramoto and others (2008). Its step is linear over GF(2), so any
// number of steps is a polynomial in one step, of a degree below 160. The compiler finds them.
#pragma once

#include <warpglass/generators.h>

namespace xorshift {

constexpr int kDegree = 160;

constexpr void step(__warpglass_xorshift& state) {
  const unsigned* v = state.v;
  state = {{v[1], v[2], v[3], v[4], __warpglass_xorshifted(v[0], v[4])}};
}

struct Polynomial {
  unsigned __int128 high;
  unsigned low;
};

// The characteristic polynomial but for its top term, by Berlekamp and Massey's method.
constexpr Polynomial characteristic() {
  struct Bits {
    bool at[2 * kDegree + 1];
  } output = {}, connection = {{true}}, previous = {{true}};
  __warpglass_xorshift state = {{1}};
  for (int n = 0, length = 0, gap = 1; n < 2 * kDegree; ++n, ++gap, step(state)) {
    output.at[n] = state.v[0] & 1;
    bool differs = false;
    for (int i = 0; i <= length; ++i) differs ^= connection.at[i] && output.at[n - i];
    if (!differs) continue;
    const Bits before = connection;
    for (int i = gap; i <= kDegree; ++i) connection.at[i] ^= previous.at[i - gap];
    if (2 * length <= n) length = n + 1 - length, previous = before, gap = 0;
  }
  Polynomial p = {};
  for (int i = 1; i <= kDegree; ++i) p = {p.high << 1 | p.low >> 31, p.low << 1 | connection.at[i]};
  return p;
}
constexpr Polynomial kCharacteristic = characteristic();

constexpr Polynomial product(Polynomial a, Polynomial b) {
  Polynomial p = {};
  for (int i = kDegree - 1; i >= 0; --i) {
    const bool overflows = p.high >> 127;
    p = {p.high << 1 | p.low >> 31, p.low << 1};
    if (overflows) p.high ^= kCharacteristic.high, p.low ^= kCharacteristic.low;
    if ((i < 32 ? b.low >> i : b.high >> (i - 32)) & 1) p.high ^= a.high, p.low ^= a.low;
  }
  return p;
}

// For each value of each hexadecimal digit of a count.
struct Jumps {
  unsigned words[16][16][5];
};

// Where the count is of 2^scale steps.
constexpr Jumps jumps(int scale) {
  Polynomial unit = {0, 2};
  for (int i = 0; i < scale; ++i) unit = product(unit, unit);
  Jumps table = {};
  for (auto& digit : table.words) {
    Polynomial p = {0, 1};
    for (auto& words : digit) {
      words[0] = p.low;
      for (int i = 0; i < 4; ++i) words[i + 1] = unsigned(p.high >> 32 * i);
      p = product(p, unit);
    }
    unit = p;
  }
  return table;
}
static __device__ constexpr Jumps kOfDraws = jumps(0), kOfSubsequences = jumps(67);

}  // namespace xorshift

extern "C" __attribute__((noinline)) __device__ __warpglass_xorshift __library_xorshift_skip(
    __warpglass_xorshift state, unsigned long long count, bool of_subsequences) {
  const xorshift::Jumps& table = of_subsequences ? xorshift::kOfSubsequences : xorshift::kOfDraws;
  for (int digit = 0; count != 0; ++digit, count /= 16) {
    if (count % 16 == 0) continue;
    __warpglass_xorshift sum = {};
#pragma unroll 1
    for (const unsigned word : table.words[digit][count % 16]) {
#pragma unroll
      for (int bit = 0; bit < 32; ++bit, xorshift::step(state)) {
        if ((word >> bit & 1) == 0) continue;
        for (int i = 0; i < 5; ++i) sum.v[i] ^= state.v[i];
      }
    }
    state = sum;
  }
  return state;
}
