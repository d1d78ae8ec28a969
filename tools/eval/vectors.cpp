#include "tools/eval/vectors.h"

#include <map>

namespace warpglass::eval {
namespace {

using Fields = std::span<const std::string_view>;

constexpr std::uint64_t kInvalidFlag = 0x10, kAllFlags = 0x1f;

struct Expectation {
  std::uint64_t line;
  std::uint64_t bits;
  std::optional<std::uint64_t> flags;
};

// TestFloat's NaNs and invalid conversions are its host's. For those, the lockstep check has
// already held the result to NVIDIA's rule.
bool meets(const Expectation& expected, std::uint64_t actual, ValueType type) {
  if (actual == expected.bits || !expected.flags) return actual == expected.bits;
  if (type.is_float()) return type.format().is_nan(expected.bits) && type.format().is_nan(actual);
  return type.kind != ValueType::Kind::kPredicate && (*expected.flags & kInvalidFlag) != 0;
}

// Neighbouring lines of one operation run together, as the lanes of a warp.
class VectorChecker {
 public:
  VectorChecker(Machine& machine, CaseReader& reader, const std::optional<Form>& op)
      : machine_(machine), reader_(reader), op_(op) {}

  void check_file() {
    while (reader_.next()) reader_.parse_line([this](Fields fields) { take(fields); });
    check_batch();
    if (program_ != nullptr) return;
    throw InputError("{} holds no case{}", reader_.name(), op_ ? " of " + op_->text : "");
  }

 private:
  void take(Fields fields) {
    const bool named = fields.front().find('.') != std::string_view::npos;
    const Program& program = program_for(named ? fields.front() : implied_op(fields));
    if (op_ && program.form.text != op_->text) return;
    if (&program != program_ || cases_.size() == isa::kWarpSize) check_batch();
    program_ = &program;
    add_case(program.form, fields.subspan(named ? 1 : 0));
  }

  std::string_view implied_op(Fields fields) const {
    if (op_) return op_->text;
    if (fields.size() == 10) {
      return fields[8].size() > 4 || fields[9].size() > 4 ? "dot4.f32" : "dot4.f16";
    }
    throw InputError(
        "the line names no operation, and has {} fields where a dot product has 10; "
        "name the operation with --op",
        fields.size());
  }

  const Program& program_for(std::string_view op) {
    const auto found = programs_.find(op);
    if (found != programs_.end()) return found->second;
    return programs_[std::string(op)] = compile(parse_form(op), machine_.chip().target);
  }

  void add_case(const Form& form, Fields fields) {
    const std::size_t operands = form.operands.size();
    // The first line decides, so that a field which is missing later cannot pass for no flags.
    if (!has_flags_) has_flags_ = fields.size() == operands + 2 && fields.back().size() <= 2;
    if (fields.size() != operands + (*has_flags_ ? 2 : 1)) {
      throw InputError("{} needs {} operands{}, but the line has {} values", form.text, operands,
                       *has_flags_ ? ", a result and flags" : " and a result", fields.size());
    }
    cases_.push_back(form.parse(fields.first(operands), parse_bits));
    Expectation expected = {reader_.line(), parse_bits(fields[operands], form.result)};
    if (*has_flags_) {
      expected.flags = parse_bits(fields.back(), {ValueType::Kind::kBits, 8});
      if (*expected.flags > kAllFlags) {
        throw InputError("{:?} is not a set of flags", fields.back());
      }
    }
    expected_.push_back(expected);
  }

  void check_batch() {
    if (cases_.empty()) return;
    std::span<const Output> outputs;
    try {
      outputs = machine_.run(*program_, cases_);
    } catch (const WrongCase& wrong) {
      throw RtlError("{}: {}", reader_.place(expected_[wrong.index()].line), wrong.what());
    }
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      if (!meets(expected_[i], outputs[i].bits, program_->form.result)) fail(i, outputs[i].bits);
    }
    cases_.clear();
    expected_.clear();
  }

  [[noreturn]] void fail(std::size_t i, std::uint64_t actual) const {
    const Form& form = program_->form;
    throw RtlError(
        "{}: {} {} differs from the file\n  expected   {}\n  actual     {}\n"
        "  The golden model agrees with the RTL.{}\n",
        reader_.place(expected_[i].line), form.text, form.operand_text(cases_[i]),
        describe(expected_[i].bits, form.result), describe(actual, form.result),
        form.has("approx") || form.has("full")
            ? " Both follow the SFU's ROM: see the key sfu.tables."
            : "");
  }

  Machine& machine_;
  CaseReader& reader_;
  const std::optional<Form>& op_;
  std::map<std::string, Program, std::less<>> programs_;
  std::optional<bool> has_flags_;
  const Program* program_ = nullptr;
  std::vector<Inputs> cases_;
  std::vector<Expectation> expected_;
};

}  // namespace

void check_vectors(Machine& machine, CaseReader& reader, const std::optional<Form>& op) {
  VectorChecker(machine, reader, op).check_file();
}

}  // namespace warpglass::eval
