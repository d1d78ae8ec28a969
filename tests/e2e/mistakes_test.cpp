// Students' mistakes are named with their lines, by default, and correct programs draw no warning.
#include <map>
#include <regex>
#include <sstream>

#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

const std::string kMistakes = "tests/e2e/programs/mistakes.cu";

using ByLine = std::map<unsigned, std::string>;

ByLine promised_warnings() {
  ByLine promised;
  std::istringstream text(read_file(source_dir() / kMistakes));
  unsigned number = 0;
  for (std::string line; std::getline(text, line);) {
    ++number;
    if (const auto at = line.find("//: "); at != std::string::npos) {
      promised[number] = line.substr(at + 4);
    }
  }
  return promised;
}

ByLine given_warnings(const std::string& err) {
  static const std::regex warning(R"(\.cu:(\d+): ((uninitialised|out-of-bounds|divergent).*))");
  ByLine given;
  for (std::sregex_iterator each(err.begin(), err.end(), warning), end; each != end; ++each) {
    CHECK(given.emplace(std::stoul((*each)[1]), (*each)[2]).second);
  }
  return given;
}

void check_mistakes(const std::string& program, const std::string& gpu, const std::string& engine) {
  CAPTURE(gpu, engine);
  const ByLine promised = promised_warnings();
  ByLine given = given_warnings(run_to_pass({"--gpu", gpu, "--engine", engine, program}).err);
  for (auto& [line, text] : given) {
    if (promised.contains(line) && text.starts_with(promised.at(line))) text = promised.at(line);
  }
  for (const auto& [line, text] : promised) {
    CAPTURE(line);
    CHECK(given[line] == text);
    given.erase(line);
  }
  for (const auto& [line, text] : given) FAIL_CHECK("line " << line << ": " << text);
}

void check_overruns(const std::string& program) {
  const Words arrays = {"4 bytes before dynamic", "0 bytes past the end of after",
                        "0 bytes past the end of before", "0 bytes past the end of middle"};
  for (unsigned i = 0; i < arrays.size(); ++i) {
    const RunResult result = run({"--engine=model", program, "--", std::to_string(i)});
    CHECK(result.text("/outcome") == "bad_address");
    CHECK_THAT(result.err,
               mentions(place_of(kMistakes, "fault " + std::to_string(i)) + ": out-of-bounds") &&
                   mentions(arrays[i] + " (256 bytes)"));
  }
}

TEST_CASE("mistakes are named on every chip and engine, and their correct likenesses are not") {
  for (const char* gpu : {"gt200", "gf100", "gp100", "gv100"}) {
    for (const char* engine : {"model", "functional"}) check_mistakes(kMistakes, gpu, engine);
  }
  check_mistakes(kMistakes, "gf100", "rtl");
  check_overruns(kMistakes);
}

TEST_CASE("mistakes are named in a program built by nvcc") {
  const ProcessResult version = run_process({{"env", "nvcc", "--version"}});
  SKIP_UNLESS(version.out.find("release 13") != std::string::npos, "nvcc 13 is absent");
  const TemporaryDir dir;
  const std::string program = dir.path() / "mistakes";
  REQUIRE(run_process(
              {{"nvcc", "-cudart", "shared", "-lineinfo", source_dir() / kMistakes, "-o", program}})
              .status == 0);
  check_mistakes(program, "gf100", "functional");
  check_mistakes(program, "gv100", "model");
  check_overruns(program);
}

TEST_CASE("mistakes are named alike at any number of threads") {
  const auto warnings = [](const char* threads) {
    const std::string err =
        run_to_pass({"--gpu=gv100", "--engine=model", "--threads", threads, kMistakes}).err;
    return err.substr(0, err.rfind("in kernel"));
  };
  const std::string alone = warnings("1");
  CHECK_THAT(alone, mentions("uninitialised"));
  CHECK(alone == warnings("3"));
}

TEST_CASE("mistakes that go unused are named on request") {
  const std::string early = place_of(kMistakes, "the early load") + ": uninitialised read";
  CHECK_THAT(run_to_pass({"--engine=functional", "--sanitize=uninitialised", kMistakes}).err,
             mentions(early));
}

TEST_CASE("mistakes in the published cases are named") {
  const auto [name, message] = GENERATE(table<std::string, std::string>(
      {{"barrier_in_if", ":7: divergent barrier: thread (40,0,0) skips it"},
       {"neighbour_overflow", ":8: out-of-bounds write"},
       {"shuffle_in_both_branches", ":9: divergent shuffle"},
       {"zero_fill", ":5: uninitialised atomic of 4 bytes of shared"},
       {"zero_fill", ":7: uninitialised atomic of 4 bytes of global"}}));
  const std::string source = "tests/e2e/cases/mistakes/" + name + ".cu";
  CHECK_THAT(run({"--engine=functional", source}).err, mentions(source + message));
  if (name != "shuffle_in_both_branches") return;
  CHECK_THAT(run_to_pass({"--gpu=gv100", "--engine=model", source}).err, !mentions("warning"));
}

TEST_CASE("mistakes are not found in the microbenchmarks") {
  Words words =
      GENERATE(Words{"atomics.cu", "--", "shared", "words=32"}, Words{"banks.cu", "--", "latency"},
               Words{"control.cu", "--", "shuffle"}, Words{"texture.cu", "--", "rate"});
  words[0].insert(0, "examples/microbenchmarks/");
  words.insert(words.begin(), "--engine=functional");
  const RunResult result = run(words);
  CAPTURE(result.err);
  CHECK(result.status == 0);
  CHECK(given_warnings(result.err).empty());
}

}  // namespace
}  // namespace warpglass::testing
