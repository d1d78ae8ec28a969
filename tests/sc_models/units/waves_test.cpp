// Waves, read back through GTKWave's own converter.
#include <sstream>

#include "base/support/files.h"
#include "base/support/process.h"
#include "sc_models/units/library.h"
#include "tests/testing.h"

namespace warpglass::units {
namespace {

namespace fs = std::filesystem;
using testing::mentions;
using Changes = std::vector<std::pair<std::uint64_t, std::string>>;

const fs::path kStandInFolder = testing::source_dir() / "tests/sc_models/units/misbehaving";

// The times and values of one signal, named with its scopes.
Changes changes_of(const fs::path& fst, const std::string& signal) {
  const ProcessResult vcd = run_process({{"fst2vcd", fst}});
  REQUIRE(vcd.status == 0);
  Changes changes;
  std::string scope, code;
  std::uint64_t time = 0;
  std::istringstream lines(vcd.out);
  for (std::string line; std::getline(lines, line);) {
    std::array<std::string, 5> words;
    std::istringstream(line) >> words[0] >> words[1] >> words[2] >> words[3] >> words[4];
    if (words[0] == "$scope") scope += words[2] + '.';
    if (words[0] == "$upscope") scope.erase(scope.rfind('.', scope.size() - 2) + 1);
    if (words[0] == "$var" && scope + words[4] == signal) code = words[3];
    if (line.starts_with('#')) time = std::stoull(line.substr(1));
    if (code.empty() || line.starts_with('#') || line.starts_with('$')) continue;
    if (words[1] == code) changes.emplace_back(time, words[0].substr(1));
    if (words[1].empty() && line.substr(1) == code) changes.emplace_back(time, line.substr(0, 1));
  }
  return changes;
}

// Runs one instruction through the unit, from that cycle on.
void run(Library& library, ExecutionUnit& unit, std::uint64_t cycle) {
  const isa::Operation operation{isa::Opcode::I2F,
                                 {.type = isa::Type::kF32, .from = isa::Type::kS32}};
  Job job{operation, isa::widths(operation), isa::kAllLanes};
  unit.start(job);
  do {
    library.waves()->set_cycle(cycle++);
  } while (!unit.clock().last);
}

TEST_CASE("waves hold the instances of one scope on the caller's time axis") {
  const TemporaryDir dir;
  const fs::path fst = dir.path() / "my waves.fst";
  Library library(
      {.rtl_dir = kStandInFolder,
       .waves = {.file = fst, .scope = "sm1", .from = 50, .cycles = 30, .cycle_ps = 10}});
  const auto first = library.make_unit(isa::Unit::kConvert, 16, "sm1.first");
  const auto other = library.make_unit(isa::Unit::kConvert, 16, "sm10.other");
  run(library, *first, 10);  // before the window
  run(library, *other, 60);  // does not open it
  run(library, *first, 100);
  run(library, *first, 112);
  const auto second = library.make_unit(isa::Unit::kConvert, 16, "sm1.second");
  run(library, *second, 116);
  CHECK(!fs::exists(fst));
  run(library, *first, 130);  // closes it

  CHECK(changes_of(fst, "sm1.first.valid_i") ==
        Changes{{999, "0"}, {1000, "1"}, {1020, "0"}, {1120, "1"}, {1140, "0"}});
  CHECK(changes_of(fst, "sm1.second.s1_q.valid") == Changes{{1160, "0"}, {1165, "1"}, {1185, "0"}});
  CHECK(changes_of(fst, "sm1.first.instruction") ==
        Changes{{999, ""}, {1000, "I2F.F32.S32"}, {1020, ""}, {1120, "I2F.F32.S32"}, {1140, ""}});
  CHECK(changes_of(fst, "sm1.first.s7_instruction") ==
        Changes{{999, ""}, {1065, "I2F.F32.S32"}, {1125, ""}, {1185, "I2F.F32.S32"}});
  CHECK(changes_of(fst, "sm10.other.valid_i").empty());
  CHECK(changes_of(fst, "cycle").back().first == 1240);

  const std::string save_file = read_file(dir.path() / "my waves.gtkw");
  const std::size_t stage = save_file.find("-s1\n@20\nsm1.first.s1_instruction\n");
  CHECK(stage < save_file.find("sm1.first.s1_q.tag[7:0]\n"));
  CHECK(save_file.find("sm1.first.s1_q.tag[7:0]\n") < save_file.find("-s1\n", stage + 1));
  CHECK_THAT(save_file, mentions("sm1.second.op_i[7:0]\n"));
  CHECK(std::distance(fs::directory_iterator(dir.path()), {}) == 2);
}

TEST_CASE("the layout has each stage's wires and registers, and enumerations are shown by name") {
  const TemporaryDir dir;
  const fs::path fst = dir.path() / "waves.fst";
  Library library({.waves = {.file = fst}});
  run(library, *library.make_unit(isa::Unit::kConvert, 2, "unit"), 0);
  library.waves()->finish();

  CHECK(changes_of(fst, "unit.op_i").back().second == "OpI2f");
  const std::string layout = read_file(dir.path() / "waves.gtkw");
  std::size_t at = 0;
  for (const char* line : {"-s1", "-wires", "-u_unpack", "-s2", "unit.s2_instruction", "-wires",
                           "unit.g_lane[0].u_lane.zeros[6:0]", "-s2_q",
                           "unit.g_lane[0].u_lane.s2_q.normalised[63:0]", "-s3", "-outputs"}) {
    CAPTURE(line);
    at = layout.find('\n' + std::string(line) + '\n', at);
    REQUIRE(at != std::string::npos);
  }
  for (const char* noise : {"g_lane[1]", "s2_d", "u_checks", "u_zeros"}) {
    CHECK_THAT(layout, !mentions(noise));
  }
}

TEST_CASE("waves that cannot be made are refused at once") {
  const TemporaryDir dir;
  CHECK_THROWS_WITH(Library({.waves = {dir.path() / "absent/w.fst"}}), mentions("cannot write"));
  CHECK_THROWS_WITH(Library({.waves = {dir.path()}}), mentions("cannot write"));
  CHECK_THROWS_WITH(Library({.rtl = false, .waves = {dir.path() / "w.fst"}}),
                    mentions("rtl engine"));
  CHECK(fs::is_empty(dir.path()));
}

}  // namespace
}  // namespace warpglass::units
