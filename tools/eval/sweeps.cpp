#include "tools/eval/sweeps.h"

#include <algorithm>

#include "tb/benches/values.h"

namespace warpglass::eval {
namespace {

constexpr int kMostOperandBits = 32;

// `make(i)` gives case number i.
template <typename Make>
void sweep(Machine& machine, const Program& program, std::uint64_t count, Make make) {
  std::vector<Inputs> cases;
  for (std::uint64_t i = 0; i < count; ++i) {
    cases.push_back(make(i));
    if (cases.size() < isa::kWarpSize && i + 1 < count) continue;
    machine.run(program, cases);
    cases.clear();
  }
}

std::uint64_t random_value(benches::Random& random, ValueType type) {
  if (!type.is_float()) return benches::random_integer(random, type.width);
  const std::uint64_t low = benches::random_float(random, type.format());
  if (type.kind != ValueType::Kind::kHalfPair) return low;
  return benches::random_float(random, type.format()) << 16 | low;
}

}  // namespace

void sweep_random(Machine& machine, const Program& program, const benches::Plan& plan) {
  const std::vector<ValueType>& types = program.form.operands;
  benches::Random random(plan.seed);
  sweep(machine, program, plan.count, [&](std::uint64_t) {
    Inputs inputs{};
    for (std::size_t i = 0; i < types.size(); ++i) {
      const bool related = i > 0 && types[i] == types[i - 1] && random.one_in(4);
      inputs[i] = related ? benches::close_to(random, inputs[i - 1], types[i].width)
                          : random_value(random, types[i]);
    }
    return inputs;
  });
}

std::uint64_t case_count(const Form& form) {
  int bits = 0;
  for (const ValueType type : form.operands) bits += type.width;
  if (bits > kMostOperandBits) {
    throw InputError("--exhaustive takes an operation with at most {} bits of operands; {} has {}",
                     kMostOperandBits, form.text, bits);
  }
  return benches::bit(bits);
}

void sweep_all(Machine& machine, const Program& program) {
  const std::vector<ValueType>& types = program.form.operands;
  const std::uint64_t count = case_count(program.form);
  sweep(machine, program, count, [&](std::uint64_t i) {
    // Blocks are taken with an odd stride, which meets a wrong region early wherever it lies.
    constexpr std::uint64_t kBlock = 4096, kStride = 0x9e3779b1;
    std::uint64_t bits = (i / kBlock * kStride * kBlock + i % kBlock) & (count - 1);
    Inputs inputs{};
    for (std::size_t operand = 0; operand < types.size(); ++operand) {
      inputs[operand] = bits & benches::ones(types[operand].width);
      bits >>= types[operand].width;
    }
    return inputs;
  });
}

std::vector<Form> exhaustive_forms() {
  const std::vector<ValueType> one_f32(1, *ValueType::named("f32")),
      two_f16(2, *ValueType::named("f16"));
  std::vector<Form> forms = all_forms();
  std::erase_if(forms, [&](const Form& form) {
    const bool variant =
        form.has("sat") || (form.has("ftz") && !form.has("approx")) || form.mnemonic() == "set";
    return variant || (form.operands != one_f32 && form.operands != two_f16);
  });
  return forms;
}

}  // namespace warpglass::eval
