#include "tests/e2e/warpglass.h"

#include <fmt/core.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <set>

#include "base/support/text.h"

namespace warpglass::testing {
namespace {

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

nlohmann::json value_at(const std::string& json, const std::string& pointer) {
  return nlohmann::json::parse(json).at(nlohmann::json::json_pointer(pointer));
}

}  // namespace

ProcessResult warpglass(const Words& words, const std::string& input) {
  return run_process(
      {joined({install_dir() / "bin" / "warpglass"}, words), {}, source_dir(), input});
}

std::uint64_t RunResult::number(const std::string& pointer) const {
  return value_at(stats, pointer);
}

std::string RunResult::text(const std::string& pointer) const { return value_at(stats, pointer); }

namespace {

RunResult run_once(const Words& words) {
  const TemporaryDir dir;
  const std::filesystem::path stats = dir.path() / "stats.json";
  ProcessResult result = warpglass(joined({"run", "--stats", stats}, words));
  return {std::move(result), std::filesystem::exists(stats) ? read_file(stats) : ""};
}

// The words without their engine; none if they choose another chip, other RTL, or an output.
Words for_rtl_sms(const Words& words) {
  Words kept;
  bool is_programs = false;
  for (auto word = words.begin(); word != words.end(); ++word) {
    is_programs |= *word == "--";
    if (!is_programs && (*word == "--engine" || (*word == "--gpu" && word[1] == "gf100"))) {
      ++word;
    } else if (is_programs || !word->starts_with("--") || *word == "--sanitize" ||
               *word == "--use_fast_math" || *word == "--default-stream") {
      kept.push_back(*word);
    } else {
      return {};
    }
  }
  return kept;
}

// For scripts/sm-campaign.sh: a program must end in the same way on SMs in RTL.
void repeat_on_rtl_sms(const Words& words) {
  static std::set<Words> seen = {{}};
  if (!seen.insert(words).second) return;
  const Words two_sms = {"--set", "chip.sms=2", "--set", "chip.gpcs=1"};
  for (const auto& [chip, count] : {std::pair(two_sms, "all"), {Words{}, "1"}}) {
    const RunResult model = run_once(joined(joined({"--engine", "model"}, chip), words));
    if (model.stats.empty()) return;
    const RunResult rtl = run_once(joined(joined({"--rtl-sms", count}, chip), words));
    CAPTURE(words, count, rtl.out, rtl.err);
    CHECK(rtl.status == model.status);
    CHECK(rtl.text("/outcome") == model.text("/outcome"));
    fmt::print("on RTL SMs ({}), status {}: {}\n", count, rtl.status, shell_command(words));
  }
}

}  // namespace

RunResult run(const Words& words) {
  if (std::getenv("REPEAT_ON_RTL_SMS") != nullptr) repeat_on_rtl_sms(for_rtl_sms(words));
  return run_once(words);
}

RunResult run_to_pass(const Words& words) {
  RunResult result = run(words);
  CAPTURE(words, result.out, result.err);
  REQUIRE(result.status == 0);
  REQUIRE(result.out.ends_with("PASS\n"));
  return result;
}

std::string place_of(const std::string& source, const std::string& comment) {
  const std::string text = read_file(source_dir() / source);
  const auto at = text.begin() + std::ptrdiff_t(text.find("// " + comment));
  return source + ":" + std::to_string(std::count(text.begin(), at, '\n') + 1);
}

}  // namespace warpglass::testing
