// Whether a kernel survives the disassembler and the assembler.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "base/sass/assembler.h"
#include "base/support/errors.h"

namespace warpglass::testing {

// Throws std::logic_error, which says what was lost.
inline void require_round_trip(const isa::Kernel& kernel, const isa::Target& target) try {
  const isa::Kernel again =
      sass::assemble(isa::disassemble(kernel), "listing", target).at(0).kernel;
  for (std::size_t pc = 0; pc < kernel.code.size(); ++pc) {
    if (again.code.at(pc) == kernel.code[pc]) continue;
    throw InputError("`{}` is {:016x} {:016x}, but assembles to {:016x} {:016x}",
                     isa::to_string(isa::decode(kernel.code[pc])), kernel.code[pc][1],
                     kernel.code[pc][0], again.code[pc][1], again.code[pc][0]);
  }
  const auto facts = [](const isa::Kernel& k) {
    return std::tie(k.name, k.code, k.messages, k.constants_offset, k.registers, k.shared_bytes,
                    k.local_bytes, k.stack_bytes, k.stack_tokens, k.max_threads);
  };
  const auto same_argument = [](auto x, auto y) {
    return x.offset == y.offset && x.bytes == y.bytes;
  };
  const auto same_constant = [](auto x, auto y) {
    return x.bits == y.bits && x.is_address == y.is_address;
  };
  if (facts(again) != facts(kernel) ||
      !std::ranges::equal(again.arguments, kernel.arguments, same_argument) ||
      !std::ranges::equal(again.constants, kernel.constants, same_constant)) {
    throw InputError("its directives lose something");
  }
} catch (const InputError& error) {
  throw std::logic_error(fmt::format("{} does not survive: {}", kernel.name, error.what()));
}

}  // namespace warpglass::testing
