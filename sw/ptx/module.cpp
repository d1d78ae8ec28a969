#include "sw/ptx/module.h"

#include <cxxabi.h>

#include <cstdlib>

#include "base/isa/lanes.h"
#include "base/support/errors.h"
#include "sw/ptx/lower.h"
#include "sw/ptx/optimise.h"
#include "sw/ptx/parser.h"

namespace warpglass::ptx {
namespace {

using syntax::Symbol;

constexpr std::size_t kMaxTextBytes = std::size_t{1} << 28;

std::string demangle(const std::string& name) {
  if (!name.starts_with("_Z")) return name;
  // In relocatable code, clang adds this and a digest to a static kernel's name.
  const std::string plain = name.substr(0, name.find("__intern__"));
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(plain.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

// A kernel's own bounds count only down to the fewest registers that any code can work with.
// The module's limit is for the kernels that have none, as ptxas's -maxrregcount is.
unsigned register_limit(const syntax::Program& program, const syntax::Function& kernel,
                        const isa::Target& target) {
  constexpr std::uint64_t kFewest = 16;
  constexpr unsigned kGranule = 8;  // in which no chip rounds a thread's registers up further
  std::uint64_t asked = kernel.max_registers != 0 ? kernel.max_registers : target.max_registers;
  if (kernel.max_registers == 0 && kernel.max_threads == 0 && program.max_registers != 0) {
    asked = program.max_registers;
  }
  if (kernel.max_threads != 0) {
    const std::uint64_t threads = align_up(kernel.max_threads, isa::kWarpSize) * kernel.min_blocks;
    asked = std::min(asked, target.sm_registers / threads / kGranule * kGranule);
  }
  return std::min<std::uint64_t>(
      {std::max(asked, kFewest), target.max_registers, isa::kZeroRegister});
}

}  // namespace

Module::Module(std::string_view text, const std::string& name) {
  if (text.size() > kMaxTextBytes)
    throw InputError("{}: the PTX exceeds the limit of 256 MiB", name);
  const auto program = std::make_shared<syntax::Program>(syntax::Program{name, std::string(text)});
  Parser(*program).parse();
  program_ = program;
}

std::vector<std::string> Module::kernels() const {
  std::vector<std::string> names;
  for (const syntax::Function& function : program_->functions) {
    if (function.is_kernel) names.emplace_back(program_->symbols[function.symbol].name);
  }
  return names;
}

std::vector<Variable> Module::variables() const {
  std::vector<Variable> list;
  for (const syntax::Data& data : program_->data) {
    const Symbol& symbol = program_->symbols[data.symbol];
    const auto space = symbol.kind == Symbol::kGlobal ? isa::Space::kGlobal : isa::Space::kConstant;
    list.push_back({std::string(symbol.name), space, symbol.bytes, symbol.alignment});
  }
  return list;
}

std::vector<std::uint8_t> Module::initial_bytes(std::size_t index,
                                                std::span<const isa::Address> addresses) const {
  const syntax::Data& data = program_->data.at(index);
  std::vector<std::uint8_t> bytes = data.bytes;
  for (const syntax::Data::Relocation& each : data.relocations) {
    const auto address = program_->address_of(each.symbol, addresses, each.generic);
    if (!address) {
      throw InputError("{}:{}: {} is not defined", program_->name, each.line,
                       program_->symbols[each.symbol].name);
    }
    const std::uint64_t value = (*address + each.addend) >> 8 * each.first_byte;
    for (unsigned i = 0; i < each.bytes; ++i) bytes[each.offset + i] = value >> 8 * i;
  }
  return bytes;
}

isa::Kernel Module::compile(std::string_view kernel, const isa::Target& target,
                            std::span<const isa::Address> addresses) const {
  const auto function = std::ranges::find_if(program_->functions, [&](const auto& each) {
    return each.is_kernel && program_->symbols[each.symbol].name == kernel;
  });
  if (function == program_->functions.end()) {
    throw InputError("{}: there is no kernel {}", program_->name, kernel);
  }
  isa::Kernel result{.name = demangle(std::string(kernel)),
                     .max_threads = unsigned(function->max_threads),
                     .ptx = {program_, &program_->text}};
  try {
    Linkage linkage(*program_, *function, target, addresses, result);
    for (isa::Kernel::SharedArray& array : result.shared_arrays) {
      array.name = demangle(array.name);
      array.name.erase(0, array.name.rfind(':') + 1);  // its function
    }
    std::vector<Routine> lowered = lower(linkage);
    // From Fermi on, NVIDIA's calling convention takes a stack pointer from every kernel.
    const bool has_frame_register = lowered.size() > 1 || target.compute_capability >= 20;
    const unsigned first = lowered.size() > 1   ? kLinkRegister + 1
                           : has_frame_register ? kFrameRegister + 1
                                                : 0;
    const unsigned limit = register_limit(*program_, *function, target) - target.reserved_registers;
    ConstantBank bank(result, linkage.param_bytes(), target.constant_words);
    for (std::size_t i = 0; i < std::min(addresses.size(), program_->data.size()); ++i) {
      const Symbol& symbol = program_->symbols[program_->data[i].symbol];
      if (symbol.kind == Symbol::kConstant) bank.add_variable(addresses[i], symbol.bytes);
    }
    std::vector<AllocatedRoutine> routines;
    routines.reserve(lowered.size());
    for (Routine& routine : lowered) {
      routines.push_back(optimise(std::move(routine), target, bank, first, limit));
    }
    assemble(routines, linkage.calls_pointers(), target.divergence, result);
    result.registers += target.reserved_registers;
  } catch (const TooLarge& error) {
    throw InputError("{}:{}: kernel {} {}", program_->name, function->line, result.name,
                     error.what());
  }
  return result;
}

}  // namespace warpglass::ptx
