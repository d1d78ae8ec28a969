// Seeing inside a run: the profile in --stats, --report, --trace, `compare` and `debug`.
#include <map>
#include <nlohmann/json.hpp>

#include "tests/e2e/report_page.h"

namespace warpglass::testing {
namespace {

using nlohmann::json;

const std::string kBottlenecks = "tests/e2e/programs/bottlenecks.cu";
const std::string kMarkup = "<script>document.title='run'<";  // a file's name there starts so

Words on_model(Words options, const Words& kernels) {
  options.insert(options.end(), {"--engine", "model", kBottlenecks, "--"});
  options.insert(options.end(), kernels.begin(), kernels.end());
  return options;
}

json profile_of(const Words& kernels, Words options = {}) {
  options.emplace_back("--profile");
  return json::parse(run_to_pass(on_model(options, kernels)).stats)["profile"]["kernels"][0];
}

std::string line_number(const std::string& comment) {
  return place_of(kBottlenecks, comment).substr(kBottlenecks.size() + 1);
}

json line_of(const json& kernel, const std::string& comment) {
  for (const json& line : kernel["lines"]) {
    if (line["line"].dump() == line_number(comment)) return line;
  }
  FAIL("no figures for the line of " << comment);
  return {};
}

ProcessResult debug(const std::string& commands, const Words& kernels, Words options = {}) {
  options.insert(options.begin(), "debug");
  return warpglass(on_model(options, kernels), commands);
}

TEST_CASE("the profile puts each flaw on its line") {
  const json scattered = profile_of({"strided", "8"});
  CHECK(line_of(scattered, "gather")["global_accesses"] == 1024);
  CHECK(line_of(scattered, "gather")["global_sectors"] == 1024 * 32);
  CHECK(line_of(scattered, "gather")["excess_sectors"] == 1024 * 28);
  CHECK(line_of(scattered, "twice")["excess_sectors"] == 0);
  CHECK(line_of(scattered, "twice")["stalls"]["memory"] == scattered["stalls"]["memory"]);
  CHECK(line_of(scattered, "gather")["awaited_cycles"] >= scattered["stalls"]["memory"]);
  CHECK(scattered["roofline"]["operations"] == 128 * 256);
  CHECK(scattered["traffic"]["dram.read_bytes"] >= 1 << 20);
  CHECK(scattered["findings"][0]["key"] == "uncoalesced");
  CHECK(scattered["running_limiter"] == "dram_bandwidth");

  const json conflicting = profile_of({"banks", "32"});
  CHECK(line_of(conflicting, "conflict")["bank_conflicts"] == 128 * 64 * 31);
  CHECK(conflicting["limiter"] == "bank_conflicts");
  CHECK(profile_of({"banks", "33"})["bank_conflicts"] == 0);
  // Half a warp at a time is the least that this chip takes, and no conflict.
  const json narrow = profile_of({"banks", "1"}, {"--gpu", "gt200"});
  CHECK(narrow["shared_passes"] == 2 * narrow["shared_accesses"].get<int>());
  CHECK(narrow["bank_conflicts"] == 0);

  const json diverging = profile_of({"split", "64"});
  CHECK(diverging["divergent_branches"] == 4);
  CHECK(line_of(diverging, "fork")["divergent_branches"] == 4);
  CHECK(diverging["findings"][0]["key"] == "divergence");
  CHECK(diverging["occupancy"]["limiter"] == "grid");
}

TEST_CASE("more warps turn a wait for results into a wait for the unit") {
  const json alone = profile_of({"chain", "2048"}), crowded = profile_of({"busy", "512"});
  CHECK(alone["limiter"] == "arithmetic_latency");
  CHECK(alone["stalls"]["not_selected"] == 0);
  // GF100's latency is 18 cycles, of which the issue takes 2.
  const double waits = line_of(alone, "chain")["stalls"]["dependency"];
  CHECK(std::abs(waits / (16 * 2048) - 16) < 2);
  CHECK((crowded["limiter"] == "arithmetic" || crowded["limiter"] == "issue"));
  CHECK(crowded["stalls"]["not_selected"] > crowded["stalls"]["dependency"]);
}

TEST_CASE("each cycle of a warp is counted once, at any number of threads") {
  for (const char* gpu : {"gt200", "gf100", "gp100", "gv100"}) {
    CAPTURE(gpu);
    // A block of one warp is resident for just as long as that warp.
    const Words kernels = {"chain", "64", "indexed", "3", "reset", "0", "chain", "32"};
    const RunResult one = run_to_pass(on_model({"--profile", "--gpu", gpu}, kernels));
    const std::uint64_t hot = gpu == std::string("gt200") || gpu == std::string("gf100") ? 2 : 1;
    CHECK(one.number("/profile/totals/warp_cycles") ==
          hot * one.number("/counters/sm.resident_warp_cycles"));
    for (const std::string key : {"warp_instructions", "thread_instructions"}) {
      CHECK(one.number("/profile/totals/" + key) == one.number("/totals/" + key));
    }
    CHECK(json::parse(one.stats)["profile"]["kernels"].size() == 2);
    CHECK(one.stats ==
          run_to_pass(on_model({"--profile", "--gpu", gpu, "--threads", "2"}, kernels)).stats);
  }
}

TEST_CASE("a trace has every issue of its SMs, and a warp's slices do not overlap") {
  const TemporaryDir dir;
  const std::string file = dir.path() / "a trace.json";
  const RunResult result =
      run_to_pass(on_model({"--trace", file, "--trace-sm", "0,1"}, {"split", "4", "named", "0"}));
  std::uint64_t issues = 0, launches = 0;
  std::map<int, long> ends;
  const json trace = json::parse(read_file(file));
  for (const json& event : trace["traceEvents"]) {
    const std::string kind = event.value("cat", "");
    launches += kind == "kernel" ? 1 : 0;
    issues += kind == "issue" ? 1 : 0;
    if (kind != "issue" && kind != "stall") continue;
    const long start = event["ts"];
    REQUIRE(start >= ends[event["tid"]]);
    ends[event["tid"]] = start + event["dur"].get<long>();
  }
  CHECK(issues == result.number("/totals/warp_instructions"));
  CHECK(launches == 2);

  run_to_pass(on_model({"--trace", file, "--trace-from", "900000"}, {"split", "4"}));
  CHECK_THAT(read_file(file), !mentions("issue"));
  run_to_pass(on_model({"--trace", file + ".gz"}, {"split", "4"}));
  CHECK(read_file(file + ".gz").starts_with("\x1f\x8b"));
  CHECK(run(on_model({"--trace", file, "--trace-sm", "16"}, {})).status == 2);
}

TEST_CASE("a page is written after a fault, and stays small after a long run") {
  const TemporaryDir dir;
  const std::string file = dir.path() / "page.html";
  CHECK(run(on_model({"--report", file}, {"named", "100000000"})).status == 3);
  CHECK_THAT(read_file(file), !mentions(kMarkup));
  CHECK(data_of(read_file(file))["outcome"] == "bad_address");
  CHECK_THAT(data_of(read_file(file))["message"], mentions(kMarkup));

  const RunResult result =
      run_to_pass(on_model({"--report", file, "--set", "chip.sms=1"}, {"busy", "1280"}));
  CHECK(result.number("/totals/warp_instructions") > 1'000'000);
  CHECK(std::filesystem::file_size(file) < 10'000'000);
}

TEST_CASE("a browser draws the page, and shows markup in names as text") {
  SKIP_UNLESS(has_browser(), "chromium is absent");
  const TemporaryDir dir;
  const std::string file = dir.path() / "page.html";
  run_to_pass(on_model({"--report", file}, {"named", "0"}));
  const std::string shown = as_drawn(read_file(file));
  CHECK_THAT(shown, mentions("data-ready-after-ms"));  // which the last line of the script sets
  CHECK_THAT(shown, mentions("<title>bottlenecks.cu on gf100"));
  CHECK_THAT(shown, mentions("<h2>void named&lt;img&gt;(int*)</h2>"));
  CHECK_THAT(shown, mentions("&lt;img src=x&gt;&lt;!--.cu:") && !mentions("<img"));
  CHECK_THAT(shown, mentions("too short to pay for its launch"));
  CHECK_THAT(shown, mentions("st.global.u32"));
  CHECK_THAT(shown, mentions("<canvas class=\"warps\""));
}

TEST_CASE("compare sets two runs side by side, and refuses other files") {
  const TemporaryDir dir;
  const std::string a = dir.path() / "a.json", b = dir.path() / "b.json";
  const std::string good = run_to_pass(on_model({"--profile"}, {"banks", "33"})).stats;
  write_file(a, run_to_pass(on_model({"--profile"}, {"banks", "32"})).stats);
  write_file(b, "\xef\xbb\xbf" + good);
  const ProcessResult result = warpglass({"compare", a, b});
  CHECK(result.status == 0);
  CHECK_THAT(result.out, mentions("257,920                   0   -100.0%"));
  CHECK_THAT(result.out, mentions("B takes"));

  write_file(b, R"({"format": 1, "gpu": "x", "engine": "rtl", "outcome": "ok", "kernels": [],
                    "totals": {"cycles": 7, "warp_instructions": 1}})");
  CHECK_THAT(warpglass({"compare", a, b}).out, mentions("Only in A: banks(int*, int)"));

  for (const auto& [text, message] :
       std::map<std::string, std::string>{{"", "not JSON"},
                                          {good.substr(0, 200), "at line"},
                                          {"[1]", "the file is not an object"},
                                          {R"({"format": 2})", "format 2"},
                                          {R"({"format": 1, "gpu": 5})", "/gpu is not text"},
                                          {R"({"format": 1})", "/gpu is missing"},
                                          {std::string(100'000, '['), "nested"}}) {
    write_file(b, text);
    const ProcessResult refusal = warpglass({"compare", a, b});
    CHECK(refusal.status == 2);
    CHECK(refusal.out.empty());
    CHECK_THAT(refusal.err, mentions(b) && mentions(message));
  }
}

TEST_CASE("the debugger shows masks, the stack, registers and memory") {
  const std::string few = "break " + line_number("few") + " block 1 thread 63\nc\n";
  const std::string out = debug(few + "mask\nstack\nargs\ndelete\nbreak " + line_number("joined") +
                                    "\nc\nmask\ndelete\nuntil 1000000\n",
                                {"split", "3"})
                              .out;
  CHECK_THAT(
      out, mentions("lane 31 in kernel split(int volatile*, int), block (1,0,0), thread (63,0,0)"));
  CHECK_THAT(out, mentions("active  c0000000  ........ ........ ........ ......##"));
  CHECK_THAT(out, mentions("SSY         ffffffff  ######## ######## ######## ########"));
  CHECK_THAT(out, mentions("active  ffffffff"));
  CHECK_THAT(out, mentions("a pointer to device memory"));

  CHECK_THAT(debug("b " + line_number("conflict") + "\nc\nx shared 0 3 s32\n", {"banks", "1"}).out,
             mentions("0x0000: 100 101 102"));
  // Local memory is dirty in an L1, and what the first kernel stored is dirty in the L2.
  const std::string dirty =
      debug("b " + line_number("local") + "\nc\nlane 5\nx local 8 2 u32\nx arg0+4 2 u32\n",
            {"split", "0", "indexed", "0"})
          .out;
  CHECK_THAT(dirty, mentions(": 52 53\n") && mentions(": 1001 1002\n"));

  const std::string waiting =
      debug("b " + line_number("gather") + "\nc\ndelete\ncycle 300\nscoreboard\n", {"strided", "1"})
          .out;
  CHECK_THAT(waiting, mentions("the warp waits for data from global") && mentions("(holds up"));
}

TEST_CASE("the debugger steps exactly, and looking changes nothing") {
  const TemporaryDir dir;
  const std::string stats = dir.path() / "stats.json", script = dir.path() / "look.txt";
  std::string commands = "# CRLF and comments\r\n\r\n";
  for (int i = 0; i < 40; ++i) {
    commands += "cycle 7\r\nwarps all\r\nx arg0 128\r\nstack\r\nr\r\nsb\r\ncounters\r\nstep\r\n";
  }
  write_file(script, commands);
  for (const char* gpu : {"gf100", "gv100"}) {
    const Words kernels = {"split", "40", "strided", "1"};
    CHECK(debug("", kernels, {"--gpu", gpu, "-x", script, "--stats", stats}).status == 0);
    CHECK(read_file(stats) == run_to_pass(on_model({"--gpu", gpu}, kernels)).stats);
  }
  const std::string out = debug("until 5000\ncycle\ncycle 9\nquit\n", {"chain", "4000"}).out;
  CHECK_THAT(out, mentions("cycle 5000\n") && mentions("cycle 5002\n") && mentions("cycle 5012\n"));
  CHECK_THAT(out, !mentions("PASS"));
}

TEST_CASE("the debugger stops at a fault, and names the line of a bad script") {
  const ProcessResult fault = debug("c\nargs\n", {"named", "100000000"});
  CHECK(fault.status == 3);
  CHECK_THAT(fault.out,
             mentions("The chip has failed") && mentions("ST.GLOBAL") && mentions("arg0"));

  for (const auto& [command, message] :
       std::map<std::string, std::string>{{"stak", "did you mean `stack`"},
                                          {"print R200", "there is no R200"},
                                          {"x 0x10", "cannot read 0x10"},
                                          {"x shared 0", "shared memory has 0 bytes"},
                                          {"until 1", "has passed"}}) {
    const ProcessResult result = debug("\n" + command, {"chain", "1"});
    CHECK(result.status == 2);
    CHECK_THAT(result.err, mentions("standard input:2: ") && mentions(message));
  }
}

}  // namespace
}  // namespace warpglass::testing
