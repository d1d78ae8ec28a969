// How Code reads Verilator's C++. Whatever it does not know, it refuses.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/support/text.h"
#include "tb/schedule/code.h"

namespace warpglass::schedule {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;
constexpr const char* kEval = "Vtop___024root___eval";

// Verilator's helpers that change nothing but a result. Those that give a wide one write it into
// an argument.
constexpr std::array kKnownHelpers = {
    "ADD",     "SUB",    "MUL",    "DIV",    "MODDIV", "POW",     "NEGATE",  "AND",
    "OR",      "XOR",    "NOT",    "EQ",     "NEQ",    "LT",      "GT",      "RED",
    "COUNT",   "ONEHOT", "SEL",    "BITSEL", "SHIFT",  "EXTEND",  "CONCAT",  "REPLICATE",
    "STREAM",  "COND",   "ZERO",   "SET",    "CONST",  "ALLONES", "ASSIGN",  "CLOG2",
    "MOSTSET", "TIME",   "WRITEF", "STOP",   "FINISH", "LIKELY",  "UNLIKELY"};

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view trimmed(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

// The parts of "F(a, G(b, c));" between its commas.
std::vector<std::string_view> arguments_of(std::string_view call) {
  std::vector<std::string_view> arguments;
  for (std::size_t at = call.find('(') + 1, start = at, depth = 1; depth != 0; ++at) {
    depth += (call[at] == '(') - (call[at] == ')');
    if (depth > 1 || (depth == 1 && call[at] != ',')) continue;
    arguments.push_back(trimmed(call.substr(start, at - start)));
    start = at + 1;
  }
  return arguments;
}

std::string_view target_of(std::string_view line) {
  if (line.starts_with('@')) return line.substr(0, line.find(" = "));
  for (const char* start : {"goto ", "VL_WRITEF", "VL_STOP", "VL_FINISH"}) {
    if (line.starts_with(start)) return {};
  }
  if (!line.starts_with("VL_")) throw LeftAsItIs{fmt::format("the statement {}", line)};
  const std::vector<std::string_view> arguments = arguments_of(line);
  if (line.starts_with("VL_ASSIGNSEL") || line.starts_with("VL_ASSIGNBIT")) {
    const bool has_value = line[line.find('(') - 1] != 'O';  // "_WO" sets the bit to one
    return arguments[arguments.size() - 1 - has_value];
  }
  const auto result = std::ranges::find(arguments, '@', [](auto text) { return text.front(); });
  if (result == arguments.end()) throw LeftAsItIs{fmt::format("the statement {}", line)};
  return *result;
}

using Lines = std::span<const std::string>;

std::vector<Statement> take_statements(Lines& lines);

// `head` has been taken from `lines` already.
Statement take_statement(std::string_view head, Lines& lines) {
  if (head.ends_with("#: ;")) return {Statement::Kind::kSimple, std::string(head)};  // a label
  if (!head.ends_with('{')) {
    Statement simple{Statement::Kind::kSimple, std::string(head)};
    simple.target = target_of(head);
    if (!simple.target.empty()) simple.written = std::stoi(simple.target.substr(1));
    return simple;
  }
  head.remove_suffix(1);
  Statement compound{take(head, "if ")      ? Statement::Kind::kIf
                     : take(head, "while ") ? Statement::Kind::kLoop
                                            : Statement::Kind::kBlock,
                     std::string(trimmed(head)), take_statements(lines)};
  if (lines.empty() || (compound.kind == Statement::Kind::kBlock && !head.empty())) {
    throw LeftAsItIs{fmt::format("the statement {}", head)};
  }
  std::string_view end = lines.front();
  lines = lines.subspan(1);
  if (take(end, "} else ")) {
    Statement other = take_statement(end, lines);
    if (other.kind == Statement::Kind::kBlock) {
      compound.otherwise = std::move(other.body);
    } else {
      compound.otherwise.push_back(std::move(other));
    }
  }
  return compound;
}

std::vector<Statement> take_statements(Lines& lines) {
  std::vector<Statement> statements;
  while (!lines.empty() && !lines.front().starts_with('}')) {
    const std::string& head = lines.front();
    lines = lines.subspan(1);
    statements.push_back(take_statement(head, lines));
  }
  return statements;
}

// Of a line that sets a trigger, the signals and operators alone: "clk_i&~clk_i" for its rise.
std::string edge_in(std::string_view line) {
  std::string edge;
  for (line.remove_prefix(line.find('U', line.find("__VactTriggered")) + 1); !line.empty();) {
    const std::string_view name = take_name(line);
    if (name.empty()) {
      if (std::string_view("&|~^!").find(line.front()) != kNowhere) edge += line.front();
      line.remove_prefix(1);
    } else if (name.starts_with("__Vtrig")) {
      edge += name.find("TOP__clk_i") != kNowhere    ? "clk_i"
              : name.find("TOP__rst_ni") != kNowhere ? "rst_ni"
                                                     : name;
    } else if (name != "IData" && !name.starts_with("vlSelf")) {
      edge += name;
    }
  }
  return edge;
}

// "top.g_lane[0].u_fma." for "TOP__top__DOT__g_lane__BRA__0__KET____DOT__u_fma".
std::string path_of(const std::string& scope) {
  const std::string path =
      replace_all(scope.substr(std::string_view("TOP__").size()), "__DOT__", ".");
  return replace_all(replace_all(path, "__BRA__", "["), "__KET__", "]") + '.';
}

}  // namespace

Code::Code(const Files& files) : files_(files), modules_{{kTop, "Vtop___024root"}} {
  for (const auto& [file, text] : files) {
    if (file.ends_with(".cpp")) find_functions(file, text);
  }
  require_one_clock();
  follow_calls(kEval + std::string("_stl"), combinational_);

  // Before anything else, eval() copies the signals that $past and properties read.
  const Function& eval = functions_.at(kEval);
  std::vector<std::string> samples = eval.preamble;
  std::erase_if(samples,
                [](const std::string& line) { return line.find("__Vsampled") == kNowhere; });
  add_logic({eval, kTop, 0}, samples, combinational_);

  follow_calls(kEval + std::string("_nba"), clocked_);

  // Verilator declares a port as in "VL_IN8(&op_i,7,0);".
  for (std::string_view line : split(files.at("Vtop.h"), '\n')) {
    line = trimmed(line);
    if (!line.starts_with("VL_IN") && !line.starts_with("VL_OUT")) continue;
    Variables& ports = line.starts_with("VL_IN") ? inputs_ : outputs_;
    line.remove_prefix(line.find('&') + 1);
    ports.insert(number_of({Name::Kind::kMember, kTop, std::string(take_name(line))}));
  }
}

// A function starts and ends at the margin. Its statements are joined into one line each.
void Code::find_functions(const std::string& file, std::string_view text) {
  Function* function = nullptr;
  std::vector<std::string>* part = nullptr;
  std::string statement;
  for (const std::string_view line : split(text, '\n')) {
    const std::size_t at = line.data() - text.data(), parameter = line.find("* vlSelf) {");
    if (function == nullptr) {
      if (parameter == kNowhere) continue;
      const std::size_t open = line.find('('), name = line.rfind(' ', open) + 1;
      function = &functions_[std::string(line.substr(name, open - name))];
      *function = {file, std::string(line.substr(open + 1, parameter - open - 1)), at};
      part = nullptr;
    } else if (line == "}") {
      std::exchange(function, nullptr)->end = at + line.size();
    } else if (trimmed(line).starts_with("// ")) {
      if (line.ends_with("// Init")) part = &function->preamble;
      if (line.ends_with("// Body")) part = &function->lines;
    } else if (part != nullptr && !line.starts_with('#') && !trimmed(line).empty()) {
      statement += statement.empty() ? "" : " ";
      statement += trimmed(line);
      if (std::string_view(";{}").find(statement.back()) == kNowhere) continue;
      if (part == &function->preamble && statement.find_first_of("=(}") == kNowhere) {
        const std::size_t name = statement.rfind(' ') + 1;
        function->local_types[statement.substr(name, statement.size() - name - 1)] =
            statement.substr(0, name);
      }
      part->push_back(std::exchange(statement, {}));
    }
  }
}

// An asynchronous reset does no harm, since rst_ni is low from the start and never falls again.
void Code::require_one_clock() const {
  const std::string rise = "clk_i&~clk_i", fall = "~rst_ni&rst_ni";  // now, and before
  unsigned number = 0;
  for (const std::string& line : functions_.at(kEval + std::string("_triggers__act")).lines) {
    if (line.find("__VactTriggered") == kNowhere) continue;
    const std::string edge = edge_in(line);
    // Later Verilators give each edge a trigger of its own, and test a mask of them.
    const auto waits_only_for_it = [&](const std::string& test) {
      return test.starts_with(fmt::format("if (({}ULL", 1U << number)) ||
             test.find(fmt::format(".at({}U)", number)) != kNowhere;
    };
    if (edge != rise && edge != rise + '|' + fall && edge != fall + '|' + rise &&
        (edge != fall || std::ranges::any_of(functions_.at(kEval + std::string("_nba")).lines,
                                             waits_only_for_it))) {
      throw LeftAsItIs{"a combinational loop, or an edge other than the rise of clk_i"};
    }
    ++number;
  }
  if (number == 0) throw LeftAsItIs{};
  if (functions_.contains(kEval + std::string("_postponed")))
    throw LeftAsItIs{"$strobe or $monitor"};
}

// Each line is a call, as in "F(vlSelf);" or "F((&vlSymsp->SCOPE));", or asks which trigger fired.
void Code::follow_calls(const std::string& function, std::vector<Logic>& logic) {
  const auto caller = functions_.find(function);
  if (caller == functions_.end()) return;
  for (std::string_view line : caller->second.lines) {
    if (line == "}" || (line.starts_with("if ") && line.find("Triggered") != kNowhere)) continue;
    const auto callee = functions_.find(take_name(line));
    if (callee == functions_.end()) throw LeftAsItIs{fmt::format("a statement of {}", function)};
    if (callee->first.starts_with(kEval)) {
      follow_calls(callee->first, logic);
      continue;
    }
    const std::string scope(take(line, "((&vlSymsp->") ? take_name(line) : kTop);
    modules_[scope] = callee->second.module;
    add_logic({callee->second, scope, ++calls_[scope]}, callee->second.lines, logic);
  }
}

void Code::add_logic(const Call& call, const std::vector<std::string>& lines,
                     std::vector<Logic>& logic) {
  std::vector<std::string> numbered;
  numbered.reserve(lines.size());
  for (const std::string& line : lines) numbered.push_back(with_numbers(call, line));
  Lines rest = numbered;
  for (Statement& statement : take_statements(rest)) {
    logic.push_back({call.scope, std::move(statement)});
  }
}

std::string Code::with_numbers(const Call& call, std::string line) {
  // A message asks its instance for its path, so that all instances have the same code.
  if (call.scope != kTop && line.find("%N") != kNowhere) {
    const std::string shorter = replace_all(line, "%N" + path_of(call.scope), "%N");
    if (shorter != line) line = replace_all(shorter, "vlSymsp->name()", "vlSelf->name()");
  }

  std::string numbered;
  for (std::string_view rest = line; !rest.empty();) {
    std::optional<Name> found;
    const std::string_view start = rest, word = take_name(rest);
    if (start.front() == '"') {
      std::size_t end = 1;
      while (rest.at(end) != '"') end += rest[end] == '\\' ? 2 : 1;
      found = {Name::Kind::kText, "", std::string(rest.substr(0, end + 1))};
      rest.remove_prefix(end + 1);
    } else if (word.empty()) {
      rest.remove_prefix(1);
    } else if (word.starts_with("vlS") && (take(rest, "->") || take(rest, "."))) {
      const std::string member(take_name(rest));
      if (word == "vlSymsp" && member.starts_with("TOP") && take(rest, ".")) {
        found = {Name::Kind::kMember, member, std::string(take_name(rest))};
      } else if (word != "vlSymsp" && !rest.starts_with('(')) {
        found = {Name::Kind::kMember, call.scope, member};
      }
    } else if (word.starts_with("__Vlabel")) {
      found = {Name::Kind::kLabel, call.scope, fmt::format("{}__{}", word, call.ordinal)};
    } else if (const auto local = call.function.local_types.find(word);
               local != call.function.local_types.end()) {
      found = {Name::Kind::kLocal, call.scope, fmt::format("{}__{}", word, call.ordinal),
               local->second};
    } else if (word.starts_with("VL_") && std::ranges::none_of(kKnownHelpers, [&](auto helper) {
                 return word.substr(3).starts_with(helper);
               })) {
      throw LeftAsItIs{std::string(word)};
    }

    if (!found) {
      numbered += start.substr(0, start.size() - rest.size());
      continue;
    }
    if (rest.starts_with('.') || rest.starts_with("->") || found->name == "clk_i") {
      throw LeftAsItIs{fmt::format("this use of {}", found->name)};
    }
    numbered += mention_of(number_of(*found));
  }
  return numbered;
}

Variable Code::number_of(const Name& name) {
  const auto [entry, is_new] = numbers_.emplace(name.scope + '.' + name.name, names_.size());
  if (is_new) names_.push_back(name);
  return entry->second;
}

std::string_view Code::name_of(Variable variable) const {
  const Name& name = names_[variable];
  return std::string_view(name.name).substr(
      0, name.kind == Name::Kind::kLocal ? name.name.rfind("__") : kNowhere);
}

bool Code::is_of_a_call(Variable variable) const {
  const Name& name = names_[variable];
  return name.kind == Name::Kind::kMember &&
         (name.name.starts_with("__Vfunc_") || name.name.starts_with("__Vtask_"));
}

bool Code::is_write_flag(Variable variable) const {
  return name_of(variable).starts_with("__Vdlyvset") || name_of(variable).starts_with("__VdlySet");
}

// A __Vlvbound holds a value on its way into a select that could be out of range.
bool Code::is_temporary(Variable variable) const {
  const Name& name = names_[variable];
  return name.kind != Name::Kind::kMember || is_of_a_call(variable) ||
         name.name.find("__Vlvbound") != kNowhere;
}

}  // namespace warpglass::schedule
