// The C++ that Verilator writes, taken apart into statements and put together again.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::schedule {

// The design is simulated just as Verilator wrote it, for this reason; none if it has no clock.
struct LeftAsItIs {
  std::string reason;
};

// A signal of one instance, or a temporary. In a statement's text it stands as "@NUMBER#".
using Variable = unsigned;
using Variables = std::set<Variable>;

// The statement that gives a variable its first value, should it become a local. It must come
// before all else that mentions the variable.
std::string start_of(Variable variable);
inline constexpr Variable kStartMark = 1U << 30;

// Removes the identifier or number that `text` starts with, if any, and returns it.
std::string_view take_name(std::string_view& text);

std::string mention_of(Variable variable);
Variables mentions_in(std::string_view text);
bool meet(const Variables& few, const Variables& many);
std::string respelled(std::string_view text, const std::function<std::string(Variable)>& spelling);

inline constexpr const char* kTop = "TOP";  // the scope of all that Verilator has inlined

struct Statement {
  enum class Kind { kSimple, kIf, kLoop, kBlock };

  Kind kind;
  std::string line;  // all of a simple statement; the condition of the others
  std::vector<Statement> body, otherwise;

  // Of a simple statement: what it assigns, and the text of the word or element, as "@7#[2U]".
  std::optional<Variable> written;
  std::string target;

  // It prints, or stops the run.
  bool has_effect() const { return kind == Kind::kSimple && !written && line.starts_with("VL_"); }
  std::string text() const;

  void for_each(const auto& visit) const {
    visit(*this);
    for (const Statement& inner : body) inner.for_each(visit);
    for (const Statement& inner : otherwise) inner.for_each(visit);
  }
};

// A statement of the instance that Verilator calls `scope`.
struct Logic {
  std::string scope;
  Statement statement;
};

// Statements of one instance that run one after another, as text.
struct Run {
  std::string scope, text;
};

// An input that steers much of a lane, as an opcode does, and its usual values. The lane's code is
// compiled again for each, with the input as a constant, so that its decoding folds away.
struct Cases {
  std::string input;
  std::vector<unsigned> values;
};

struct Schedule {
  std::vector<Run> start;             // once, after the initial blocks
  std::vector<Run> edge, after_edge;  // they become rising_edge() and after_edge()
  std::vector<Run> settle;            // they become the model's eval()
  Variables transient;                // they need not outlast the run that computes them
  Cases cases;

  bool is_lazy = false;
  std::map<std::string, std::vector<Run>> functions;  // that the runs call, by name
  std::string members;                                // that they need in the top's class
};

// The files of a verilated design, by name.
using Files = std::map<std::string, std::string>;

class Code {
 public:
  // Throws LeftAsItIs unless all the state changes on the rising edge of clk_i, and all the logic
  // settles in one pass.
  explicit Code(const Files& files);

  // All of it, in an order in which it settles.
  const std::vector<Logic>& combinational() const { return combinational_; }

  // What an edge does: the flip-flops, and between them the logic that they drive.
  const std::vector<Logic>& clocked() const { return clocked_; }

  const Variables& inputs() const { return inputs_; }
  const Variables& outputs() const { return outputs_; }

  // As Verilator has it, and so the same in each function that has a copy of a statement.
  std::string_view name_of(Variable variable) const;

  // It belongs to a call of a function or task, but Verilator has not seen that it is always
  // assigned.
  bool is_of_a_call(Variable variable) const;

  bool is_write_flag(Variable variable) const;

  // It means nothing outside the statements that Verilator made of one expression or call.
  bool is_temporary(Variable variable) const;

  // The files, with the schedule in place of Verilator's own.
  Files with_schedule(const Schedule& schedule) const;

 private:
  struct Function {
    std::string file, module;
    std::size_t start, end;  // of its text in the file
    std::map<std::string, std::string, std::less<>> local_types;
    std::vector<std::string> preamble, lines;
  };
  struct Name {
    enum class Kind { kMember, kLocal, kLabel, kText } kind;
    std::string scope, name, type;
  };
  struct Call {
    const Function& function;
    std::string scope;
    unsigned ordinal;  // among the calls of that scope
  };
  class Writer;

  void find_functions(const std::string& file, std::string_view text);
  void require_one_clock() const;
  void follow_calls(const std::string& function, std::vector<Logic>& logic);
  void add_logic(const Call& call, const std::vector<std::string>& lines,
                 std::vector<Logic>& logic);
  std::string with_numbers(const Call& call, std::string line);
  Variable number_of(const Name& name);

  const Files& files_;
  std::map<std::string, Function, std::less<>> functions_;
  std::map<std::string, std::string> modules_;  // the class of each scope
  std::map<std::string, unsigned> calls_;       // so far, of each scope
  std::vector<Name> names_;
  std::map<std::string, Variable> numbers_;
  std::vector<Logic> combinational_, clocked_;
  Variables inputs_, outputs_;
};

}  // namespace warpglass::schedule
