// What the routines of one kernel share: the places of variables and arguments, the source files,
// the messages, and the list of functions that are called and not inlined.
#pragma once

#include <map>
#include <span>

#include "base/isa/target.h"
#include "sw/ptx/ir.h"
#include "sw/ptx/syntax.h"

namespace warpglass::ptx {

// The host serves these functions, where a module does not define them.
std::optional<isa::Service> service_named(std::string_view function);

class Linkage {
 public:
  // Fills in `result` as it goes, but for the code, the lines and the counts that they decide.
  Linkage(const syntax::Program& program, const syntax::Function& kernel, const isa::Target& target,
          std::span<const isa::Address> addresses, isa::Kernel& result);

  const syntax::Program& program() const { return program_; }
  const syntax::Function& kernel() const { return kernel_; }
  const isa::Target& target() const { return target_; }
  std::uint32_t param_bytes() const { return param_bytes_; }
  std::uint32_t shared_bytes() const { return result_.shared_bytes; }  // static

  bool calls_host() const { return calls_host_; }  // and so needs a mailbox

  // In its own space, of a function, a kernel's parameter, or shared, constant or global data.
  std::optional<std::uint64_t> address_of(syntax::SymbolId id) const;
  // Its number among the kernel's shared arrays, from 1; 0 for any other symbol.
  unsigned shared_array(syntax::SymbolId id) const;

  // Routine 0 is the kernel. If it calls through pointers, a pointer is the number of a routine.
  bool calls_pointers() const { return calls_pointers_; }
  const std::vector<syntax::SymbolId>& routines() const { return routines_; }
  std::uint32_t routine_for(syntax::SymbolId function);

  std::uint32_t message(const std::string& text);

  // The innermost line in the user's files; else `previous`, if it is one; else the line of PTX.
  isa::Kernel::Line line_of(const syntax::Statement& statement, isa::Kernel::Line previous);

 private:
  void place_arguments();
  void place_shared();
  std::vector<syntax::SymbolId> reachable_symbols();

  const syntax::Program& program_;
  const syntax::Function& kernel_;
  const isa::Target& target_;
  std::span<const isa::Address> addresses_;
  isa::Kernel& result_;
  std::map<syntax::SymbolId, std::uint32_t> offsets_, shared_arrays_;
  std::map<std::uint32_t, std::uint32_t> user_files_;  // from .file's number to the kernel's
  std::vector<syntax::SymbolId> routines_;
  std::uint32_t param_bytes_ = 0;
  bool calls_pointers_ = false, calls_host_ = false;
};

}  // namespace warpglass::ptx
