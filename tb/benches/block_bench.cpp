#include "tb/benches/block_bench.h"

#include <string>
#include <vector>

#include "base/support/errors.h"
#include "tb/benches/block_rules.h"
#include "tb/benches/other_starts.h"

namespace warpglass::benches {
namespace {

// A shape with no more bits of input than this is given every input, in turn.
constexpr unsigned kExhaustiveBits = 15;

// One shape of the block: its stimulus, its pins, its scoreboard and its row of bins.
class ShapeBench {
 public:
  ShapeBench(units::Module& harness, const units::ArithmeticBlock& block, std::size_t index,
             CoverPoint& bins)
      : block_(block),
        shape_(block.shapes[index]),
        rules_(rules_of(block)),
        index_(index),
        pins_(harness, block, index),
        bins_(bins) {
    for (const auto& [name, width] : shape_.inputs) input_bits_ += width;
  }

  void drive_case(Random& random) {
    const bool counts = input_bits_ <= kExhaustiveBits && cases_ < bit(input_bits_);
    previous_ = inputs_;
    inputs_ = legal(counts ? numbered_case(cases_) : rules_.stimulus(shape_, random));
    pins_.drive(inputs_);
    ++cases_;
  }

  // Inputs that a clocked block must ignore.
  void drive_garbage(Random& random) { pins_.drive(legal(rules_.stimulus(shape_, random))); }

  // Before the edge, a clocked block must still give the last case's result.
  void check_old_result() const {
    if (cases_ < 2) return;
    if (pins_.read() == rules_.golden(shape_, previous_)) return;
    throw RtlError("{} #({}) u{}: its outputs changed with its inputs, but must wait for the clock",
                   block_.module, shape_.overrides(), index_);
  }

  void check(const char* when) {
    const BlockValues expected = rules_.golden(shape_, inputs_), actual = pins_.read();
    if (actual != expected) throw RtlError("{}", difference(expected, actual, when));
    const std::vector<bool> hits = rules_.sample(shape_, inputs_, expected);
    for (std::size_t bin = 0; bin < hits.size(); ++bin) bins_.hit_if(hits[bin], index_, bin);
  }

 private:
  BlockValues numbered_case(Wide number) const {
    BlockValues inputs{};
    for (std::size_t i = 0; i < shape_.inputs.size(); number >>= shape_.inputs[i++].number) {
      inputs[i] = number;
    }
    return inputs;
  }

  BlockValues legal(BlockValues inputs) const {
    for (std::size_t i = 0; i < shape_.inputs.size(); ++i) {
      inputs[i] &= wide_ones(shape_.inputs[i].number - rules_.zero_top_bits[i]);
    }
    return inputs;
  }

  std::string difference(const BlockValues& expected, const BlockValues& actual,
                         const char* when) const {
    const auto hex = [](Wide value, unsigned width) {
      return fmt::format("{}'h{:0{}x}", width, value, (width + 3) / 4);
    };
    std::string text = fmt::format("{} #({}) u{} differs from the golden model{}\n", block_.module,
                                   shape_.overrides(), index_, when);
    for (std::size_t i = 0; const auto& [name, width] : shape_.inputs) {
      text += fmt::format("  {:21} {}\n", name, hex(inputs_[i++], width));
    }
    for (std::size_t i = 0; i < shape_.outputs.size(); ++i) {
      if (actual[i] == expected[i]) continue;
      const auto& [name, width] = shape_.outputs[i];
      text += fmt::format("  expected {0:12} {1}\n  actual   {0:12} {2}\n", name,
                          hex(expected[i], width), hex(actual[i], width));
    }
    return text;
  }

  const units::ArithmeticBlock& block_;
  const BlockShape& shape_;
  const BlockRules& rules_;
  std::size_t index_;
  units::BlockPins pins_;
  CoverPoint& bins_;
  unsigned input_bits_ = 0;
  std::uint64_t cases_ = 0;
  BlockValues inputs_{}, previous_{};
};

// A row for each shape, named by the values of its parameters.
CoverPoint& add_bins(const units::ArithmeticBlock& block, Coverage& coverage) {
  std::string heading;
  std::vector<std::string> rows(block.shapes.size());
  for (std::size_t p = 0; p < block.shapes.front().parameters.size(); ++p) {
    const char* const comma = p == 0 ? "" : ",";
    heading += fmt::format("{}{}", comma, block.shapes.front().parameters[p].name);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i] += fmt::format("{}{}", comma, block.shapes[i].parameters[p].number);
    }
  }
  return coverage.add(heading, rows, rules_of(block).bins);
}

void run_all_shapes(const BlockDut& dut, const Plan& plan, Result& result, Coverage& coverage) {
  const std::unique_ptr<units::Module> harness = dut.power_up(plan.seed);
  const units::Port valid = dut.block.is_clocked ? harness->input("valid_i", 1) : units::Port();
  CoverPoint& bins = add_bins(dut.block, coverage);
  std::vector<ShapeBench> shapes;
  for (std::size_t i = 0; i < dut.block.shapes.size(); ++i) {
    shapes.emplace_back(*harness, dut.block, i, bins);
  }
  const auto clock_and_check = [&](const char* when) {
    if (dut.waves != nullptr) dut.waves->set_cycle(result.cycles);
    harness->tick();
    harness->settle();
    for (ShapeBench& shape : shapes) shape.check(when);
    result.count_clock();
  };

  for (Random random(plan.seed); result.cases < plan.count; result.cases += shapes.size()) {
    for (ShapeBench& shape : shapes) shape.drive_case(random);
    if (valid) {
      valid.set(1);
      harness->settle();
      for (const ShapeBench& shape : shapes) shape.check_old_result();
    }
    clock_and_check("");
    if (!valid || !random.one_in(4)) continue;
    for (ShapeBench& shape : shapes) shape.drive_garbage(random);
    valid.set(0);
    clock_and_check(" one clock later, with other inputs and valid_i at 0");
  }
}

}  // namespace

void run_block_bench(const BlockDut& dut, const Plan& plan, Result& result) {
  run_all_shapes(dut, plan, result, result.coverage);
  try_other_starts(plan, dut.has_unknowns, result, [&](const Plan& other, Coverage& coverage) {
    run_all_shapes(dut, other, result, coverage);
  });
}

}  // namespace warpglass::benches
