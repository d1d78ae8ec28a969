// A page, a summary and a profile claim nothing that the run has not earned.
#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <regex>

#include "tests/e2e/report_page.h"
#include "tests/planted_fault.h"

namespace warpglass::testing {
namespace {

using nlohmann::json;

const std::string kPeaks = "tests/e2e/programs/peaks.cu";
const Words kEveryPreset = {"gt200", "gf100", "gp100", "gv100"};

struct Reported : RunResult {
  std::string page;
  json data;
};

// `words` begin with the command.
Reported with_report(Words words) {
  const TemporaryDir dir;
  const std::string page = dir.path() / "page.html", stats = dir.path() / "stats.json";
  words.insert(words.begin() + 1, {"--report", page, "--stats", stats});
  if (words[0] == "render") words.insert(words.end(), {"-o", dir.path() / "picture.png"});
  Reported result{{warpglass(words)}};
  INFO(result.err);
  REQUIRE(std::filesystem::exists(page));
  result.stats = read_file(stats);
  result.page = read_file(page);
  result.data = data_of(result.page);
  return result;
}

json kernel_named(const json& data, const std::string& start) {
  for (const json& kernel : data["kernels"]) {
    if (kernel["name"].get<std::string>().starts_with(start)) return kernel;
  }
  FAIL("no kernel is named " << start);
  return {};
}

double number_after(const std::string& text, const std::string& words) {
  std::smatch found;
  REQUIRE(std::regex_search(text, found, std::regex(words + "([0-9][0-9,.]*)")));
  return std::stod(std::regex_replace(found[1].str(), std::regex(","), ""));
}

double sum_of(const json& numbers) {
  double sum = 0;
  for (const double number : numbers) sum += number;
  return sum;
}

void check_verdict_against_bars(const json& kernel) {
  for (const json& limit : kernel["limits"]) {
    if (!limit.contains("bar")) continue;
    const std::string bar = limit["bar"], text = limit["text"];
    CAPTURE(text);
    const double share =
        kernel["utilisation"].contains(bar)
            ? kernel["utilisation"][bar].get<double>()
            : kernel["stalls"][bar].get<double>() / kernel["warp_cycles"].get<double>();
    std::smatch figure;
    REQUIRE(std::regex_search(text, figure, std::regex("([0-9.]+)%")));
    CHECK(std::abs(std::stod(figure[1]) - 100 * share) <= 0.5);
  }
  const std::string key = kernel["running_limiter"];
  if (key != "divergence" && key != "page_faults") CHECK(kernel["limits"].back().contains("bar"));
}

void check_peaks(const json& data) {
  const json& chip = data["chip"];
  for (const json& kernel : data["kernels"]) {
    CAPTURE(kernel["name"]);
    for (const auto& use : kernel["utilisation"].items()) {
      CAPTURE(use.key());
      CHECK(use.value() <= 1);
    }
    const json& roofline = kernel["roofline"];
    const double cycles = kernel["running_cycles"];
    CHECK(cycles <= kernel["cycles"]);
    CHECK(roofline["operations"] <= cycles * roofline["peak_operations_per_cycle"].get<double>());
    CHECK(roofline["dram_bytes"] <= cycles * roofline["peak_bytes_per_cycle"].get<double>());
    CHECK(kernel["occupancy"]["achieved_warps"] <= chip["warps"]);
    CHECK(kernel["occupancy"]["sms_used"] <= chip["sms"]);
    check_verdict_against_bars(kernel);
  }
  for (const json& step : data["frame"]["steps"]) {
    CAPTURE(step["name"], step["stages"]);
    CHECK(*std::ranges::max_element(step["stages"]) <= 1);
  }

  const json& series = data["series"];
  const double hot = chip["hot_clocks_per_cycle"], width = series["bin_cycles"],
               length = series["cycles"];
  CHECK(length * hot <= data["totals"]["cycles"]);
  double most_bytes = 0, most_warps = 0, charted_bytes = 0;
  for (std::size_t bin = 0; bin < series["starts"].size(); ++bin) {
    const double cycles = std::min(width, length - double(bin) * width);
    double bytes = 0, warp_cycles = 0;
    for (const char* name : {"dram.read_bytes", "dram.write_bytes"}) {
      if (series["counters"].contains(name)) bytes += series["counters"][name][bin].get<double>();
    }
    for (const json& state : series["warp_cycles"]) warp_cycles += state[bin].get<double>();
    most_bytes = std::max(most_bytes, bytes / (cycles * hot));
    most_warps = std::max(most_warps, warp_cycles / cycles);
    charted_bytes += bytes;
  }
  CHECK(most_bytes <= 1.0001 * chip["dram_bytes_per_cycle"].get<double>());  // bins are rounded
  CHECK(most_warps <= chip["warps"].get<double>() * chip["sms"].get<double>());
  // Only write-backs that outlast their kernel are missing.
  const json& counters = data["counters"];
  CHECK(charted_bytes >= 0.95 * (counters["dram.read_bytes"].get<double>() +
                                 counters["dram.write_bytes"].get<double>()));
}

TEST_CASE("no part of a program's page exceeds its peak, and each verdict gives its bar") {
  for (const std::string& gpu : kEveryPreset) {
    CAPTURE(gpu);
    const Reported result = with_report(
        {"run", "--engine", "model", "--gpu", gpu, "--set", "l2.keeps_copies=false", kPeaks});
    REQUIRE(result.status == 0);
    check_peaks(result.data);

    double charged = 0, charted = 0, lived = 0;
    for (const json& kernel : result.data["kernels"]) {
      charged += kernel["traffic"]["dram.read_bytes"].get<double>();
      lived += kernel["warp_cycles"].get<double>();
      CHECK(!kernel["traffic"].contains("host.copies"));
    }
    for (const json& state : result.data["series"]["warp_cycles"]) charted += sum_of(state);
    CHECK(charged == result.data["counters"]["dram.read_bytes"]);
    CHECK(charted * result.data["chip"]["hot_clocks_per_cycle"].get<double>() == lived);

    CHECK(kernel_named(result.data, "leave_early")["divergent_branches"] == 1);
    CHECK_THAT(kernel_named(result.data, "constants")["limits"].back()["text"],
               mentions("Accesses to constant memory"));
    CHECK(kernel_named(result.data, "side_by_side")["limiter"] != "launch");
    if (gpu != "gv100") continue;

    // Both ports do integer work, and a pass of the L1 serves eight lanes.
    const json uses = kernel_named(result.data, "integers")["utilisation"];
    CHECK(uses["int32 units"] > 0.6);
    CHECK(uses["fp32 units (with int32 work)"] > 0);
    const json loads = kernel_named(result.data, "wide_loads");
    CHECK(loads["global_lines"] == loads["global_accesses"]);
    CHECK(loads["load_store_cycles"] >= 4 * 16 * 64);
    CHECK(loads["utilisation"]["load/store unit"] > 0.8);
  }
}

TEST_CASE("no part of a frame's page exceeds its peak, and a shader has only its own traffic") {
  for (const std::string& gpu : kEveryPreset) {
    for (const std::string scene : {"lit", "textured"}) {
      CAPTURE(gpu, scene);
      const Reported result = with_report({"render", "--engine", "model", "--gpu", gpu, "--size",
                                           "160x120", "examples/scenes/" + scene + ".toml"});
      REQUIRE(result.status == 0);
      check_peaks(result.data);
      // These shaders store nothing, and all but those that texture read only their own code.
      for (const json& shader : result.data["kernels"]) {
        CAPTURE(shader["name"]);
        CHECK(shader["traffic"]["dram.write_bytes"] == 0);
        if (shader["utilisation"].contains("texture units")) continue;
        CHECK(shader["traffic"]["dram.read_bytes"] <= 16 << 10);
      }
    }
  }
}

TEST_CASE("a trace's DRAM rates stay under the peak, and add up to the traffic") {
  const TemporaryDir dir;
  const std::string file = dir.path() / "trace.json";
  const Reported result = with_report(
      {"run", "--engine", "model", "--gpu", "gt200", "--trace", file, "--trace-sm", "29", kPeaks});
  const json trace = json::parse(read_file(file));
  std::map<long, double> rates;
  for (const json& event : trace["traceEvents"]) {
    if (event["name"] != "dram.read_bytes" && event["name"] != "dram.write_bytes") continue;
    rates[event["ts"]] += event["args"]["a cycle"].get<double>();
  }
  double bytes = 0;
  for (auto rate = rates.begin(); std::next(rate) != rates.end(); ++rate) {
    REQUIRE(rate->second <= result.data["chip"]["dram_bytes_per_cycle"]);
    bytes += rate->second * double(std::next(rate)->first - rate->first);
  }
  const auto counted = double(result.number("/counters/dram.read_bytes") +
                              result.number("/counters/dram.write_bytes"));
  CHECK(std::abs(bytes / counted - 1) < 0.001);
}

TEST_CASE("only a whole, checked run of a program that passes is ok") {
  struct Case {
    Words options;
    std::string ending, outcome;
    json status;
    std::string summary;
  };
  const std::vector<Case> cases = {
      {{}, "pass", "ok", 0, "rtl engine: ok\n"},
      {{}, "fail", "failed", 7, "rtl engine: the program failed, with status 7\n"},
      {{}, "early", "failed", 6, ""},
      {{}, "_exit", "failed", 9, "rtl engine: the program failed, with status 9\n"},
      {{}, "refused", "refused", 0, "finished, with 2 of its CUDA calls refused\n"},
      {{}, "abort", "interrupted", 134, "rtl engine: interrupted\n"},
      {{}, "assert", "assertion", 0, "rtl engine: assertion\n"},
      {{}, "stray", "bad_address", 7, "rtl engine: bad_address\n"},
      {{"--no-check"}, "pass", "unchecked", 0, "with the RTL unchecked\n"},
      {{"--fast-forward", "1"}, "pass", "unchecked", 0, "only some results from the RTL\n"},
      {{"--engine", "model"}, "pass", "unchecked", 0, "no result from the RTL\n"},
      {{"--engine", "functional"}, "pass", "unchecked", 0, "no result from the RTL\n"}};
  for (Case each : cases) {
    CAPTURE(each.options, each.ending);
    each.options.insert(each.options.begin(), {"run", kPeaks});
    each.options.insert(each.options.end(), {"--", each.ending});
    const Reported result = with_report(each.options);
    CHECK(result.data["outcome"] == each.outcome);
    CHECK(result.data["program_status"] == each.status);
    CHECK(json::parse(result.stats)["program_status"] == each.status);
    CHECK_THAT(result.err, mentions(each.summary));
    if (each.outcome != "ok") CHECK_THAT(result.err, !mentions("engine: ok"));
  }
}

TEST_CASE("compare warns of a run that failed or was fast-forwarded") {
  const TemporaryDir dir;
  const std::string a = dir.path() / "a.json", b = dir.path() / "b.json";
  write_file(a, run({"--engine", "model", kPeaks, "--", "fail"}).stats);
  write_file(b, run({"--engine", "model", "--fast-forward", "1", kPeaks, "--", "pass"}).stats);
  CHECK_THAT(warpglass({"compare", a, b}).out,
             mentions("A's figures: its program failed, with status 7") &&
                 mentions("B's figures: some of its launches were fast-forwarded"));
}

TEST_CASE("a page shows wrong RTL for what it is, and says which cycles it means") {
  const PlantedFault fault("core/fp_fma.sv", "s3_q.guard, s3_q.sticky);", "s3_q.guard, 1'b0);");
  const Reported stopped = with_report({"run", "--rtl", fault.path(), kPeaks, "--", "reset"});
  CHECK(stopped.data["outcome"] == "wrong_rtl");
  CHECK(stopped.data["program_status"].is_null());
  CHECK_THAT(stopped.err, !mentions("checked against") && mentions("after a reset"));
  const double cycle = number_after(stopped.err, "wrong RTL at cycle ");
  CHECK(number_after(stopped.err, "They had taken ") <= cycle);
  CHECK(std::abs(number_after(stopped.err, "reached cycle ") - cycle) <= 64);
  CHECK(std::abs(stopped.data["message_origin"].get<double>() + cycle -
                 double(stopped.number("/counters/chip.clock_cycles"))) <= 64);

  const Reported approximate =
      with_report({"run", "--rtl", fault.path(), "--approximate", "fp32", kPeaks, "--", "pass"});
  CHECK(approximate.data["outcome"] == "approximate");
  CHECK_THAT(approximate.err, !mentions("checked against") && !mentions("engine: ok"));
  const std::string differing =
      std::to_string(approximate.number("/counters/approximate.fp32.wrong_lane_ops"));

  SKIP_UNLESS(has_browser(), "chromium is absent");
  // The mouse passes over each chart, and what it shows is kept.
  const std::string shown = as_drawn(approximate.page + R"js(<script>
    for (const chart of document.querySelectorAll("#whole-run svg")) {
      const { left, width } = chart.getBoundingClientRect();
      for (let step = 0; step < 40; ++step) {
        chart.dispatchEvent(new MouseEvent("mousemove", { clientX: left + (width * step) / 40 }));
        for (const row of tip.querySelectorAll("div:not(.faint)")) {
          part("heading").append(html("q", {}, row.textContent));
        }
      }
    }</script>)js");
  CHECK_THAT(shown, mentions("<b>approximate</b>") && !mentions("results checked"));
  CHECK_THAT(shown, mentions("<b>0</b><span>the program's status"));
  CHECK_THAT(shown, mentions("fp_fma.sv") && mentions("approximate fp32: " + differing + " of "));
  CHECK_THAT(shown, mentions("of the chip's clock") && mentions("cycles of work"));
  CHECK_THAT(shown, mentions(" GB/s</q>") && mentions(" warps an SM</q>"));
  for (char digit = '0'; digit <= '9'; ++digit)
    CHECK_THAT(shown, !mentions(digit + std::string("</q>")));
}

TEST_CASE("the debugger says which cycles it means") {
  const std::string out =
      warpglass({"debug", "--engine", "model", kPeaks, "--", "reset"}, "break multiplies\nc\n").out;
  CHECK_THAT(out, mentions("on the chip's clock") && mentions("since the device was reset"));
}

}  // namespace
}  // namespace warpglass::testing
