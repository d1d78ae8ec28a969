// A PTX module: its variables, and its kernels, each compiled to machine code on request.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/isa/kernel.h"
#include "base/isa/target.h"

namespace warpglass::ptx {

namespace syntax {
struct Program;
}

// A `.global` or `.const` variable, which the host must place in device memory.
struct Variable {
  std::string name;  // mangled
  isa::Space space;  // kGlobal or kConstant
  std::uint64_t bytes;
  std::uint32_t alignment;
};

// Wherever it appears, `addresses` holds the generic address of each of variables(), in order.
class Module {
 public:
  // Several texts, one after another, are linked.
  // Throws InputError, naming `name` and the line, for text that is not PTX or is too large.
  Module(std::string_view text, const std::string& name);

  std::vector<std::string> kernels() const;  // mangled, in the order of the text
  std::vector<Variable> variables() const;

  // The first bytes of variables()[index], with addresses filled in. The rest of it is zero.
  std::vector<std::uint8_t> initial_bytes(std::size_t index,
                                          std::span<const isa::Address> addresses) const;

  // Throws InputError if there is no such kernel, or if it is too large. An instruction that is not
  // supported is no error: it becomes a TRAP.
  isa::Kernel compile(std::string_view kernel, const isa::Target& target,
                      std::span<const isa::Address> addresses = {}) const;

 private:
  std::shared_ptr<const syntax::Program> program_;
};

}  // namespace warpglass::ptx
