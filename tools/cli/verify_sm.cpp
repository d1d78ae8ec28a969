#include "tools/cli/verify_sm.h"

#include <filesystem>
#include <optional>

#include "base/support/files.h"
#include "sc_models/units/duts.h"
#include "tb/benches/sm/sm_runner.h"
#include "tb/benches/sm/whole/shrink.h"
#include "tb/benches/sm/whole/whole_bench.h"

namespace warpglass::cli {
namespace {

// In the current folder, and never that of a file which is there.
std::string name_for_program(std::uint64_t seed) {
  std::string name = fmt::format("failure-{}.sass", seed);
  std::error_code unreadable;
  for (unsigned copy = 2; exists(std::filesystem::symlink_status(name, unreadable)); ++copy) {
    name = fmt::format("failure-{}-{}.sass", seed, copy);
  }
  return name;
}

Task::Reduced save_small_program(const benches::SmDut& dut, std::uint64_t seed) {
  const std::string file = name_for_program(seed);
  const std::optional<benches::Shrunk> small = shrink(dut, seed, file);
  if (!small) return {};
  try {
    write_file(file, small->text);
  } catch (const InputError& error) {
    return {fmt::format("The program could not be saved: {}", error.what())};
  }
  return {fmt::format("The program is cut from {} instructions to {}, and saved. It fails so:\n{}",
                      small->instructions_at_first, small->instructions, small->failure),
          file};
}

}  // namespace

Task sm_bench_task(const benches::SmBench& bench, const sm_pins::Shape& shape,
                   std::uint64_t count) {
  const std::string name(bench.name);
  const units::Design design = bench.design(shape);
  Task task = {name, {name}, count, {design}};
  task.run = [=, &bench](units::Library& library, benches::Result& result) {
    const benches::SmDut dut = sm_dut(library, bench, shape);
    run_sm_bench(bench, dut, {result.seed, count}, result, library.has_unknowns(design),
                 library.waves());
  };
  task.takes_any_seed = true;
  if (name == kWholeSm) {
    task.reduce = [shape, &bench](units::Library& library, std::uint64_t seed) {
      return save_small_program(sm_dut(library, bench, shape), seed);
    };
  }
  return task;
}

Task sm_program_task(const std::string& file, const sm_pins::Shape& shape) {
  const benches::Assembly program = {
      file, read_text(file == "-" ? "/dev/stdin" : file, sass::kMaxTextBytes)};
  const benches::DeviceImage refused_before_the_long_build(program, shape);
  Task task = {file, {std::string(kWholeSm), "--vectors", file}, 0, {shape.design()}};
  task.run = [=](units::Library& library, benches::Result& result) {
    const benches::SmDut dut = sm_dut(library, benches::kWholeSmBench, shape);
    run_given_program(with_waves(dut, library.waves(), result), program, result.seed, result);
  };
  return task;
}

}  // namespace warpglass::cli
