#include "tools/eval/explain.h"

#include "tb/loader/module_factory.h"
#include "tools/eval/reference.h"
#include "tools/eval/stages.h"

namespace warpglass::eval {
namespace {

std::string instruction_text(const Machine::Executed& executed) {
  const units::Job& job = executed.job;
  const auto hex = [](const isa::RowPair& rows, unsigned words) {
    return fmt::format("{:0{}x} ", isa::pair_at(rows.data(), 0) & benches::ones(32 * words),
                       8 * words);
  };
  const auto truth = [](isa::LaneMask p) { return isa::has_lane(p, 0) ? "true " : "false "; };
  std::string values;
  for (unsigned i = 0; i < 3; ++i) {
    if (job.widths.sources[i] != 0) values += hex(job.in.sources[i], job.widths.sources[i]);
  }
  if (executed.instruction.predicate_in != isa::Predicate{}) values += truth(job.in.p);
  values += "-> ";
  if (executed.instruction.predicate_out != isa::kTruePredicate) values += truth(job.out.p);
  if (job.widths.d != 0) values += hex(job.out.d, job.widths.d);
  values.back() = '\n';
  return fmt::format("{:<40} {}", isa::to_string(executed.instruction), values);
}

std::string error_text(const Form& form, const Inputs& inputs, std::uint64_t result) {
  std::string text;
  const bool pair = form.result.kind == ValueType::Kind::kHalfPair;
  for (unsigned half = 0; half < (pair ? 2 : 1); ++half) {
    const std::optional<Reference> exact = reference(form, inputs, result, half);
    if (!exact) continue;
    text += fmt::format("exact  {0}{2}\nerror  {1:.4g} ulp{2}\n", exact->value, exact->error_ulps,
                        pair ? (half == 0 ? ", low half" : ", high half") : "");
  }
  return text;
}

}  // namespace

std::string explain(Machine& machine, const Program& program, const Inputs& inputs) {
  const Form& form = program.form;
  std::vector<Machine::Executed> trace;
  const std::uint64_t result = machine.run(program, {&inputs, 1}, &trace).front().bits;

  std::string text;
  for (std::size_t i = 0; i < form.operands.size(); ++i) {
    const std::string name = !program.is_dot_product() ? std::string(1, "abcd"[i])
                             : i == 8                  ? "c"
                                      : fmt::format("{}{}", i < 4 ? 'a' : 'b', i % 4);
    text += fmt::format("{:<7}{}\n", name, describe(inputs[i], form.operands[i]));
  }
  for (const Machine::Executed& executed : trace) {
    if (!program.is_dot_product()) text += instruction_text(executed);
  }
  if (machine.library().options().probes && !trace.empty()) {
    const units::Job& job = trace.front().job;
    const unsigned values = form.operands.front().kind == ValueType::Kind::kHalfPair ? 2 : 1;
    const isa::Unit unit = isa::info(job.operation.opcode).unit();
    const std::string top = units::unit_design(unit, 1).top;
    text += stages_text(machine.driver(unit), job, values,
                        {machine.library().rtl().sources().used_by(top), top});
  }
  return text + fmt::format("result {}\n", describe(result, form.result)) +
         error_text(form, inputs, result);
}

}  // namespace warpglass::eval
