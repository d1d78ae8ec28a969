// How Code writes a schedule back as C++.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/support/text.h"
#include "tb/schedule/code.h"

namespace warpglass::schedule {
namespace {

// The functions of Verilator's own schedule.
constexpr std::array kScheduleJobs = {"___ico_",       "___act_",         "___nba_",
                                      "___stl_",       "___eval_ico",     "___eval_act",
                                      "___eval_nba",   "___eval_stl",     "___eval_triggers",
                                      "___eval_phase", "___dump_triggers"};

}  // namespace

// Makes a function of each run. Runs that differ only in their instance share one.
class Code::Writer {
 public:
  Writer(const Code& code, const Schedule& schedule) : code_(code), schedule_(schedule) {
    for (const std::vector<Run>* runs : {&schedule.edge, &schedule.settle}) {
      for (const Run& run : *runs) {
        for (const Variable variable : mentions_in(run.text)) ++runs_mentioning_[variable];
      }
    }
  }

  std::string calls_of(const std::vector<Run>& runs) {
    std::string calls;
    for (const Run& run : runs) {
      calls += fmt::format("  {}(&vlSelf->vlSymsp->{});\n", function_of(run), run.scope);
    }
    return calls;
  }

  const std::string& functions() const { return functions_; }

  // Verilator's locals that one run computes for another, as members of each class.
  const std::map<std::string, std::set<std::string>>& new_members() const { return new_members_; }

 private:
  std::string function_of(const Run& run) {
    locals_.clear();
    declarations_.clear();
    identity_.clear();
    const std::string body =
        respelled(run.text, [&](Variable variable) { return spelling(variable, run.scope); });
    const std::string& module = code_.modules_.at(run.scope);
    identity_ += module + body;
    std::erase(identity_, ' ');  // Verilator breaks its lines by the lengths of names
    const auto [entry, is_new] = names_.emplace(identity_, fmt::format("run_{}", names_.size()));
    const std::string& name = entry->second;
    const bool has_cases = body.find("kCase") != std::string::npos;
    if (is_new) {
      functions_ += fmt::format(
          "{}static void {}({}* vlSelf) {{\n"
          "Vtop__Syms* const __restrict vlSymsp = vlSelf->vlSymsp;\n{}{}}}\n\n",
          has_cases ? "template <int kCase> " : "", name, module, declarations_, body);
      if (has_cases) functions_ += chooser_of(name);
    }
    return has_cases ? fmt::format("{}_for(vlSelf->{})", name, schedule_.cases.input) : name;
  }

  std::string chooser_of(const std::string& function) const {
    std::string text =
        fmt::format("static auto {}_for(unsigned value) {{\nswitch (value) {{\n", function);
    for (const unsigned value : schedule_.cases.values) {
      text += fmt::format("case {0}: return &{1}<{0}>;\n", value, function);
    }
    return text + fmt::format("default: return &{}<-1>;\n}}\n}}\n\n", function);
  }

  // A variable that lives in one run is a local, so that the compiler can keep it in a register.
  std::string spelling(Variable variable, const std::string& scope) {
    const Name& name = code_.names_[variable];
    if (name.kind == Name::Kind::kText) return name.name;
    const std::string member = name.scope == scope
                                   ? "vlSelf->" + name.name
                                   : fmt::format("vlSymsp->{}.{}", name.scope, name.name);
    if (name.scope == kTop && scope != kTop && name.name == schedule_.cases.input) {
      return fmt::format("(kCase < 0 ? {} : kCase)", member);
    }
    const bool is_local =
        name.kind == Name::Kind::kLabel ||
        (runs_mentioning_[variable] == 1 &&
         (code_.is_temporary(variable) || schedule_.transient.contains(variable)));
    if (!is_local) {
      if (name.kind == Name::Kind::kLocal) {
        new_members_[code_.modules_.at(name.scope)].insert(name.type + name.name + "{};\n");
      }
      return member;
    }
    const auto [entry, is_new] = locals_.emplace(variable, fmt::format("v{}", locals_.size()));
    if (!is_new || name.kind == Name::Kind::kLabel) return entry->second;
    const bool has_member = name.kind == Name::Kind::kMember;
    const std::string first_value = schedule_.whole.contains(variable) ? ""
                                    : has_member                       ? " = " + member
                                                                       : "{}";
    declarations_ += fmt::format("{} {}{};\n", has_member ? "decltype(" + member + ")" : name.type,
                                 entry->second, first_value);
    // Verilator numbers the temporaries of each instance apart, which must not part their code.
    identity_ += code_.is_temporary(variable) ? name.type : member;
    return entry->second;
  }

  const Code& code_;
  const Schedule& schedule_;
  std::map<Variable, unsigned> runs_mentioning_;
  std::map<std::string, std::string> names_;  // of the functions, by what they do
  std::string functions_;
  std::map<std::string, std::set<std::string>> new_members_;

  // Of the function that is being written
  std::map<Variable, std::string> locals_;
  std::string declarations_, identity_;
};

Files Code::with_schedule(const Schedule& schedule) const {
  Writer writer(*this, schedule);
  const std::string settle_calls = writer.calls_of(schedule.settle);
  const std::string edge_calls = writer.calls_of(schedule.edge);

  Files files = files_;
  std::string text = "#include \"Vtop__Syms.h\"\n\n" + writer.functions();
  for (const auto& [name, function] : functions_) {
    const std::string_view job = std::string_view(name).substr(function.module.size());
    const bool settles = job == "___eval" || job == "___eval_settle";
    if (settles) {
      text += fmt::format("void {}(Vtop___024root* vlSelf) {{\n{}}}\n", name, settle_calls);
    }
    if (settles ||
        std::ranges::any_of(kScheduleJobs, [&](auto old) { return job.starts_with(old); })) {
      std::fill_n(&files[function.file][function.start], function.end - function.start, '\n');
    }
  }
  files["Vtop__schedule.cpp"] =
      text + fmt::format("static void rising_edge(Vtop___024root* vlSelf) {{\n{}{}}}\n", edge_calls,
                         settle_calls);

  for (const auto& [module, members] : writer.new_members()) {
    constexpr std::string_view kPlace = "// INTERNAL VARIABLES\n";
    std::string& header = files.at(module + ".h");
    header = replace_all(header, kPlace, fmt::format("{}{}", kPlace, fmt::join(members, "")));
  }
  return files;
}

}  // namespace warpglass::schedule
