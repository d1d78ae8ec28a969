#include "sw/ptx/lower.h"

#include <fmt/core.h>

#include "sw/ptx/context.h"

namespace warpglass::ptx {
namespace {

using syntax::kNone;
using syntax::Operand;
using syntax::Statement;
using syntax::Symbol;
using Words = std::vector<Word>;

constexpr unsigned kMaxInlineDepth = 32;
constexpr std::size_t kMaxInlinedInstructions = 100'000;  // after which functions are called
constexpr std::size_t kMaxInstructions = 2'000'000;
constexpr Modifiers kUnsupportedTrap{.mode = isa::mode(isa::TrapMode::kUnsupported)};

void (*rule_for(const Statement& statement))(Context&) {
  static const Rules floating = float_rules();
  static const Rules others = [] {
    Rules all;
    for (auto part : {integer_rules, bit_rules, video_rules, compare_rules, move_rules,
                      memory_rules, warp_rules, matrix_rules, texture_rules}) {
      all.merge(part());
    }
    return all;
  }();
  const bool is_float = std::ranges::any_of(statement.modifiers, [](std::string_view modifier) {
    const auto type = syntax::type_named(modifier);
    return type && type->is_float();
  });
  if (is_float && floating.contains(statement.opcode)) {
    return floating.at(statement.opcode);
  }
  require(others.contains(statement.opcode));
  return others.at(statement.opcode);
}

std::string complaint(const Statement& statement, std::string_view reason) {
  std::string text(statement.opcode);
  for (const std::string_view modifier : statement.modifiers) (text += '.') += modifier;
  return reason.empty() ? text : fmt::format("{} ({})", text, reason);
}

Words concatenate(const std::vector<Words>& lists) {
  Words all;
  for (const Words& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

// Lowers a device function's body, and returns its results.
Words run_function(Frame& frame, std::span<const Word> arguments);

// Control flow and calls. All other statements go to their rules.
class BodyLowering {
 public:
  explicit BodyLowering(Frame& frame)
      : frame_(frame), b_(frame.builder()), linkage_(frame.linkage()), end_(b_.new_block()) {}

  // Leaves the builder where the function returns.
  void run() {
    const std::vector<Statement>& body = frame_.function().body;
    for (std::uint32_t index = 0; index < body.size(); ++index) {
      if (body[index].is_branch_target) {
        b_.jump(block_at(index));
        b_.start(block_at(index));
      }
      b_.routine().blocks[b_.mark().block].keeps_rolled |= body[index].keeps_rolled;
      b_.line = linkage_.line_of(body[index], b_.line);
      lower_or_trap(body[index]);
      if (b_.instructions() > kMaxInstructions) {
        throw TooLarge(fmt::format("exceeds the limit of {} instructions", kMaxInstructions));
      }
    }
    b_.jump(end_);
    b_.start(end_);
  }

 private:
  BlockId block_at(std::uint32_t index) {
    const auto [entry, is_new] = blocks_.try_emplace(index);
    if (is_new) entry->second = b_.new_block();
    return entry->second;
  }

  BlockId label(const Context& c, const Operand& operand) {
    require(c.symbol(operand) != nullptr && c.symbol(operand)->kind == Symbol::kLabel);
    return block_at(c.symbol(operand)->index);
  }

  void branch_if(Word condition, BlockId target) {
    const BlockId next = b_.new_block();
    b_.branch(condition, target, next);
    b_.start(next);
  }

  void stop(Opcode opcode, Modifiers mods = Modifiers{}, std::uint32_t message = 0) {
    b_.stop(opcode, mods, message);
    b_.start(b_.new_block());
  }

  void trap(const std::string& message) {
    stop(Opcode::TRAP, Modifiers{}, linkage_.message(message));
  }

  void or_trap(const Statement& statement, const std::function<void()>& attempt) {
    const Builder::Mark mark = b_.mark();
    try {
      attempt();
    } catch (const Unsupported& error) {
      b_.rewind(mark);
      stop(Opcode::TRAP, kUnsupportedTrap, linkage_.message(complaint(statement, error.what())));
    }
  }

  // A guard becomes a branch round the statement, which if_convert() undoes.
  void lower_or_trap(const Statement& statement) {
    Context c(frame_, statement);
    const auto lower = [&] {
      or_trap(statement, [&] {
        lower_statement(c);
        c.finish();
      });
    };
    if (!statement.guard) return lower();
    or_trap(statement, [&] { b_.when(c.read(*statement.guard, kPred)[0], lower); });
  }

  void lower_statement(Context& c) {
    const std::string_view opcode = c.opcode();
    if (opcode == "bra" || opcode == "ret") {
      c.take("uni");
      b_.jump(opcode == "ret" ? end_ : label(c, c.operand(0)));
      b_.start(b_.new_block());
    } else if (opcode == "exit") {
      stop(Opcode::EXIT);
    } else if (opcode == "trap" || opcode == "brkpt") {
      trap(std::string(opcode));
    } else if (opcode == "call") {
      call(c);
    } else if (opcode == "brx") {
      indexed_branch(c);
    } else if (opcode == ".branchtargets") {
      c.operand(c.operands() - 1);
    } else {
      rule_for(c.statement())(c);
    }
  }

  void indexed_branch(Context& c) {
    c.take("uni");
    c.take_one("idx");
    const Value index = c.source(0, kB32);
    label(c, c.operand(1));
    std::uint64_t number = 0;
    for (const Operand& target : frame_.function().body[c.symbol(c.operand(1))->index].operands) {
      branch_if(b_.compare(Compare::kEq, index, number++), label(c, target));
    }
    trap("brx.idx past the end of its list");
  }

  static bool is_passable(const Symbol* symbol) {
    return symbol != nullptr && symbol->kind <= Symbol::kParam;
  }

  Words argument(Context& c, const Operand& operand) {
    if (is_passable(c.symbol(operand))) return frame_.read(operand.symbol, operand.element);
    const Value value = c.read(operand, operand.kind == Operand::kFloat32 ? kF32 : kB64);
    return {value.begin(), value.end()};
  }

  // call (results), callee, (arguments), prototype
  void call(Context& c) {
    c.take("uni");
    unsigned next = 0;
    const auto list = [&]() -> std::span<const Operand> {
      if (next == c.operands() || c.operand(next).kind != Operand::kList) return {};
      return c.operand(next++).parts;
    };
    const std::span<const Operand> results = list();
    const Operand& callee = c.operand(next++);
    std::vector<Words> arguments;
    for (const Operand& each : list()) arguments.push_back(argument(c, each));
    if (next < c.operands()) c.operand(next);  // the arguments show all that the prototype would
    unsigned result_words = 0;
    for (const Operand& each : results) {
      require(is_passable(c.symbol(each)));
      result_words += c.symbol(each)->words();
    }
    Words returned = invoke(c, callee, arguments, result_words);
    returned.resize(result_words);
    std::span<const Word> rest = returned;
    for (const Operand& each : results) {
      frame_.write(each.symbol, rest, each.element);
      rest = rest.subspan(c.symbol(each)->words());
    }
  }

  Words invoke(Context& c, const Operand& callee, std::vector<Words>& arguments,
               unsigned result_words) {
    const Symbol* symbol = c.symbol(callee);
    if (symbol == nullptr || symbol->kind != Symbol::kFunction) {
      const Value pointer = c.read(callee, kB64);
      const std::size_t functions = linkage_.program().pointed_to.size();
      require(linkage_.calls_pointers());
      b_.when(b_.compare(Compare::kGe, b_.subtract(pointer, 1), functions),
              [&] { trap("a call through a pointer that is not to a function"); });
      return real_call(pointer, 0, concatenate(arguments), result_words);
    }
    if (symbol->index == kNone) return host_call(symbol->name, arguments);
    const syntax::Function& function = linkage_.program().functions[symbol->index];
    require(!function.is_kernel && arguments.size() == function.parameters.size());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      arguments[i].resize(frame_.symbol(function.parameters[i]).words());
    }
    if (frame_.is_inside(function) || frame_.depth() >= kMaxInlineDepth ||
        b_.instructions() > kMaxInlinedInstructions) {
      return real_call(0, linkage_.routine_for(callee.symbol), concatenate(arguments),
                       result_words);
    }
    const isa::Kernel::Line line = b_.line;
    Frame inner(linkage_, b_, function, &frame_);
    Words returned = run_function(inner, concatenate(arguments));
    b_.line = line;
    return returned;
  }

  Words real_call(const Value& pointer, std::uint32_t routine, const Words& arguments,
                  unsigned result_words) {
    const Word area = frame_.reserve(4 * (arguments.size() + result_words), 4);
    frame_.store(area, arguments);
    Instruction& instruction = b_.emit(Opcode::CALL, Modifiers{}, pointer);
    instruction.sources[1] = area;
    instruction.immediate = routine;
    return frame_.load(area, result_words, arguments.size());
  }

  Words host_call(std::string_view name, std::vector<Words>& arguments) {
    const std::optional<isa::Service> service = service_named(name);
    if (!service) throw Unsupported(fmt::format("{} is not defined", name));
    const Word mailbox = immediate(0);
    arguments.resize(std::min<std::size_t>(arguments.size(), isa::kMailboxBytes / 8));
    for (Words& argument : arguments) argument.resize(2);
    frame_.store(mailbox, concatenate(arguments));
    b_.emit(Opcode::SYS, Modifiers{.mode = isa::mode(*service)});
    if (service == isa::Service::kAssertFail) trap("a failed assertion");
    return frame_.load(mailbox, 2);
  }

  Frame& frame_;
  Builder& b_;
  Linkage& linkage_;
  BlockId end_;
  std::unordered_map<std::uint32_t, BlockId> blocks_;  // by statement
};

Words run_function(Frame& frame, std::span<const Word> arguments) {
  for (const syntax::SymbolId id : frame.function().parameters) {
    frame.receive(id, arguments);
    arguments = arguments.subspan(frame.symbol(id).words());
  }
  BodyLowering(frame).run();
  std::vector<Words> results;
  for (const syntax::SymbolId id : frame.function().results) results.push_back(frame.read(id));
  return concatenate(results);
}

void lower_kernel(Linkage& linkage, Builder& b) {
  if (linkage.calls_host()) b.routine().frame_bytes = isa::kMailboxBytes;
  Frame frame(linkage, b, linkage.kernel(), nullptr);
  BodyLowering(frame).run();
  b.stop(Opcode::EXIT);
}

void lower_callee(Linkage& linkage, Builder& b, const Symbol& symbol) {
  if (symbol.index == kNone || linkage.program().functions[symbol.index].is_kernel) {
    const std::string text = fmt::format("call ({} is not defined)", symbol.name);
    return b.stop(Opcode::TRAP, kUnsupportedTrap, linkage.message(text));
  }
  b.routine().frame_base = {.kind = Word::kFrameBase};
  b.routine().frame_bytes = 4;
  Frame frame(linkage, b, linkage.program().functions[symbol.index], nullptr);
  b.line = linkage.line_of(frame.function().body.front(), b.line);
  unsigned words = 0;
  for (const syntax::SymbolId id : frame.function().parameters) words += frame.symbol(id).words();
  const Word area = frame.load(b.routine().frame_base, 1)[0];
  frame.store(area, run_function(frame, frame.load(area, words)), words);
  b.stop(Opcode::RET);
}

}  // namespace

std::vector<Routine> lower(Linkage& linkage) {
  std::vector<Routine> routines;
  while (routines.size() < linkage.routines().size()) {
    const syntax::SymbolId id = linkage.routines()[routines.size()];
    Builder b(routines.emplace_back(Routine{.param_bytes = linkage.param_bytes()}));
    b.line = linkage.line_of(linkage.kernel().body.front(), {});
    if (routines.size() == 1) {
      lower_kernel(linkage, b);
    } else {
      lower_callee(linkage, b, linkage.program().symbols[id]);
    }
  }
  return routines;
}

}  // namespace warpglass::ptx
