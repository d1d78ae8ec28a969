#include "tb/waves/outline.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/support/text.h"

namespace warpglass::units {
namespace {

// N for a name that starts with "sN_", or else 0.
unsigned stage_in_name(const std::string& name) {
  unsigned stage = 0;
  char next = 0;
  return std::sscanf(name.c_str(), "s%3u%c", &stage, &next) == 2 && next == '_' ? stage : 0;
}

bool has_stages(const Scope& module) {
  return std::ranges::any_of(module.declarations, [](const Declaration& declaration) {
    return !declaration.is_port && (declaration.stage != 0 || stage_in_name(declaration.name) != 0);
  });
}

// Two blocks may each declare the same name.
const Declaration* find_declaration(const std::vector<Declaration>& declarations,
                                    const std::string& name, const std::string& block = "") {
  const Declaration* found = nullptr;
  for (const Declaration& declaration : declarations) {
    if (declaration.name != name) continue;
    if (found == nullptr || declaration.block == block) found = &declaration;
  }
  return found;
}

SignalRole::Kind kind_of(const Declaration& variable, const Scope& module) {
  using Kind = SignalRole::Kind;
  const std::string& name = variable.name;
  if (variable.is_port) return Kind::kPort;
  if (name.ends_with("_q")) return Kind::kRegister;
  const bool is_input_of_register =
      name.ends_with("_d") &&
      find_declaration(module.declarations, name.substr(0, name.size() - 1) + 'q') != nullptr;
  return is_input_of_register || name.starts_with("unused") ? Kind::kPlumbing : Kind::kWire;
}

// One step of a signal's name, as "term[2]".
struct Step {
  Step(std::string_view name, std::string_view part)
      : word(part.substr(0, part.find('['))),
        end(part.data() + part.size() - name.data()),
        is_last(end == name.size()) {
    for (auto at = part.find('['); at != std::string_view::npos; at = part.find('[', at + 1)) {
      indices.push_back(std::strtoul(std::string(part.substr(at + 1)).c_str(), nullptr, 10));
    }
  }

  std::string word;
  std::size_t end;
  bool is_last;
  std::vector<std::size_t> indices;
};

}  // namespace

std::string hexadecimal(std::string_view binary) {
  std::string digits;
  unsigned digit = 0;
  for (std::size_t left = binary.size(); left > 0; --left) {
    digit = 2 * digit + (binary[binary.size() - left] == '1' ? 1 : 0);
    if (left % 4 == 1) digits += "0123456789abcdef"[std::exchange(digit, 0)];
  }
  return digits;
}

std::string name_of(const std::string& binary, const EnumNames& names) {
  const auto name = names.find(std::strtoull(binary.c_str(), nullptr, 2));
  return name != names.end() ? name->second : hexadecimal(binary);
}

Outline::Outline(const SourceList& sources, std::string top)
    : scopes_(read_scopes(sources)), top_(std::move(top)) {
  scopes_.try_emplace(top_);
}

const Typedef* Outline::type_of(const Declaration& declaration, const Scope*& scope) const {
  std::vector<const Scope*> homes;
  if (declaration.package.empty()) homes.push_back(scope);
  for (const auto& [name, other] : scopes_) {
    if (declaration.package.empty() ? std::ranges::count(scope->imports, name) != 0
                                    : name == declaration.package) {
      homes.push_back(&other);
    }
  }
  for (const Scope* home : homes) {
    const auto type = home->typedefs.find(declaration.type);
    if (type == home->typedefs.end() || &type->second.base == &declaration) continue;
    scope = home;
    return type->second.base.type.empty() ? &type->second : type_of(type->second.base, scope);
  }
  return nullptr;
}

SignalRole Outline::role_of(std::string_view name) const {
  SignalRole role;
  const Scope* scope = &scopes_.at(top_);
  const Typedef* type = nullptr;
  std::string block;
  std::vector<std::size_t> indices;  // that are not yet in the order
  bool is_plumbing = false;

  const auto enter_stage = [&](unsigned stage) {
    role.stage = stage;
    role.pipeline_end = role.instance_end;
    role.nesting = 0;
    const auto description = scope->stages.find(stage);
    role.stage_description = description != scope->stages.end() ? description->second : "";
  };

  for (const std::string_view part : split(name, '.')) {
    const Step step(name, part);
    const bool is_member = role.variable_end != 0;
    const Declaration* found = !is_member ? find_declaration(scope->declarations, step.word, block)
                               : type != nullptr ? find_declaration(type->members, step.word)
                                                 : nullptr;
    Declaration declaration = found != nullptr ? *found : Declaration();
    declaration.name = step.word;
    const bool is_placed =
        declaration.is_port || (is_member && found != nullptr && role.stage != 0);
    const unsigned named_stage = is_placed ? 0 : stage_in_name(step.word);
    indices.insert(indices.end(), step.indices.begin(), step.indices.end());
    is_plumbing |= declaration.is_for_checks || step.word.starts_with("unnamedblk");

    if (found == nullptr && !is_member && !step.is_last && !step.word.ends_with("_q")) {
      block = step.word;
      if (named_stage != 0) enter_stage(named_stage);
      continue;
    }
    role.order.push_back(declaration.place);
    role.order.insert(role.order.end(), indices.begin(), indices.end());
    indices.clear();
    role.remark = declaration.remark;

    // A block's name counts for more than a banner, and a signal's own for most.
    if (named_stage != 0) {
      enter_stage(named_stage);
    } else if (!is_member && !declaration.is_port && declaration.stage != 0 && role.stage == 0) {
      enter_stage(declaration.stage);
    }

    if (const auto module = scopes_.find(declaration.type); module != scopes_.end()) {
      scope = &module->second;
      block.clear();
      role.instance_end = step.end + 1;
      ++role.nesting;
      if (has_stages(*scope)) role.stage = 0;
      is_plumbing |= role.stage != 0 && declaration.type.starts_with("wg_");
      continue;
    }
    if (!is_member) {
      role.variable_end = step.end;
      role.kind = kind_of(declaration, *scope);
    }
    type = type_of(declaration, scope);
  }
  if (is_plumbing) role.kind = SignalRole::Kind::kPlumbing;
  if (type != nullptr && !type->names.empty()) role.names = &type->names;
  return role;
}

}  // namespace warpglass::units
