#include "sw/ptx/linkage.h"

#include <set>

namespace warpglass::ptx {
namespace {

using syntax::kNone;
using syntax::Symbol;

bool mentions(std::string_view path, std::string_view part) {
  return path.find(part) != std::string_view::npos;
}

bool is_our_header(std::string_view path) {
  return mentions(path, "share/warpglass/") || mentions(path, "sw/cudart/include");
}

bool is_system_header(std::string_view path) {
  const bool in_toolkit = mentions(path, "/cuda/") || mentions(path, "/cuda-1") ||
                          mentions(path, "/nvidia/") || mentions(path, "/targets/");
  return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/") ||
         mentions(path, "/include/c++/") || mentions(path, "/lib/clang/") ||
         (in_toolkit && mentions(path, "/include/"));
}

template <typename Item>
std::uint32_t intern(std::vector<Item>& list, const Item& item) {
  const std::size_t index = std::ranges::find(list, item) - list.begin();
  if (index == list.size()) list.push_back(item);
  return index;
}

}  // namespace

std::optional<isa::Service> service_named(std::string_view function) {
  constexpr std::array<std::string_view, 4> kNames = {"vprintf", "__assertfail", "malloc", "free"};
  const auto* const found = std::ranges::find(kNames, function);
  return found == kNames.end() ? std::nullopt : std::optional(isa::Service(found - kNames.begin()));
}

Linkage::Linkage(const syntax::Program& program, const syntax::Function& kernel,
                 const isa::Target& target, std::span<const isa::Address> addresses,
                 isa::Kernel& result)
    : program_(program), kernel_(kernel), target_(target), addresses_(addresses), result_(result) {
  result_.files = {program.name};
  for (const auto& [number, path] : program.files) {
    if (is_our_header(path) || is_system_header(path)) continue;
    user_files_[number] = result_.files.size();
    result_.files.push_back(path);
  }
  place_arguments();
  place_shared();
  routines_ = {kernel.symbol};
  if (calls_pointers_) {
    routines_.insert(routines_.end(), program.pointed_to.begin(), program.pointed_to.end());
  }
}

void Linkage::place_arguments() {
  std::uint32_t top = 0;
  for (const syntax::SymbolId id : kernel_.parameters) {
    const Symbol& symbol = program_.symbols[id];
    const std::uint32_t offset = place(top, symbol.bytes, symbol.alignment);
    result_.arguments.push_back({offset, std::uint32_t(symbol.bytes)});
    offsets_[id] = isa::kArgumentsOffset + offset;
  }
  param_bytes_ = isa::kArgumentsOffset + top;
}

// The functions and shared variables that the kernel can come to, in order of declaration.
std::vector<syntax::SymbolId> Linkage::reachable_symbols() {
  std::set<syntax::SymbolId> found;
  std::vector<syntax::SymbolId> pending = {kernel_.symbol};
  while (!pending.empty()) {
    const syntax::SymbolId id = pending.back();
    pending.pop_back();
    const Symbol& symbol = program_.symbols[id];
    if (!found.insert(id).second || symbol.kind != Symbol::kFunction || symbol.index == kNone) {
      continue;
    }
    const syntax::Function& function = program_.functions[symbol.index];
    pending.insert(pending.end(), function.references.begin(), function.references.end());
    if (function.calls_pointers && !calls_pointers_) {
      calls_pointers_ = true;
      pending.insert(pending.end(), program_.pointed_to.begin(), program_.pointed_to.end());
    }
  }
  return {found.begin(), found.end()};
}

void Linkage::place_shared() {
  std::vector<syntax::SymbolId> dynamic;
  std::uint32_t top = 0;
  std::uint32_t dynamic_alignment = 16;
  const auto add = [&](syntax::SymbolId id, std::uint32_t offset) {
    const Symbol& symbol = program_.symbols[id];
    result_.shared_arrays.push_back(
        {std::string(symbol.name), offset, std::uint32_t(symbol.bytes), symbol.is_extern});
    offsets_[id] = offset;
    shared_arrays_[id] = result_.shared_arrays.size();
  };
  for (const syntax::SymbolId id : reachable_symbols()) {
    const Symbol& symbol = program_.symbols[id];
    calls_host_ |=
        symbol.kind == Symbol::kFunction && symbol.index == kNone && service_named(symbol.name);
    if (symbol.kind != Symbol::kShared) continue;
    if (symbol.is_extern) {
      dynamic.push_back(id);
      dynamic_alignment = std::max(dynamic_alignment, symbol.alignment);
    } else {
      add(id, place(top, symbol.bytes, symbol.alignment));
    }
  }
  for (const syntax::SymbolId id : dynamic) add(id, place(top, 0, dynamic_alignment));
  result_.shared_bytes = top;
}

std::optional<std::uint64_t> Linkage::address_of(syntax::SymbolId id) const {
  if (const auto found = offsets_.find(id); found != offsets_.end()) return found->second;
  return program_.address_of(id, addresses_, false);
}

unsigned Linkage::shared_array(syntax::SymbolId id) const {
  const auto found = shared_arrays_.find(id);
  return found == shared_arrays_.end() ? 0 : found->second;
}

std::uint32_t Linkage::routine_for(syntax::SymbolId function) {
  return intern(routines_, function);
}

std::uint32_t Linkage::message(const std::string& text) { return intern(result_.messages, text); }

isa::Kernel::Line Linkage::line_of(const syntax::Statement& statement, isa::Kernel::Line previous) {
  for (std::uint32_t index = statement.location; index != kNone;) {
    const syntax::Location& location = program_.locations[index];
    const auto file = user_files_.find(location.file);
    if (file != user_files_.end()) {
      if (location.line == 0) break;
      return {file->second, location.line, statement.line};
    }
    index = location.inlined_at;
  }
  return {.file = previous.file,
          .line = previous.file != 0 ? previous.line : statement.line,
          .ptx = statement.line,
          .is_borrowed =
              statement.location != kNone && program_.locations[statement.location].line == 0};
}

}  // namespace warpglass::ptx
