// warpglass sweep on this machine. tests/package/slurm.sh has it on Slurm.
#include "base/support/lines.h"
#include "tests/e2e/warpglass.h"
#include "tests/planted_fault.h"

namespace warpglass::testing {
namespace {

struct SweepFolder : TemporaryDir {
  ProcessResult sweep(Words words) {
    words.insert(words.begin(), {"sweep", "-o", path() / "my results.csv"});
    ProcessResult result = warpglass(words);
    csv = exists(path() / "my results.csv") ? read_file(path() / "my results.csv") : "";
    return result;
  }
  std::string row(std::size_t number) const { return std::string(split_lines(csv).at(number)); }

  std::string csv;
};

const std::string kSweptProgram = "examples/workloads/saxpy.cu";

TEST_CASE("a sweep has a row for each point of its grid, and runs none twice") {
  SweepFolder folder;
  const auto sweep = [&](const std::string& sms) {
    return folder.sweep({kSweptProgram, "--engine", "model", "--set", "chip.sms=" + sms, "--set",
                         "sm.schedulers=2,5", "--", "500"});
  };
  CHECK(sweep("1,2").status == 1);
  CHECK(folder.row(0).starts_with("program,gpu,chip.sms,sm.schedulers,outcome,"));
  CHECK(folder.row(3).starts_with(kSweptProgram + ",gf100,2,2,ok,"));
  CHECK_THAT(folder.row(4), mentions(",2,5,bad_input,") && mentions("is impossible"));
  const RunResult alone =
      run({"--engine", "model", "--set", "chip.sms=2", kSweptProgram, "--", "500"});
  CHECK_THAT(folder.row(3), mentions(",," + std::to_string(alone.number("/totals/cycles")) + ","));
  CHECK_THAT(read_file(folder.path() / "my results.svg"), mentions("cycles against chip.sms"));

  const std::string before = folder.csv;
  CHECK_THAT(sweep("1,2,3").err, mentions("4 of the 6 runs are already"));
  CHECK(folder.csv.starts_with(before));
}

TEST_CASE("a run that hangs is a row, and runs again if it is given longer") {
  SweepFolder folder;
  const auto sweep = [&](const char* seconds) {
    return folder.sweep({"--verify", "int32", "--count", "1000000000000", "--timeout", seconds});
  };
  CHECK(sweep("0.2").status == 1);
  CHECK(folder.row(1).starts_with("verify int32,gv100,timeout,"));
  CHECK_THAT(sweep("0.2").err, mentions("already"));
  CHECK_THAT(sweep("0.3").err, mentions("[1/1]"));
}

TEST_CASE("a class's folders of RTL get a row each, and their names stay text") {
  SweepFolder folder;
  const PlantedFault right("common/round_pkg.sv", "guard", "guard");
  const PlantedFault wrong("common/round_pkg.sv", "guard & (sticky | last)", "guard");
  const std::string odd = "=<b>,\"absent\"";
  const Words words = {"--verify", "convert", "--set", "convert.lanes=1", "--count",    "5000",
                       "--seeds",  "7",       "--rtl", right.path(),      wrong.path(), odd};
  CHECK(folder.sweep(words).status == 1);
  CHECK_THAT(folder.row(1), mentions(",7,ok,"));
  CHECK_THAT(folder.row(2), mentions(",7,wrong_rtl,") && mentions("--seed 7"));
  CHECK_THAT(folder.row(3), mentions(R"(,"'=<b>,""absent""",1,7,bad_input,)"));
  CHECK_THAT(read_file(folder.path() / "my results.svg"), !mentions("<b>"));

  // A student hands in again.
  write_file(wrong.path() / "round_pkg.sv", read_file(right.path() / "round_pkg.sv"));
  CHECK_THAT(folder.sweep(words).err, mentions("2 of the 3 runs are already"));
  CHECK_THAT(folder.row(2), mentions(",7,ok,"));
}

TEST_CASE("a mistake that would spoil every run stops a sweep before it starts") {
  const auto [option, value, message] = GENERATE(table<std::string, std::string, std::string>({
      {"--set", "chip.sm=1,2", "chip.sms"},
      {"--set", "chip.sms=1,many", "many"},
      {"--gpu", "gf100,gv10", "gv100"},
      {"--verify", "fp33", "fp32"},
      {"--seeds", "9-1", "expected a number"},
      {"--seeds", "1-99999999999", "at most"},
  }));
  SweepFolder folder;
  const ProcessResult result = folder.sweep({"--verify", "int32", option, value});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions(message));
  CHECK(is_empty(folder.path()));
}

}  // namespace
}  // namespace warpglass::testing
