// Programs that each show one way to get CUDA wrong. cases.tsv says how each is built and run.
#include "base/support/lines.h"
#include "base/support/text.h"
#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

constexpr const char* kCudaCases = "tests/e2e/cases/cuda";

Words split_at(char separator, std::string_view text) {
  const std::vector<std::string_view> parts = split(text, separator);
  return {parts.begin(), parts.end()};
}

void run_cases_built_by(const std::string& compiler, const Words& command) {
  const std::string table = read_file(source_dir() / kCudaCases / "cases.tsv");
  const TemporaryDir dir;
  const std::string program = dir.path() / "case";
  unsigned count = 0;
  for (const std::string_view line : split_lines(table)) {
    Words row = split_at('\t', line);
    row.resize(4);
    if (row[1] != compiler) continue;
    CAPTURE(row);
    ++count;
    Words build = command;
    for (const std::string& option : split_at(' ', row[2])) build.push_back(option);
    build.insert(build.end(), {source_dir() / kCudaCases / row[0], "-o", program});
    const ProcessResult built = run_process({build});
    CAPTURE(built.err);
    REQUIRE(built.status == 0);
    Words options = split_at(' ', row[3]);
    options.push_back(program);
    run_to_pass(options);
  }
  CHECK(count != 0);
}

TEST_CASE("the cases of CUDA's rules pass when cc builds them") {
  run_cases_built_by("cc", {install_dir() / "bin" / "warpglass", "cc"});
}

TEST_CASE("the cases of CUDA's rules pass when nvcc builds them") {
  const ProcessResult version = run_process({{"env", "nvcc", "--version"}});
  SKIP_UNLESS(version.out.find("release 13") != std::string::npos, "nvcc 13 is absent");
  run_cases_built_by("nvcc", {"nvcc", "-cudart", "shared"});
}

}  // namespace
}  // namespace warpglass::testing
