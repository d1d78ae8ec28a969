#include "sw/debug/breakpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "sw/debug/values.h"

namespace warpglass::debug {
namespace {

// "scale" and "ns::scale<float>" both name "void ns::scale<float>(float*)".
bool is_called(std::string_view signature, std::string_view name) {
  for (std::size_t at = 0; (at = signature.find(name, at)) != std::string_view::npos; ++at) {
    const std::string_view rest = signature.substr(at + name.size());
    if ((at == 0 || signature[at - 1] == ' ' || signature[at - 1] == ':') &&
        (rest.empty() || rest[0] == '(' || rest[0] == '<')) {
      return true;
    }
  }
  return false;
}

// Whether lanes can arrive at each instruction other than from the one before it, or part there.
std::vector<bool> block_starts(const simt::Program& program) {
  std::vector<bool> starts(program.code.size() + 1);
  for (const simt::Decoded& instruction : program.code) {
    if (isa::has_target(instruction)) starts[instruction.immediate] = true;
    if (instruction.kind == simt::Decoded::Kind::kFlow &&
        instruction.op_class == isa::OpClass::kControl && instruction.opcode != isa::Opcode::BAR) {
      starts[program.pc_of(instruction) + 1] = true;
    }
  }
  return starts;
}

}  // namespace

Breakpoint::Breakpoint(std::span<const std::string> words, const trace::Track* at) {
  const std::string& place = words[0];
  const std::size_t digits = place.find_last_not_of("0123456789") + 1;
  const bool is_pc = place.starts_with('*');
  if ((is_pc || digits == 0) && (at == nullptr || !at->is_resident)) {
    throw InputError("no warp is in focus, so give the place as FILE:LINE");
  }
  if (is_pc) {
    const bool has_prefix = lower_case(place).starts_with("*0x");
    pc_ = parse_number((has_prefix ? "" : "0x") + place.substr(1), "a pc of this kernel", 0,
                       at->grid->program.code.size() - 1);
    kernel_ = at->kernel;
    description = fmt::format("{:04x} of {}", pc_, at->grid->program.kernel->name);
  } else if (digits == 0 || (digits < place.size() && place[digits - 1] == ':')) {
    line_ = parse_number(place.substr(digits), "a line", 1, UINT32_MAX);
    if (digits != 0) {
      file_ = std::filesystem::path(place.substr(0, digits - 1)).lexically_normal();
    } else {
      const isa::Kernel& kernel = *at->grid->program.kernel;
      file_ = kernel.files[kernel.lines[at->last != nullptr ? at->pc_of(*at->last) : 0].file];
    }
    description = fmt::format("{}:{}", std::filesystem::path(file_).filename().string(), line_);
  } else {
    kernel_name_ = place;
    description = "the start of " + place;
  }

  for (std::size_t i = 1; i < words.size(); i += 2) {
    if ((words[i] != "block" && words[i] != "thread") || i + 1 == words.size()) {
      throw InputError("expected `block X,Y,Z` or `thread X,Y,Z`, not '{}'", words[i]);
    }
    const simt::Dim3 where = parse_coordinates(words[i + 1]);
    (words[i] == "block" ? block_ : thread_) = where;
    description += fmt::format(", {} {}", words[i], simt::to_string(where));
  }
}

bool Breakpoint::is_in_file(const isa::Kernel& kernel, std::uint32_t pc) const {
  const std::string& name = kernel.files[kernel.lines[pc].file];
  return name == file_ || name.ends_with('/' + file_) || file_.ends_with('/' + name);
}

// The compiler mixes the instructions of neighbouring lines. A line begins where it first appears
// in each straight run of code.
const std::vector<bool>& Breakpoint::places(const trace::Track& warp) {
  const auto [entry, is_new] = places_.try_emplace(warp.kernel);
  std::vector<bool>& result = entry->second;
  if (!is_new) return result;
  const simt::Program& program = warp.grid->program;
  result.resize(program.code.size());
  if (line_ == 0) {
    if (kernel_ ? kernel_ == warp.kernel : is_called(program.kernel->name, kernel_name_)) {
      result[pc_] = true;
    }
    return result;
  }
  const std::vector<bool> starts = block_starts(program);
  bool has_begun = false;
  for (std::uint32_t pc = 0; pc < result.size(); ++pc) {
    has_begun = has_begun && !starts[pc];
    if (program.kernel->lines[pc].line == line_ && is_in_file(*program.kernel, pc)) {
      result[pc] = !std::exchange(has_begun, true);
    }
  }
  return result;
}

std::optional<unsigned> Breakpoint::stops(const trace::Track& warp, const trace::Event& issue) {
  const std::uint32_t pc = warp.pc_of(*issue.instruction);
  if (!places(warp)[pc] || (block_ && !same(*block_, warp.block))) return std::nullopt;
  if (line_ != 0 && warp.last != nullptr && warp.last < issue.instruction &&
      (issue.lanes & ~warp.lanes) == 0) {
    const isa::Kernel& kernel = *warp.grid->program.kernel;
    const std::uint32_t last = warp.pc_of(*warp.last);
    if (kernel.lines[last].line == line_ && is_in_file(kernel, last)) return std::nullopt;
  }
  for (const unsigned lane : isa::each_bit(issue.lanes)) {
    if (!thread_ || same(*thread_, warp.warp->thread(lane))) return lane;
  }
  return std::nullopt;
}

std::string Breakpoint::doubt(const trace::Track& warp) {
  if (line_ == 0 || std::ranges::count(places(warp), true) != 0) return "";
  const isa::Kernel& kernel = *warp.grid->program.kernel;
  std::uint32_t later = UINT32_MAX;
  for (std::uint32_t pc = 0; pc < kernel.lines.size(); ++pc) {
    if (kernel.lines[pc].line > line_ && is_in_file(kernel, pc)) {
      later = std::min(later, kernel.lines[pc].line);
    }
  }
  return fmt::format("  This kernel has no code there{}. A later kernel may.\n",
                     later == UINT32_MAX ? "" : fmt::format("; its next line is {}", later));
}

}  // namespace warpglass::debug
