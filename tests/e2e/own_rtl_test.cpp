// A verdict under --rtl is about the user's own files, in every command.
#include <nlohmann/json.hpp>

#include "tests/e2e/warpglass.h"
#include "tests/planted_fault.h"

namespace warpglass::testing {
namespace {

ProcessResult with_rtl(Words words, const TemporaryDir& folder, const std::string& input = "") {
  words.insert(words.begin() + 1, {"--rtl", folder.path()});
  return warpglass(words, input);
}

void change(const std::filesystem::path& file, const std::string& from, const std::string& to) {
  std::string text = read_file(file);
  REQUIRE(text.find(from) != std::string::npos);
  write_file(file, text.replace(text.find(from), from.size(), to));
}

const std::string kLacksReset = "a register probably lacks a reset";

TEST_CASE("no command gives a verdict on a folder that took no part") {
  const PlantedFault folder("core/fp64_unit.sv", "Latency", "Depth");
  const std::string picture = folder.path() / "picture.png";
  for (const Words& command :
       std::vector<Words>{{"verify", "int32", "--json"},
                          {"verify", "--op", "add.rn.f32"},
                          {"verify", "--vectors", "-"},
                          {"eval", "add.s32", "1", "2"},
                          {"lint", "sfu"},
                          {"synth", "int32"},
                          {"prove", "fma"},
                          {"mutate", "convert"},
                          {"coverage", "convert"},
                          {"run", "tests/e2e/programs/exact_fma.cu"},
                          {"mps", "tests/e2e/programs/exact_fma.cu"},
                          {"render", "examples/scenes/star.obj", "--size", "8x8", "-o", picture}}) {
    CAPTURE(command);
    const ProcessResult result = with_rtl(command, folder, "add.s32 1 2 3\n");
    CHECK(result.status == 2);
    CHECK_THAT(result.err, mentions("none of the folder's files"));
    CHECK_THAT(result.out, !mentions("passed"));
  }
  CHECK_FALSE(std::filesystem::exists(picture));
}

TEST_CASE("verify tests a file of any name, and lists those that it used") {
  const PlantedFault folder("common/round_pkg.sv", "guard & (sticky | last)", "guard");
  const std::string wrong = folder.path() / "Round (1).V", right = folder.path() / "fp32_unit.sv";
  rename(folder.path() / "round_pkg.sv", wrong);
  copy_file(source_dir() / "rtl/core/fp32_unit.sv", right);
  copy_file(source_dir() / "rtl/sfu/sfu_unit.sv", folder.path() / "sfu_unit.sv");

  const ProcessResult result =
      with_rtl({"verify", "fp32", "--json", "--set", "fp32.lanes=1"}, folder);
  CHECK(result.status == 4);
  CHECK(nlohmann::json::parse(result.out)["files"] == Words{wrong, right});
  CHECK_THAT(result.out, mentions("differs from the golden model") && !mentions(kLacksReset));
}

TEST_CASE("a lane of another depth is measured, and its $display costs nothing") {
  const PlantedFault folder("core/fp_fma.sv", "  assign valid_o = valid_q[Stages];", R"(
    logic flip[2];
    initial $readmemb("flip.txt", flip);
    always_ff @(posedge clk_i) begin
      valid_o <= rst_ni && valid_q[Stages];
      d_o     <= s4_q ^ Width'(flip[1]);
      $display("left over %0300d", a_i);
    end)");
  change(folder.path() / "fp_fma.sv", "  assign d_o     = s4_q;", "");
  write_file(folder.path() / "flip.txt", "1 0\n");
  const Words verify = {"verify", "fp32", "--set", "fp32.lanes=1", "--count", "50000"};
  const ProcessResult result = with_rtl(verify, folder);
  CHECK(result.status == 0);
  CHECK_THAT(result.err.substr(0, 5000), mentions("left over"));
  CHECK(result.err.size() < 300'000);
  CHECK(result.err.ends_with("raise WARPGLASS_DISPLAY_KB\n"));
  std::string cases;
  for (int i = 0; i < 2000; ++i) cases += "3f800000 3f800000\n";
  const ProcessResult sums = with_rtl({"eval", "--set", "fp32.lanes=1", "add.f32"}, folder, cases);
  CHECK(sums.out.ends_with("40000000\n"));
  CHECK(sums.err.size() < 300'000);

  // The table is no part of the cached object, and may not lie outside the folder.
  write_file(folder.path() / "flip.txt", "0 1\n");
  CHECK(with_rtl(verify, folder).status == 4);
  const TemporaryDir elsewhere;
  write_file(elsewhere.path() / "flip.txt", "1 0\n");
  remove(folder.path() / "flip.txt");
  create_symlink(elsewhere.path() / "flip.txt", folder.path() / "flip.txt");
  const ProcessResult outside = with_rtl(verify, folder);
  CHECK(outside.status == 2);
  CHECK_THAT(outside.err, mentions("may read only files inside"));
}

TEST_CASE("one bit of 'x on a live path fails under every seed") {
  const PlantedFault folder("core/int32_lane.sv", "assign p_o = s2_q.p;",
                            "assign p_o = s2_q.word[3:0] == 4'd9 && !s2_q.p ? 1'bx : s2_q.p;");
  for (const char* seed : {"1", "20", "40", "60", "80", "100"}) {
    const ProcessResult result = with_rtl(
        {"verify", "int32", "--set", "int32.lanes=1", "--count", "50000", "--seed", seed}, folder);
    CHECK(result.status == 4);
    CHECK_THAT(result.out, mentions("An 'x"));
  }
}

TEST_CASE("a failure that depends on the start is put down to a missing reset") {
  const PlantedFault folder("common/delay_line.sv", "if (!rst_ni)", "if (1'b0)");
  const ProcessResult result =
      with_rtl({"verify", "fp32", "--set", "fp32.lanes=1", "--count", "1000"}, folder);
  CHECK(result.status == 4);
  CHECK_THAT(result.out, mentions(kLacksReset));
}

TEST_CASE("lint warnings are shown each time, and a unit may have no extra port") {
  const PlantedFault folder("core/convert_unit.sv", "output logic               valid_o,",
                            "output logic               valid_o, ready_o,");
  const std::string place = (folder.path() / "convert_unit.sv:16").string();
  for (int time = 0; time < 2; ++time) {
    const ProcessResult result =
        with_rtl({"verify", "convert", "--set", "convert.lanes=1"}, folder);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, mentions("warning: " + place) && mentions("UNDRIVEN") &&
                               mentions(place + ": convert_unit (Lanes=1) has an output ready_o"));
  }
  const ProcessResult lint = with_rtl({"lint"}, folder);
  CHECK(lint.status == 1);
  CHECK_THAT(lint.out, mentions(place) && mentions("1 warning in 1 file"));
  CHECK(warpglass({"lint", "convert"}).status == 0);
}

}  // namespace
}  // namespace warpglass::testing
