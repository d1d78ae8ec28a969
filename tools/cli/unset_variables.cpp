#include "tools/cli/unset_variables.h"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

namespace warpglass::cli {
namespace {

using IrText = std::string_view;
using IrLines = std::vector<std::size_t>;

constexpr std::size_t kNotInIr = IrText::npos;

// A variable with more uses is only looked at as a whole, since each part costs a pass over them.
constexpr std::size_t kMostUsesForParts = 256;

// What follows `key`, up to one of `ends`.
IrText ir_field(IrText text, IrText key, const char* ends) {
  const std::size_t at = text.find(key);
  if (at == kNotInIr) return {};
  text.remove_prefix(at + key.size());
  return text.substr(0, text.find_first_of(ends));
}

// The local names that follow `lead`, which ends with their %.
std::vector<IrText> ir_names(IrText line, IrText lead) {
  std::vector<IrText> names;
  for (std::size_t at = 0; (at = line.find(lead, at)) != kNotInIr; at += lead.size()) {
    names.push_back(ir_field(line.substr(at), lead, " ,)]"));
  }
  return names;
}

class IrFunction {
 public:
  explicit IrFunction(IrText body);

  std::vector<IrText> unset_reads() const;

 private:
  enum class Use { kDeclare, kRead, kSet };
  using Uses = std::map<std::size_t, Use>;  // of one variable, by line

  // A member, or an element at a constant index, as a load or store reaches it.
  struct Part {
    IrText whole, index, type;
    auto operator<=>(const Part&) const = default;
  };

  Use use_at(std::size_t line) const;
  std::optional<Part> part_at(std::size_t line) const;
  std::map<Part, Uses> parts_of(const Uses& uses) const;
  IrLines successors(std::size_t line) const;
  std::vector<bool> reached(IrLines from, const Uses& uses, bool passes_accesses) const;

  std::vector<IrText> lines_;
  std::unordered_map<IrText, std::size_t> labels_;
  std::unordered_map<IrText, IrText>
      addresses_;  // the operands of the getelementptr that gave each
  std::vector<Uses> variables_;
};

IrFunction::IrFunction(IrText body) {
  for (std::size_t at = 0, end = 0; (end = body.find('\n', at)) != kNotInIr; at = end + 1) {
    lines_.push_back(body.substr(at, end - at));
  }
  std::unordered_map<IrText, std::size_t> variable_of;  // by the name of an address in it
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    const IrText line = lines_[i];
    if (!line.starts_with(' ')) {
      labels_[line.substr(0, line.find(':'))] = i;
    } else if (line.find(" = alloca ") != kNotInIr) {
      variable_of[ir_field(line, "%", " ")] = variables_.size();
      variables_.push_back({{i, Use::kDeclare}});
    } else if (line.find("@llvm.lifetime.end") == kNotInIr) {
      for (const IrText name : ir_names(line, " %")) {
        const auto found = variable_of.find(name);
        if (found == variable_of.end()) continue;
        const std::size_t variable = found->second;
        if (line.find(" = getelementptr ") == kNotInIr) {
          variables_[variable][i] = use_at(i);
        } else {
          variable_of[ir_field(line, "%", " ")] = variable;
          addresses_[ir_field(line, "%", " ")] = ir_field(line, " = getelementptr ", "!");
        }
      }
    }
  }
  for (std::size_t i = variables_.size(); i-- != 0;) {
    for (auto& [part, uses] : parts_of(variables_[i])) variables_.push_back(std::move(uses));
  }
}

std::optional<IrFunction::Part> IrFunction::part_at(std::size_t line) const {
  const IrText text = lines_[line];
  const IrText type = ir_field(text, text.starts_with("  store ") ? "store " : " = load ", " ,");
  const auto address = addresses_.find(ir_field(text, ", ptr %", ","));
  if (type.empty() || type == "ptr" || address == addresses_.end()) return std::nullopt;
  const IrText operands = address->second.substr(0, address->second.rfind(','));
  const std::size_t last = operands.rfind(' ');
  if (operands[last + 1] == '%') return std::nullopt;
  return Part{operands.substr(0, last), operands.substr(last), type};
}

// Each part that is read counts as a variable too, which a store to its neighbour does not set. One
// of another type might be wide enough to.
std::map<IrFunction::Part, IrFunction::Uses> IrFunction::parts_of(const Uses& uses) const {
  std::map<Part, Uses> parts;
  if (uses.size() > kMostUsesForParts) return parts;
  for (const auto& [line, use] : uses) {
    const std::optional<Part> read = use == Use::kRead ? part_at(line) : std::nullopt;
    if (!read || parts.contains(*read)) continue;
    std::erase_if(parts[*read] = uses, [&](const auto& other) {
      const std::optional<Part> part = part_at(other.first);
      return part != read && (other.second == Use::kRead ||
                              (part && part->whole == read->whole && part->type == read->type));
    });
  }
  return parts;
}

IrFunction::Use IrFunction::use_at(std::size_t line) const {
  if (lines_[line].find("@llvm.lifetime.start") != kNotInIr) return Use::kDeclare;
  // A whole structure may be copied unset, and a volatile may be read for no value.
  const IrText type = ir_field(lines_[line], " = load ", " ,");
  if (type != "float" && type != "double" && type != "ptr" && !type.starts_with('i')) {
    return Use::kSet;
  }
  // The setting of a bit-field begins by loading its word and masking it.
  const std::string masked =
      " = and " + std::string(type) + " %" + std::string(ir_field(lines_[line], "%", " ")) + ",";
  for (std::size_t next = line + 1; next < std::min(line + 4, lines_.size()); ++next) {
    if (lines_[next].find(masked) != kNotInIr) return Use::kSet;
  }
  return Use::kRead;
}

// A line that names labels may go to them, and any line goes on to the next of its block.
IrLines IrFunction::successors(std::size_t line) const {
  IrLines next;
  for (const IrText name : ir_names(lines_[line], "label %")) {
    if (const auto found = labels_.find(name); found != labels_.end())
      next.push_back(found->second);
  }
  if (line + 1 < lines_.size() && !lines_[line + 1].empty()) next.push_back(line + 1);
  return next;
}

// The lines that can follow those in `from`, until the variable is declared again.
std::vector<bool> IrFunction::reached(IrLines from, const Uses& uses, bool passes_accesses) const {
  std::vector<bool> seen(lines_.size());
  while (!from.empty()) {
    const std::size_t line = from.back();
    from.pop_back();
    for (const std::size_t next : successors(line)) {
      if (seen[next]) continue;
      seen[next] = true;
      const auto use = uses.find(next);
      if (use == uses.end() || (passes_accesses && use->second != Use::kDeclare)) {
        from.push_back(next);
      }
    }
  }
  return seen;
}

std::vector<IrText> IrFunction::unset_reads() const {
  std::vector<IrText> reads;
  for (const Uses& uses : variables_) {
    const auto those = [&](Use wanted, const std::vector<bool>& among) {
      IrLines lines;
      for (const auto& [line, use] : uses) {
        if (use == wanted && among[line]) lines.push_back(line);
      }
      return lines;
    };
    IrLines declarations = those(Use::kDeclare, std::vector(lines_.size(), true));
    if (declarations.size() > 1) declarations.erase(declarations.begin());  // the alloca
    const std::vector<bool> first = reached(declarations, uses, false);
    const IrLines first_reads = those(Use::kRead, first);
    if (first_reads.empty()) continue;
    const std::vector<bool> after_set = reached(those(Use::kSet, first), uses, true);
    const auto unset =
        std::ranges::find_if(first_reads, [&](std::size_t line) { return !after_set[line]; });
    if (unset != first_reads.end()) reads.push_back(lines_[*unset]);
  }
  return reads;
}

IrText ir_metadata(IrText ir, IrText number) {
  return ir_field(ir, "\n!" + std::string(number) + " = ", "\n");
}

// LLVM writes a backslash as two, and unusual bytes as one with two hexadecimal digits.
std::string ir_string(IrText text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || text[++i] == '\\') {
      plain += text[i];
    } else {
      plain += char(std::stoi(std::string(text.substr(i++, 2)), nullptr, 16));
    }
  }
  return plain;
}

}  // namespace

std::set<std::string> unset_reads(std::string_view ir) {
  std::set<std::string> places;
  for (std::size_t at = 0; (at = ir.find("\ndefine ", at)) != kNotInIr;) {
    const std::size_t start = ir.find('\n', at + 1) + 1;
    const bool has_lines = ir.substr(at, start - at).find(" !dbg ") != kNotInIr;
    at = ir.find("\n}\n", start);
    if (!has_lines) continue;
    for (const IrText read : IrFunction(ir.substr(start, at + 1 - start)).unset_reads()) {
      const IrText location = ir_metadata(ir, ir_field(read, "!dbg !", ","));
      const IrText scope = ir_metadata(ir, ir_field(location, "scope: !", ",)"));
      const IrText file = ir_metadata(ir, ir_field(scope, "file: !", ",)"));
      if (file.empty()) continue;
      places.insert(ir_string(ir_field(file, "filename: \"", "\"")) + ':' +
                    std::string(ir_field(location, "line: ", ",")));
    }
  }
  return places;
}

}  // namespace warpglass::cli
