// How Code writes a schedule back as C++.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "base/support/text.h"
#include "tb/schedule/code.h"

namespace warpglass::schedule {
namespace {

constexpr const char* kPreamble = R"(#include <array>
#include <span>
#include "Vtop__Syms.h"
template <typename Module> using Instances = std::span<Module Vtop__Syms::* const>;
)";

// The functions of Verilator's own schedule.
constexpr std::array kScheduleJobs = {"___ico_",       "___act_",         "___nba_",
                                      "___stl_",       "___eval_ico",     "___eval_act",
                                      "___eval_nba",   "___eval_stl",     "___eval_triggers",
                                      "___eval_phase", "___dump_triggers"};

// The members that are left with only a declaration and a first value: the wires that have become
// locals, and each lane's own names for its temporaries. A large chip makes thousands of lanes.
void drop_unused_members(Files& files) {
  const auto for_each_name = [](std::string_view text, const auto& visit) {
    while (!text.empty()) {
      const std::string_view name = take_name(text);
      if (name.empty()) {
        text.remove_prefix(1);
      } else if (name.starts_with("__") || name.find("__DOT__") != name.npos) {
        visit(name);
      }
    }
  };
  std::map<std::string, unsigned, std::less<>> mentions;
  std::set<std::string, std::less<>> reset;
  for (const auto& [file, text] : files) {
    if (!file.ends_with(".h") && !file.ends_with(".cpp")) continue;
    for (const std::string_view line : split(text, '\n')) {
      const bool is_reset = line.find("VL_RAND_RESET_") != line.npos && line.ends_with(';');
      for_each_name(line, [&](std::string_view name) {
        ++mentions[std::string(name)];
        if (is_reset) reset.emplace(name);
      });
    }
  }
  for (auto& [file, text] : files) {
    std::string kept;
    for (const std::string_view line : split(text, '\n')) {
      bool is_unused = false;
      for_each_name(line, [&](std::string_view name) {
        is_unused |= reset.contains(name) && mentions.find(name)->second == 2;
      });
      if (!is_unused) (kept += line) += '\n';
    }
    text = std::move(kept);
  }
}

}  // namespace

// Makes a function of each run. Runs that differ only in their instance share one.
class Code::Writer {
 public:
  Writer(const Code& code, const Schedule& schedule) : code_(code), schedule_(schedule) {
    const auto count = [this](const std::vector<Run>& runs) {
      for (const Run& run : runs) {
        for (const Variable variable : mentions_in(run.text)) ++runs_mentioning_[variable];
      }
    };
    count(schedule.edge);
    count(schedule.settle);
    for (const auto& [name, runs] : schedule.functions) count(runs);
  }

  // Runs that follow each other and share a function are one call, which loops over the instances.
  std::string calls_of(const std::vector<Run>& runs) {
    if (schedule_.is_lazy) return plain_calls_of(runs);
    std::vector<std::pair<std::string, std::vector<std::string>>> calls;
    for (const Run& run : runs) {
      const std::string function = function_of(run);
      if (calls.empty() || calls.back().first != function) calls.push_back({function, {}});
      calls.back().second.push_back("&Vtop__Syms::" + run.scope);
    }
    std::string text;
    for (const auto& [function, instances] : calls) {
      text += fmt::format(
          "{{\nstatic constexpr std::array kAll{{{}}};\n{}(vlSelf->vlSymsp, kAll);\n}}\n",
          fmt::join(instances, ", "), function);
    }
    return text;
  }

  const std::string& functions() const { return functions_; }

  // Verilator's locals that one run computes for another, as members of each class.
  const std::map<std::string, std::set<std::string>>& new_members() const { return new_members_; }

 private:
  std::string body_of(const Run& run) {
    locals_.clear();
    inputs_.clear();
    declarations_.clear();
    identity_.clear();
    return respelled(run.text, [&](Variable variable) { return spelling(variable, run.scope); });
  }

  std::string plain_calls_of(const std::vector<Run>& runs) {
    std::string calls;
    for (const Run& run : runs) {
      const std::string body = body_of(run);
      const std::string block = "auto* const vlSymsp = vlSelf->vlSymsp;\n" + declarations_ + body;
      if (runs.size() == 1) return block;
      const std::size_t number = functions_.size();
      functions_ +=
          fmt::format("[[gnu::noinline]] static void run_{}(Vtop___024root* vlSelf) {{\n{}}}\n\n",
                      number, block);
      calls += fmt::format("run_{}(vlSelf);\n", number);
    }
    return calls;
  }

  std::string function_of(const Run& run) {
    const std::string body = body_of(run);
    const std::string& module = code_.modules_.at(run.scope);
    identity_ += module + body;
    std::erase(identity_, ' ');  // Verilator breaks its lines by the lengths of names
    const auto [entry, is_new] = names_.emplace(identity_, fmt::format("run_{}", names_.size()));
    const std::string& name = entry->second;
    const bool has_cases = !schedule_.cases.input.empty() &&
                           body.find("input_" + schedule_.cases.input) != std::string::npos;
    if (is_new) {
      functions_ += fmt::format(
          "{}static void {}(Vtop__Syms* vlSymsp, Instances<{}> instances) {{\n{}"
          "for (const auto instance : instances) {{\n"
          "auto* const vlSelf = &(vlSymsp->*instance);\n{}{}}}\n}}\n\n",
          has_cases ? "template <int kCase> " : "", name, module, fmt::join(inputs_, ""),
          declarations_, body);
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
  bool is_local(Variable variable) {
    return code_.names_[variable].kind == Name::Kind::kLabel ||
           (runs_mentioning_[variable] == 1 &&
            (code_.is_temporary(variable) || schedule_.transient.contains(variable)));
  }

  std::string as_member(const Name& name, const std::string& scope) const {
    return name.scope == scope ? "vlSelf->" + name.name
                               : fmt::format("vlSymsp->{}.{}", name.scope, name.name);
  }

  // A wire takes its member's value, for the sake of words that nothing assigns.
  std::string first_value(Variable variable, const std::string& scope) const {
    return code_.is_temporary(variable) ? "{}" : as_member(code_.names_[variable], scope);
  }

  std::string spelling(Variable variable, const std::string& scope) {
    if ((variable & kStartMark) != 0) {
      variable &= ~kStartMark;
      if (!is_local(variable)) return "";
      return spelling(variable, scope) + " = " + first_value(variable, scope) + ";\n";
    }
    const Name& name = code_.names_[variable];
    if (name.kind == Name::Kind::kText) return name.name;
    std::string member = as_member(name, scope);
    // The design's inputs are the same for all lanes, and so is what the compiler can make of them.
    if (scope != kTop && code_.inputs_.contains(variable)) {
      const bool is_case = name.name == schedule_.cases.input;
      inputs_.insert(fmt::format("const auto input_{} = {}{};\n", name.name,
                                 is_case ? "kCase >= 0 ? unsigned(kCase) : " : "", member));
      return "input_" + name.name;
    }
    if (!is_local(variable)) {
      if (name.kind == Name::Kind::kLocal) {
        new_members_[code_.modules_.at(name.scope)].insert(name.type + name.name + "{};\n");
      }
      return member;
    }
    const auto [entry, is_new] = locals_.emplace(variable, fmt::format("v{}", locals_.size()));
    if (!is_new || name.kind == Name::Kind::kLabel) return entry->second;

    // Verilator's own temporaries for delayed writes are assigned before they are read.
    const bool starts_later = runs_mentioning_.contains(variable | kStartMark) ||
                              name.name.starts_with("__Vdly") || schedule_.is_lazy;
    declarations_ += fmt::format(
        "{} {}{};\n", name.kind == Name::Kind::kMember ? "decltype(" + member + ")" : name.type,
        entry->second, starts_later ? "" : "{}");
    // Each instance has names of its own for temporaries, which must not part their code.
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
  std::set<std::string> inputs_;
  std::string declarations_, identity_;
};

Files Code::with_schedule(const Schedule& schedule) const {
  Writer writer(*this, schedule);
  std::string declarations, text;
  const auto define = [&](const std::string& name, const std::vector<Run>& runs) {
    declarations += fmt::format("static void {}(Vtop___024root*);\n", name);
    text += fmt::format("void {}(Vtop___024root* vlSelf) {{\n{}}}\n", name, writer.calls_of(runs));
  };
  define("rising_edge", schedule.edge);
  define("after_edge", schedule.after_edge);
  for (const auto& [name, runs] : schedule.functions) define(name, runs);

  Files files = files_;
  for (const auto& [name, function] : functions_) {
    const std::string_view job = std::string_view(name).substr(function.module.size());
    const bool settles = job == "___eval" || job == "___eval_settle";
    if (settles) {
      text += fmt::format("void {}(Vtop___024root* vlSelf) {{\n{}}}\n", name,
                          writer.calls_of(job == "___eval" ? schedule.settle : schedule.start));
    }
    if (settles ||
        std::ranges::any_of(kScheduleJobs, [&](auto old) { return job.starts_with(old); })) {
      std::fill_n(&files[function.file][function.start], function.end - function.start, ' ');
    }
  }
  files["Vtop__schedule.cpp"] = kPreamble + declarations + writer.functions() + text;

  auto new_members = writer.new_members();
  new_members["Vtop___024root"].insert(schedule.members);
  for (const auto& [module, members] : new_members) {
    constexpr std::string_view kPlace = "// INTERNAL VARIABLES\n";
    std::string& header = files.at(module + ".h");
    header = replace_all(header, kPlace, fmt::format("{}{}", kPlace, fmt::join(members, "")));
  }
  drop_unused_members(files);
  return files;
}

}  // namespace warpglass::schedule
