// For each block: its stimulus, its golden model and its bins. The golden models mostly work a bit
// at a time, as one does on paper, so that they share no method with either version of the RTL.
#include "tb/benches/block_rules.h"

#include <algorithm>
#include <map>

namespace warpglass::benches {
namespace {

unsigned width_of(const BlockShape& shape, unsigned input = 0) {
  return shape.inputs[input].number;
}

bool bit_at(Wide value, unsigned place) { return (value >> place & 1) != 0; }

Wide lone_one(Random& random, unsigned width) { return Wide{1} << random.below(width); }

// An extreme; or uniform, a few ones, one run of ones, or with zeros at either end; or the inverse.
Wide patterned_wide(Random& random, unsigned width) {
  const Wide all = wide_ones(width);
  if (random.one_in(8)) return random.pick<Wide>({0, 1, all / 2, all / 2 + 1, all});
  const Wide upper = random.next(), any = upper << 64 | random.next();
  const Wide i = wide_ones(random.below(width + 1)), j = wide_ones(random.below(width + 1));
  const Wide x = random.pick({any, any, any & i, any & ~i, i ^ j, i, i + 1, (i + 1) ^ (j + 1)});
  return random.pick({x, x, ~x}) & all;
}

// Equal to `x`, or different from it only in one bit, or only below some place.
Wide near(Random& random, Wide x, unsigned width) {
  const Wide one = lone_one(random, width), low = patterned_wide(random, width) & (one - 1);
  return random.pick({x, x ^ one, x + one, x - one, x + low, x - low});
}

unsigned zeros_above(Wide value, unsigned width) {
  unsigned zeros = 0;
  while (zeros < width && !bit_at(value, width - 1 - zeros)) ++zeros;
  return zeros;
}

// ---- wg_multiplier: a_i, b_i -> product_o ----

const BlockRules kMultiplierRules = {
    .stimulus = [](const BlockShape& shape, Random& random) -> BlockValues {
      return {patterned_wide(random, width_of(shape, 0)),
              patterned_wide(random, width_of(shape, 1))};
    },
    .golden = [](const BlockShape& shape, const BlockValues& in) -> BlockValues {
      // The top bit of a two's complement number has a negative weight.
      const bool is_signed = shape.parameters[2].number != 0;
      const unsigned a_bits = width_of(shape, 0), b_bits = width_of(shape, 1);
      const Wide a = is_signed && bit_at(in[0], a_bits - 1) ? in[0] - (Wide{1} << a_bits) : in[0];
      Wide product = 0;
      for (unsigned i = 0; i < b_bits; ++i) {
        if (bit_at(in[1], i)) product += is_signed && i == b_bits - 1 ? -(a << i) : a << i;
      }
      return {product & wide_ones(shape.outputs[0].number)};
    },
    .sample = [](const BlockShape& shape, const BlockValues& in,
                 const BlockValues&) -> std::vector<bool> {
      const Wide a_ones = wide_ones(width_of(shape, 0)), b_ones = wide_ones(width_of(shape, 1));
      return {in[0] == 0 || in[1] == 0, in[0] == a_ones && in[1] == b_ones,
              in[0] == a_ones / 2 + 1 && in[1] == b_ones / 2 + 1,
              in[0] > a_ones / 2 && in[1] <= b_ones / 2, in[0] <= a_ones / 2 && in[1] > b_ones / 2};
    },
    .bins = {"by zero", "all ones", "10..0 both", "1.. by 0..", "0.. by 1.."}};

// ---- wg_adder: a_i, b_i, carry_i -> sum_o, carry_o ----

const BlockRules kAdderRules = {
    .stimulus = [](const BlockShape& shape, Random& random) -> BlockValues {
      // A carry travels through the bits in which a and b differ.
      const Wide a = patterned_wide(random, width_of(shape));
      const Wide any = patterned_wide(random, width_of(shape));
      return {a, random.pick({any, a ^ any, near(random, ~a, width_of(shape))}), random.bits(1)};
    },
    .golden = [](const BlockShape& shape, const BlockValues& in) -> BlockValues {
      Wide sum = 0, carry = in[2];
      for (unsigned i = 0; i < width_of(shape); ++i) {
        const Wide column = (in[0] >> i & 1) + (in[1] >> i & 1) + carry;
        sum |= (column & 1) << i;
        carry = column >> 1;
      }
      return {sum, carry};
    },
    .sample = [](const BlockShape& shape, const BlockValues& in,
                 const BlockValues& out) -> std::vector<bool> {
      const Wide all = wide_ones(width_of(shape)), differing = in[0] ^ in[1];
      return {(in[0] & in[1]) == 0 && in[2] == 0, out[1] != 0, differing == all && in[2] != 0,
              differing == all - 1 && bit_at(in[0], 0), in[0] == all && in[1] == all};
    },
    .bins = {"no carry", "carry out", "in to out", "bit 0 to out", "all ones"}};

// ---- wg_align_shifter: value_i, distance_i -> shifted_o, sticky_o ----

const BlockRules kAlignShifterRules = {
    .stimulus = [](const BlockShape& shape, Random& random) -> BlockValues {
      // One lost bit is easily missed among others, so it often stands alone.
      const unsigned width = width_of(shape), places = random.below(width + 2);
      const Wide any = patterned_wide(random, width), kept = any & ~wide_ones(places);
      const Wide far = patterned_wide(random, width_of(shape, 1));
      return {random.pick({any, kept, kept | lone_one(random, places + 1)}),
              random.one_in(4) ? far : Wide{places}};
    },
    .golden = [](const BlockShape&, const BlockValues& in) -> BlockValues {
      Wide value = in[0], sticky = 0;
      for (Wide step = 0; step < in[1] && value != 0; ++step, value >>= 1) sticky |= value & 1;
      return {value, sticky};
    },
    .sample = [](const BlockShape& shape, const BlockValues& in,
                 const BlockValues& out) -> std::vector<bool> {
      const unsigned width = width_of(shape), places = std::min<Wide>(in[1], width);
      const Wide lost = in[0] & wide_ones(places);
      return {places == 0,    places != 0 && in[0] != 0 && out[1] == 0,
              lost == 1,      lost != 0 && 2 * lost == wide_ones(places) + 1,
              in[1] == width, in[1] > width};
    },
    .bins = {"no shift", "exact", "loses bit 0", "loses a half", "by Width", "by more"}};

// ---- wg_leading_zeros: value_i -> count_o ----

const BlockRules kLeadingZerosRules = {
    .stimulus = [](const BlockShape& shape, Random& random) -> BlockValues {
      const unsigned width = width_of(shape);
      return {(patterned_wide(random, width) | Wide{1} << (width - 1)) >> random.below(width + 1)};
    },
    .golden = [](const BlockShape& shape, const BlockValues& in) -> BlockValues {
      return {zeros_above(in[0], width_of(shape))};
    },
    .sample = [](const BlockShape&, const BlockValues& in,
                 const BlockValues& out) -> std::vector<bool> {
      return {out[0] == 0, in[0] == 1, in[0] == 0, in[0] > 1 && (in[0] & (in[0] - 1)) == 0,
              in[0] > 1 && (in[0] & (in[0] + 1)) == 0};
    },
    .bins = {"top bit", "only bit 0", "zero", "a lone one", "a run of ones"}};

// ---- wg_magnitude_adder: a_i, b_i, subtract_i -> magnitude_o, negative_o, zeros_o ----

const BlockRules kMagnitudeAdderRules = {
    .stimulus = [](const BlockShape& shape, Random& random) -> BlockValues {
      // Numbers that nearly cancel, or whose sum carries far, at any height.
      const unsigned width = width_of(shape) - 1, drop = random.one_in(2) ? 0 : random.below(width);
      const Wide a = patterned_wide(random, width), subtract = random.bits(1);
      const Wide b = random.one_in(3) ? patterned_wide(random, width)
                                      : near(random, subtract != 0 ? a : ~a, width);
      return {a >> drop, (b & wide_ones(width)) >> drop, subtract};
    },
    .golden = [](const BlockShape& shape, const BlockValues& in) -> BlockValues {
      const auto [a, b, subtract] = in;
      const Wide magnitude = subtract != 0 ? std::max(a, b) - std::min(a, b) : a + b;
      return {magnitude, a < b ? subtract : 0, zeros_above(magnitude, width_of(shape))};
    },
    .sample = [](const BlockShape& shape, const BlockValues& in,
                 const BlockValues& out) -> std::vector<bool> {
      const unsigned width = width_of(shape);
      const bool subtracts = in[2] != 0, is_power = out[0] != 0 && (out[0] & (out[0] - 1)) == 0;
      return {out[2] == 0, subtracts && out[0] == 0, out[1] != 0, out[1] != 0 && is_power,
              subtracts && out[2] > zeros_above(in[0] ^ in[1], width)};
    },
    .bins = {"top bit", "cancels", "negative", "minus 2^n", "borrows"},
    .zero_top_bits = {1, 1, 0}};

}  // namespace

const BlockRules& rules_of(const units::ArithmeticBlock& block) {
  static const std::map<std::string, const BlockRules*> rules = {
      {"wg_multiplier", &kMultiplierRules},
      {"wg_adder", &kAdderRules},
      {"wg_align_shifter", &kAlignShifterRules},
      {"wg_leading_zeros", &kLeadingZerosRules},
      {"wg_magnitude_adder", &kMagnitudeAdderRules}};
  return *rules.at(block.module);
}

}  // namespace warpglass::benches
