#include "tools/cli/verify_tasks.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>

#include "base/support/outputs.h"
#include "sc_models/units/duts.h"
#include "tb/benches/datapath_bench.h"
#include "tb/benches/dispatch_bench.h"
#include "tb/benches/operations.h"
#include "tb/benches/sm/sm_runner.h"
#include "tools/cli/verify_sm.h"
#include "tools/eval/sweeps.h"
#include "tools/eval/vectors.h"

namespace warpglass::cli {
namespace {

using benches::Result;
using benches::unit_named;
using units::Library;

constexpr std::uint64_t kExpansionCases = 200'000;

std::string unit_name(isa::Operation operation) {
  return std::string(isa::name(isa::info(operation.opcode).unit()));
}

class Planner {
 public:
  Planner(const VerifyRequest& request, const Testbed& testbed)
      : request_(request), testbed_(testbed) {}

  std::vector<Task> plan() const {
    const std::vector<std::string> units = named_benches(request_.units, testbed_);
    if (!request_.vectors.empty() && std::ranges::any_of(request_.units, benches::sm_bench_named)) {
      if (units.size() != 1 || units.front() != kWholeSm || !request_.op.empty()) {
        throw InputError("of the SM's benches only sm takes --vectors, alone: a file of assembly");
      }
      return {sm_program_task(request_.vectors, testbed_.sm())};
    }
    if (!request_.vectors.empty()) return {vectors_task()};
    if (!request_.op.empty()) return {op_task()};

    std::vector<Task> tasks;
    if (!request_.exhaustive) {
      for (const std::string& unit : units) tasks.push_back(named_task(unit));
      return tasks;
    }
    std::multimap<std::size_t, eval::Program> by_length;  // expansions take longest, so come last
    for (const eval::Form& form : eval::exhaustive_forms()) {
      const eval::Program program = compile(form, testbed_.chip.target);
      if (uses_any(program, units)) by_length.emplace(program.operations().size(), program);
    }
    for (const auto& [length, program] : by_length) tasks.push_back(exhaustive_task(program));
    if (tasks.empty()) {
      throw InputError(
          "--exhaustive: no one-operand FP32 or two-operand FP16 operation runs there");
    }
    return tasks;
  }

 private:
  static bool uses_any(const eval::Program& program, const std::vector<std::string>& units) {
    return std::ranges::any_of(program.operations(), [&](isa::Operation operation) {
      return std::ranges::count(units, unit_name(operation)) != 0;
    });
  }

  benches::Plan plan_with(std::uint64_t default_count) const {
    return {request_.seed, request_.count != 0 ? request_.count : default_count};
  }

  Task named_task(const std::string& name) const {
    if (const auto* const block = units::block_named(name)) return block_task(*block);
    if (const auto* const bench = benches::sm_bench_named(name)) {
      return sm_bench_task(*bench, testbed_.sm(), plan_with(bench->cases).count);
    }
    if (name == kDispatch) return dispatch_task();
    return bench_task(name, {name}, benches::legal_operations(unit_named(name)));
  }

  Task bench_task(const std::string& name, const std::vector<std::string>& arguments,
                  const std::vector<isa::Operation>& operations) const {
    const isa::Unit unit = isa::info(operations.front().opcode).unit();
    const unsigned lanes = testbed_.chip.lanes_of(unit);
    const benches::Plan plan = plan_with(benches::default_count(unit));
    return {name,
            arguments,
            plan.count,
            {units::unit_design(unit, lanes)},
            [=](Library& library, Result& result) {
              run_datapath_bench(datapath_dut(library, unit, lanes), operations, plan, result);
            }};
  }

  Task dispatch_task() const {
    const benches::Plan plan = plan_with(benches::kDispatchCases);
    const std::string name(kDispatch);
    return {name,
            {name},
            plan.count,
            testbed_.designs(std::vector{name}),
            [plan, shape = testbed_.dispatch](Library& library, Result& result) {
              run_dispatch_bench(dispatch_dut(library, shape), plan, result);
            }};
  }

  Task block_task(const units::ArithmeticBlock& block) const {
    const benches::Plan plan = plan_with(benches::kBlockCases);
    return {block.module,
            {block.module},
            plan.count,
            {block.harness()},
            [plan, &block](Library& library, Result& result) {
              run_block_bench(block_dut(library, block), plan, result);
            }};
  }

  // Of a task that runs whole PTX instructions.
  auto on_machine(const std::function<void(eval::Machine&)>& work) const {
    return [work, &chip = testbed_.chip](Library& library, Result& result) {
      eval::Machine machine(library, chip, eval::Machine::Check::kLockstep, result);
      work(machine);
    };
  }

  Task op_task() const {
    const eval::Program program = compile(eval::parse_form(request_.op), testbed_.chip.target);
    const std::string& op = program.form.text;
    std::vector<isa::Operation> operations = program.operations();
    if (operations.empty()) throw InputError("{} needs no execution unit", op);
    if (!request_.units.empty() && !uses_any(program, request_.units)) {
      throw InputError("{} does not run on {}; the nearest valid unit is {}", op,
                       request_.units.front(), unit_name(operations.back()));
    }
    if (request_.exhaustive) return exhaustive_task(program);
    if (operations.size() > 1) {
      const benches::Plan plan = plan_with(kExpansionCases);
      return {op,
              {"--op", op},
              plan.count,
              testbed_.designs(program),
              on_machine([=](eval::Machine& machine) { sweep_random(machine, program, plan); })};
    }
    if (program.is_dot_product()) {
      const isa::Type type = operations.front().mods.type;
      operations = benches::legal_operations(isa::Unit::kTensor);
      std::erase_if(operations, [&](isa::Operation other) { return other.mods.type != type; });
    }
    return bench_task(op, {"--op", op}, operations);
  }

  Task exhaustive_task(const eval::Program& program) const {
    const std::string& op = program.form.text;
    return {op,
            {"--op", op, "--exhaustive"},
            case_count(program.form),
            testbed_.designs(program),
            on_machine([=](eval::Machine& machine) { sweep_all(machine, program); })};
  }

  Task vectors_task() const {
    const std::string& file = request_.vectors;
    std::vector<std::string> arguments = {"--vectors", file};
    std::optional<eval::Form> op;
    if (!request_.op.empty()) {
      op = eval::parse_form(request_.op);
      arguments.insert(arguments.end(), {"--op", op->text});
    }
    if (file != "-") note_input(file);
    std::vector<std::string> units = named_units({}, testbed_);
    std::erase(units, kDispatch);
    const std::vector<units::Design> designs =
        op ? testbed_.designs(compile(*op, testbed_.chip.target)) : testbed_.designs(units);
    return {file,
            arguments,
            0,
            designs,
            on_machine([=](eval::Machine& machine) {
              std::ifstream in(file == "-" ? "/dev/stdin" : file);
              if (!in) throw InputError("cannot read {}: {}", file, std::strerror(errno));
              eval::CaseReader reader(in, file == "-" ? "standard input" : file);
              check_vectors(machine, reader, op);
            }),
            file != "-" && std::filesystem::is_regular_file(file)};
  }

  const VerifyRequest& request_;
  const Testbed& testbed_;
};

}  // namespace

std::vector<Task> plan_tasks(const VerifyRequest& request, const Testbed& testbed) {
  return Planner(request, testbed).plan();
}

}  // namespace warpglass::cli
