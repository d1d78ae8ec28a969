#include "tools/cli/disasm.h"

#include "base/support/errors.h"
#include "sw/ptx/module.h"
#include "sw/shader/program.h"
#include "tools/cli/toolchain.h"

namespace warpglass::cli {
namespace {

ptx::Module module_of(const DisasmRequest& request) {
  if (request.file.ends_with(".ptx")) return {read_text(request.file), request.file};
  if (!request.file.ends_with(".cu")) {
    throw InputError("{}: expected a .cu, .ptx, .vsh or .psh file", request.file);
  }
  Toolchain toolchain(Flags::preprocessor(request.include_dirs, request.definitions));
  return {toolchain.ptx(request.file), request.file + ".ptx"};
}

// Somewhere for each variable to be: one after another.
std::vector<isa::Address> sample_addresses(const ptx::Module& module) {
  constexpr isa::Address kAlignment = 256;
  std::vector<isa::Address> addresses;
  isa::Address next = isa::kGlobalWindow;
  for (const ptx::Variable& variable : module.variables()) {
    addresses.push_back(next);
    next += (variable.bytes + kAlignment - 1) / kAlignment * kAlignment;
  }
  return addresses;
}

}  // namespace

int disasm(const DisasmRequest& request) {
  const isa::Target target = chip::properties_of(request.options).target;
  if (request.file.ends_with(".vsh") || request.file.ends_with(".psh")) {
    const isa::Shader shader =
        shader::compile_assembly(read_text(request.file), request.file, target);
    fmt::print("{}", isa::disassemble(*shader.kernel));
    return 0;
  }
  const ptx::Module module = module_of(request);
  const std::vector<isa::Address> addresses = sample_addresses(module);
  const char* separator = "";
  for (const std::string& kernel : module.kernels()) {
    fmt::print("{}{}", separator, isa::disassemble(module.compile(kernel, target, addresses)));
    separator = "\n";
  }
  return 0;
}

}  // namespace warpglass::cli
