// The loader, the cache and --rtl, on small stand-ins that are quick to verilate.
#include <unistd.h>

#include <cstdlib>
#include <thread>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "sc_models/units/library.h"
#include "tb/loader/module_factory.h"
#include "tb/loader/recipe.h"
#include "tests/testing.h"

namespace warpglass::units {
namespace {

namespace fs = std::filesystem;
using testing::mentions;

enum Fault {
  kAssert = 1000,
  kFinish,
  kStop,
  kOscillate,
  kSpin,
  kDrop,
  kRepeat,
  kMistag,
  kDisplay,
  kShowUnreset,
};

constexpr unsigned kLanes = 16;
const Design kStandIn = unit_design(isa::Unit::kConvert, kLanes);
const fs::path kMisbehaving = testing::source_dir() / "tests/sc_models/units/misbehaving";

// Sends the operand through the last beat's first lane, and returns that lane's result.
std::uint64_t run(Library& library, std::uint64_t operand) {
  const auto unit = library.make_unit(isa::Unit::kConvert, kLanes, "sm3.convert");
  Job job{{isa::Opcode::I2I, {.type = isa::Type::kU64, .from = isa::Type::kU64}}};
  job.widths = isa::widths(job.operation);
  job.active = isa::kAllLanes;
  isa::set_pair_at(job.in.sources[0].data(), kLanes, operand);
  unit->start(job);
  for (unsigned clock = 0; clock < unit->depth() + 2; ++clock) unit->clock();
  return isa::pair_at(job.out.d.data(), kLanes);
}

template <typename Failure>
std::string message_of(auto&& action) {
  try {
    action();
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "no failure";
}

// "PATH:LINE" of the first `text` in the file.
std::string place(const fs::path& file, const std::string& text) {
  const std::string all = read_file(file);
  REQUIRE(all.find(text) != std::string::npos);
  const auto line = std::count(all.begin(), all.begin() + all.find(text), '\n') + 1;
  return fmt::format("{}:{}", file.string(), line);
}

void edit(const fs::path& file, const std::string& from, const std::string& to) {
  std::string text = read_file(file);
  REQUIRE(text.find(from) != std::string::npos);
  write_file(file, text.replace(text.find(from), from.size(), to));
}

std::string standard_error_of(auto&& action) {
  const TemporaryDir dir;
  const int saved = dup(STDERR_FILENO);
  FILE* const file = std::fopen((dir.path() / "err").c_str(), "w");
  dup2(fileno(file), STDERR_FILENO);
  action();
  dup2(saved, STDERR_FILENO);
  close(saved);
  std::fclose(file);
  return read_file(dir.path() / "err");
}

// A copy of the stand-in to edit, in an awkward place.
struct Copy {
  Copy() { fs::copy(kMisbehaving, folder); }

  std::string object_name(const Design& design = kStandIn) const {
    return Recipe{design, false, SourceTree(folder).used_by(design.top)}.file_name();
  }
  std::string load_error() const {
    return message_of<InputError>([&] { Library({.rtl_dir = folder}).load(kStandIn, "dut"); });
  }

  TemporaryDir dir;
  fs::path folder = dir.path() / "my $rtl 'files'";
  fs::path top = folder / "convert_unit.sv";
  fs::path helper = folder / "helpers.sv";
};

TEST_CASE("a user's unit computes the results at its own depth") {
  const Copy copy;
  Library library({.rtl_dir = copy.folder});
  const SourceList own = library.rtl().sources().users_sources();
  REQUIRE(!own.empty());
  for (const Source* source : own) {
    CHECK(source->roles.empty() == (source->path != copy.top));
  }
  CHECK(library.make_unit(isa::Unit::kConvert, kLanes, "dut")->depth() == 7);
  CHECK(run(library, 0x1'ffff'ffff) == 0x2'0000'0000);
}

TEST_CASE("misbehaving RTL is an error that names the instance and the cause") {
  const Copy copy;
  Library library({.rtl_dir = copy.folder});
  const auto failure = [&](Fault fault) {
    const std::string message = message_of<RtlError>([&] { run(library, fault); });
    CHECK(message.starts_with("sm3.convert (convert_unit): "));
    return message;
  };
  CHECK_THAT(failure(kAssert),
             mentions(place(copy.top, "assert (") + ": Assertion failed in convert_unit"));
  CHECK_THAT(failure(kAssert), mentions("on request"));
  CHECK_THAT(failure(kFinish), mentions(place(copy.top, "$finish") + ": the RTL called $finish"));
  CHECK_THAT(failure(kStop), mentions(place(copy.top, "$stop") + ": the RTL called $stop"));
  CHECK_THAT(failure(kOscillate), mentions(place(copy.top, "ring, repeat_q") +
                                           ": a combinational loop does not settle"));
  CHECK_THAT(failure(kSpin), mentions("a loop in the RTL does not end"));
  CHECK_THAT(failure(kDrop), mentions("a missing result"));
  CHECK_THAT(failure(kRepeat), mentions("an extra result"));
  CHECK_THAT(failure(kMistag), mentions("a wrong tag: tag_o is 0"));
}

TEST_CASE("assertions are off without checking") {
  Library library({.check = false, .rtl_dir = kMisbehaving});
  CHECK(run(library, kAssert) == kAssert + 1);
}

TEST_CASE("the RTL prints to standard error") {
  Library library({.rtl_dir = kMisbehaving});
  library.prepare({&kStandIn, 1});
  CHECK(standard_error_of([&] { run(library, kDisplay); }) == "hello at 2\n");
}

TEST_CASE("state without a reset is zero or follows the seed") {
  const auto state = [](std::optional<std::uint32_t> seed) {
    Library library({.rtl_dir = kMisbehaving, .random_state = seed});
    return run(library, kShowUnreset);
  };
  CHECK(state({}) == 0);
  CHECK(state(0) != 0);
  CHECK(state(1) != state(0));
  CHECK(state(1) == state(1));
}

TEST_CASE("instances run and fail on other threads") {
  Library library({.rtl_dir = kMisbehaving});
  std::uint64_t result = 0;
  std::string failure;
  std::thread first([&] { result = run(library, 41); });
  std::thread second([&] { failure = message_of<RtlError>([&] { run(library, kAssert); }); });
  first.join();
  second.join();
  CHECK(result == 42);
  CHECK_THAT(failure, mentions("on request"));
}

TEST_CASE("a port that does not fit is named at its line") {
  const Copy copy;
  Library library({.rtl_dir = copy.folder});
  const auto module = library.load(kStandIn, "dut");
  CHECK(message_of<InputError>([&] { module->input("op_i", 9); }) ==
        place(copy.top, "op_i") + ": the port op_i of convert_unit (Lanes=16) is an input of 8 " +
            "bits, but must be an input of 9 bits");
  CHECK_THROWS_WITH(module->input("valid_o", 1), mentions("is an output of 1 bit"));
  CHECK_THROWS_WITH(module->input("b_i", 8), mentions(place(copy.top, "module convert_unit")) &&
                                                 mentions("lacks the port b_i"));
  CHECK_THROWS_WITH(module->require_all_inputs_driven(), mentions("which nothing drives"));
}

TEST_CASE("a Verilator error is shown at the user's file and line") {
  const Copy copy;
  edit(copy.helper, "a_i + 1", "a_i + nonsense");
  CHECK(copy.load_error().starts_with(place(copy.helper, "nonsense")));
  edit(copy.helper, "nonsense", "+ ;");
  CHECK(copy.load_error().starts_with(place(copy.helper, "+ ;")));
  CHECK_THAT(copy.load_error(), mentions("syntax error"));
}

TEST_CASE("RTL that reaches outside the simulation is refused") {
  const auto [code, word] = GENERATE(table<std::string, std::string>({
      {"initial $system(\"true\");", "$system"},
      {"initial $c(\"\");", "$c"},
      {"wire [31:0] x = $c32(\"0\");", "$c32"},
      {"import \"DPI-C\" function int getpid();", "DPI"},
      {"`systemc_header\n`verilog", "`systemc_header"},
      {"initial $fdisplay(1, \"x\");", "$fdisplay"},
      {"integer f = $fopen(\"x\", \"w\");", "$fopen"},
      {"initial `JOIN($sys, tem)(\"true\");", "$system"},
  }));
  const Copy copy;
  edit(copy.helper, "module increment", "`define JOIN(a, b) a``b\n// $dumpvars\nmodule increment");
  edit(copy.helper, "  assign", code + "\n  assign");
  CHECK(copy.load_error().starts_with(place(copy.helper, code) + ": " + word + " is not allowed"));
}

TEST_CASE("a folder that cannot stand in is refused") {
  const Copy copy;
  const auto error = [&] {
    return message_of<InputError>([&] { Library({.rtl_dir = copy.folder}); });
  };
  edit(copy.top, "faults.svh", "../faults.svh");
  CHECK(copy.load_error().starts_with(place(copy.top, "`include") + ": cannot include"));

  fs::create_directory(copy.folder / "old");
  fs::copy(copy.top, copy.folder / "old");
  CHECK_THAT(error(), mentions("convert_unit is declared here and at"));
  fs::remove_all(copy.folder / "old");

  edit(copy.top, "module convert_unit", "module my_unit");
  CHECK_THAT(error(), mentions("must declare convert_unit"));

  edit(copy.top, "module my_unit", "module convert_unt");
  fs::rename(copy.top, copy.folder / "a.sv");
  CHECK_THAT(error(), mentions("replaces nothing") && mentions("the nearest is convert_unit"));

  fs::remove_all(copy.folder);
  CHECK_THAT(error(), mentions("cannot read the folder"));
}

TEST_CASE("an object's name follows just what goes into it") {
  const Copy copy;
  const std::string name = copy.object_name();
  CHECK(Copy().object_name() == name);
  CHECK(copy.object_name(unit_design(isa::Unit::kConvert, 8)) != name);

  write_file(copy.folder / "unused.sv", "module unused; endmodule\n");
  write_file(copy.helper, "\xef\xbb\xbf" + read_file(copy.helper));
  CHECK(copy.object_name() == name);

  edit(copy.folder / "faults.svh", "1000", "2000");
  const std::string second_name = copy.object_name();
  CHECK(second_name != name);
  edit(copy.helper, "+ 1", "+ 2");
  CHECK(copy.object_name() != second_name);
}

TEST_CASE("a design is built once and a spoiled object is built again") {
  const Copy copy;
  const std::string cache = cache_dir().parent_path();
  setenv("XDG_CACHE_HOME", (copy.dir.path() / "a cache").c_str(), 1);
  const auto load = [&] {
    return standard_error_of([&] { Library({.rtl_dir = copy.folder}).load(kStandIn, "dut"); });
  };
  const fs::path object = cache_dir() / "units" / copy.object_name();
  fs::create_directories(object.parent_path());
  write_file(object, "spoiled");
  // The stand-in's `ring` is a loop.
  CHECK(load() ==
        "warpglass: verilating convert_unit (Lanes=16)\n"
        "warpglass: convert_unit (Lanes=16) will simulate more slowly, because of a combinational "
        "loop, or an edge other than the rise of clk_i\n");
  CHECK(load().empty());
  CHECK(std::distance(fs::directory_iterator(object.parent_path()), {}) == 1);
  setenv("XDG_CACHE_HOME", cache.c_str(), 1);
}

TEST_CASE("prebuilding leaves just the designs that were asked for") {
  const Copy copy;
  const fs::path folder = copy.dir.path() / "units";
  fs::create_directory(folder);
  write_file(folder / "convert_unit-stale.so", "");
  Library library({.rtl_dir = copy.folder});
  const std::vector designs = {kStandIn, kStandIn};
  library.rtl().prebuild(designs, folder);
  CHECK(std::vector<fs::path>(fs::directory_iterator(folder), {}) ==
        std::vector{folder / copy.object_name()});
  CHECK(standard_error_of([&] { library.rtl().prebuild(designs, folder); }).empty());
}

TEST_CASE("probes show internal signals by name") {
  Library library({.rtl_dir = kMisbehaving, .probes = true});
  const auto module = library.load(kStandIn, "dut");
  const auto value = [&](const std::string& name) {
    const std::vector<Signal>& signals = module->probe();
    const auto signal = std::ranges::find(signals, name, &Signal::name);
    return signal == signals.end() ? "absent" : signal->value;
  };
  module->input("tag_i", 8).set(0xa5);
  module->input("a_i", 64 * kLanes).set_field(3 * 64, 8, 5);
  module->settle();
  CHECK(value("g_lane[3].u_increment.d_o") == std::string(61, '0') + "110");
  CHECK(value("s1_q.tag") == "00000000");
  module->tick();
  CHECK(value("s1_q.tag") == "10100101");
  CHECK(value("rst_ni") == "1");
}

TEST_CASE("a port's fields may straddle words") {
  std::array<std::uint32_t, 3> words = {~0U, ~0U, 0};
  const Port wide(words.data(), 70);
  wide.set_field(28, 8, 0x5a);
  CHECK(words == std::array<std::uint32_t, 3>{0xafffffff, 0xfffffff5, 0});
  CHECK(wide.field(28, 8) == 0x5a);
  CHECK(wide.field(38, 32) == 0x03ffffff);

  std::array<std::uint8_t, 2> bytes = {0, 0xee};
  Port(bytes.data(), 7).set_field(2, 3, 0xff);
  CHECK(bytes == std::array<std::uint8_t, 2>{0x1c, 0xee});
}

}  // namespace
}  // namespace warpglass::units
