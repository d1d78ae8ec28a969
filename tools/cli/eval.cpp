#include "tools/cli/eval.h"

#include <cstdio>
#include <iostream>

#include "tb/loader/used_files.h"
#include "tools/cli/testbed.h"
#include "tools/eval/case_reader.h"
#include "tools/eval/explain.h"

namespace warpglass::cli {
namespace {

using eval::Inputs;

void print_results(eval::Machine& machine, const eval::Program& program,
                   std::vector<Inputs>& cases) {
  for (const eval::Output& output : machine.run(program, cases)) {
    std::puts(bits_text(output.bits, program.form.result).c_str());
  }
  cases.clear();
}

// Cases wait to fill a warp only while more input is at hand, so a terminal or another program gets
// each answer at once.
void eval_lines(eval::Machine& machine, const eval::Program& program) {
  std::ios::sync_with_stdio(false);
  eval::CaseReader reader(std::cin, "standard input");
  std::vector<Inputs> cases;
  try {
    while (reader.next()) {
      cases.push_back(reader.parse_line(
          [&](const auto& fields) { return program.form.parse(fields, eval::parse_bits); }));
      const bool more = std::cin.rdbuf()->in_avail() > 0;
      if (!more || cases.size() == isa::kWarpSize) print_results(machine, program, cases);
      if (!more) std::fflush(stdout);
    }
  } catch (const InputError&) {
    print_results(machine, program, cases);
    throw;
  }
  print_results(machine, program, cases);
}

// 16777217 has eight digits, so as a 32-bit operand it is a bit pattern. That needs saying, unless
// an operand such as 3f800000 shows that the user knows.
void warn_of_ambiguity(const eval::Form& form, std::span<const std::string_view> texts,
                       const Inputs& inputs) {
  std::string warnings;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const std::string_view text = texts[i];
    if (text.size() == 1 || text != bits_text(inputs[i], form.operands[i])) continue;
    if (text.starts_with('0') || text.find_first_of("abcdef") != std::string_view::npos) return;
    warnings += fmt::format("warpglass: reading the bit pattern {}; in decimal, write +{}\n",
                            describe(inputs[i], form.operands[i]), text);
  }
  fmt::print(stderr, "{}", warnings);
}

void eval_operands(eval::Machine& machine, const eval::Program& program,
                   const EvalRequest& request) {
  const eval::Form& form = program.form;
  const std::vector<std::string_view> texts(request.operands.begin(), request.operands.end());
  const Inputs inputs = form.parse(texts, eval::parse_operand);
  warn_of_ambiguity(form, texts, inputs);
  const eval::Output output = machine.run(program, {&inputs, 1}).front();
  fmt::print("{}{}\n", describe(output.bits, form.result),
             form.has("cc") ? fmt::format(" carry {:d}", output.carry) : "");
  if (request.explain) fmt::print("\n{}", explain(machine, program, inputs));
}

}  // namespace

int eval_command(const EvalRequest& request) {
  for (const std::string& word : request.operands) {
    if (word.starts_with("--")) throw InputError("unknown option {}", word);
  }
  const eval::Form form = eval::parse_form(request.op);
  const bool rtl = request.engine == "rtl";
  if (!rtl && !request.rtl_dir.empty()) throw InputError("--rtl needs the rtl engine");
  if (request.explain && request.operands.empty()) {
    throw InputError("--explain needs the operands on the command line");
  }
  Testbed testbed = load_testbed(request.gpu, request.settings, request.rtl_dir);
  const eval::Program program = compile(form, testbed.chip.target);
  testbed.options.rtl = rtl;
  if (rtl && request.explain && program.operations().size() == 1) {
    // Probes need a build of their own, which is quickest with one lane.
    testbed.options.probes = true;
    for (unsigned& lanes : testbed.chip.lanes) lanes = std::min(lanes, 1U);
  }

  units::Library library(testbed.options);
  announce_users_files(library, testbed.designs(program));
  benches::Result counts;
  eval::Machine machine(library, testbed.chip, eval::Machine::Check::kNone, counts);
  if (request.operands.empty()) {
    eval_lines(machine, program);
  } else {
    eval_operands(machine, program, request);
  }
  if (counts.cases != 0) units::require_users_rtl(request.rtl_dir, counts.cycles);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw InputError("cannot write the results");
  }
  return 0;
}

}  // namespace warpglass::cli
