// A sweep's rows depend on all that produced them, and only a whole report makes one ok.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/support/lines.h"
#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

namespace fs = std::filesystem;

// Its first argument is a shell command, which stands for whatever happens while a sweep runs.
const std::string kErrandSource = "tests/e2e/programs/errand.cu";

struct SweepDesk : TemporaryDir {
  void write(const std::string& name, const std::string& text) const {
    fs::create_directories((path() / name).parent_path());
    write_file(path() / name, text);
  }
  void shell(const std::string& line) const {
    const ProcessResult result = run_process({{"sh", "-c", line}, {}, path()});
    INFO(result.err);
    REQUIRE(result.status == 0);
  }
  // Returns how many runs it made.
  std::size_t sweep(Words words, const Words& environment = {}) {
    words.insert(words.begin(), {command, "sweep", "-j1", "-o", "my rows.csv"});
    last = run_process({words, environment, path()});
    UNSCOPED_INFO(last.err);
    return std::ranges::count_if(split_lines(last.err),
                                 [](std::string_view line) { return line.starts_with('['); });
  }
  // No cell before it may hold a comma.
  std::string cell(std::size_t row, const std::string& column) const {
    const std::string csv = read_file(path() / "my rows.csv");
    std::istringstream names{std::string(split_lines(csv).at(0))},
        cells{std::string(split_lines(csv).at(row))};
    for (std::string name, text; std::getline(names, name, ',');) {
      std::getline(cells, text, ',');
      if (name == column) return text;
    }
    return "no such column";
  }
  std::string csv() const { return read_file(path() / "my rows.csv"); }

  std::string command = install_dir() / "bin" / "warpglass";
  std::string errand = source_dir() / kErrandSource;
  ProcessResult last;
};

TEST_CASE("a sweep takes a plug-in's policy, and runs again when the plug-in's header changes") {
  SweepDesk desk;
  desk.write("mine.cpp", R"(#include <bit>
#include "sc_models/memory/replacement.h"
#include "choice.csv"
using namespace warpglass::memory;
struct Mine : Replacement {
  void inserted(unsigned, unsigned, std::uint32_t) override { CHOICE; }
  void hit(unsigned, unsigned) override {}
  unsigned victim(unsigned, WayMask ways) override { return std::countr_zero(ways); }
};
const Replacement::Named<Mine> kMine("mine");
)");
  desk.write("choice.csv", "#define CHOICE\n");
  const Words words = {
      desk.errand, "--engine", "model", "--plugin", "mine.cpp", "--set", "l2.replacement=lru,mine"};
  CHECK(desk.sweep(words) == 2);
  CHECK(desk.last.status == 0);
  desk.write("choice.csv", "#define CHOICE __builtin_trap()\n");
  CHECK(desk.sweep(words) == 2);
  CHECK(desk.cell(1, "outcome") == "ok");
  CHECK(desk.cell(2, "outcome") != "ok");
  CHECK_THAT(warpglass({"sweep", desk.errand, "--plugin", desk.path() / "mine.cpp", "-o",
                        desk.path() / "choice.csv"})
                 .err,
             mentions("would overwrite"));
}

TEST_CASE("a sweep's chips are those of run, and it notices their bases and tables") {
  SweepDesk desk;
  CHECK(desk.sweep({desk.errand, "--engine", "model", "--gpu", "gt200,gf100,gp100,gv100", "--set",
                    "clock.core_is_hot=false"}) == 4);
  for (std::size_t row = 1; row <= 4; ++row) {
    const RunResult alone = run({kErrandSource, "--engine", "model", "--gpu", desk.cell(row, "gpu"),
                                 "--set", "clock.core_is_hot=false"});
    CHECK(desk.cell(row, "cycles") == std::to_string(alone.number("/totals/cycles")));
  }
  desk.write("chips/top.toml", "extends = 'base.toml'");
  desk.write("chips/base.toml", "sfu.tables = 'rom.txt'");
  desk.write("chips/rom.txt", "one");
  const Words words = {desk.errand, "--engine", "functional", "--gpu", "chips/top.toml"};
  CHECK(desk.sweep(words) == 1);
  CHECK(desk.sweep(words) == 0);
  desk.write("chips/rom.txt", "two");
  CHECK(desk.sweep(words) == 1);
  desk.write("chips/base.toml", "chip.sms = 2");
  CHECK(desk.sweep(words) == 1);
}

TEST_CASE("a source or a chip that is edited during a sweep changes none of its rows") {
  SweepDesk desk;
  desk.write("p.cu", read_file(desk.errand));
  desk.write("chip.toml", "chip.sms = 1");
  CHECK(desk.sweep({"p.cu", "--engine", "model", "--gpu", "chip.toml", "--set", "mps.clients=1,2",
                    "--", "echo '#error' >>p.cu; echo launch.latency_cycles = 9999 >chip.toml"}) ==
        2);
  CHECK(desk.last.status == 0);
  CHECK(desk.cell(1, "cycles") == desk.cell(2, "cycles"));
}

TEST_CASE("a sweep notices the files that a program's arguments name") {
  SweepDesk desk;
  desk.write("data/a", "1");
  desk.write("list", "1");
  const Words words = {desk.errand, "--engine", "functional",      "--",
                       "true",      "data",     "--in=list,later", "."};
  CHECK(desk.sweep(words) == 1);
  CHECK(desk.sweep(words) == 0);
  const Words narrower(words.begin(), words.end() - 1);
  CHECK(desk.sweep(narrower) == 1);
  for (const char* file : {"data/a", "data/b", "list", "later"}) {
    desk.write(file, "22");
    CHECK(desk.sweep(narrower) == 1);
  }
  desk.write("unnamed", "1");
  CHECK(desk.sweep(narrower) == 0);

  // The file is as it was by the next sweep, but this row did not come from that.
  const Words changing = {desk.errand, "--engine", "functional", "--", "echo >>list", "list"};
  CHECK(desk.sweep(changing) == 1);
  CHECK(desk.cell(1, "message") == "list changed during the sweep");
  desk.write("list", "22");
  CHECK(desk.sweep(changing) == 1);
}

TEST_CASE("a sweep notices the files that a program opens by names of its own") {
  SweepDesk desk;
  desk.write("p.cpp", R"(#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>
#include <cstdio>
#include <fstream>
int main() {
  std::ofstream("log") << "written, and so no input";
  open("plain", O_RDONLY), fopen("later", "r"), opendir("listed");
  int status = chdir("my data");
  std::ifstream("status") >> status;
  return status;
})");
  for (const char* file : {"plain", "listed/a", "my data/status"}) desk.write(file, "0");
  const Words words = {"p.cpp", "--engine", "functional"};
  CHECK(desk.sweep(words) == 1);
  for (const char* file : {"plain", "later", "listed/b", "my data/status"}) {
    desk.write("log", "");
    CHECK(desk.sweep(words) == 0);
    desk.write(file, "11");
    CHECK(desk.sweep(words) == 1);
  }
  CHECK(desk.cell(1, "status") == "11");
}

TEST_CASE("a submission's row gives the cause of its refusal") {
  SweepDesk desk;
  for (const std::string folder : {"other", "wide"}) {
    desk.write(folder + "/int32_unit.sv", read_file(source_dir() / "rtl/core/int32_unit.sv"));
  }
  desk.write("other/spare.sv", "module spare; endmodule");
  desk.write("wide/fp_fma (1).sv", std::string("\xff\xfem\0o\0d\0", 8));
  desk.sweep({"--verify", "fp32", "--rtl", "other", "wide"});
  CHECK_THAT(desk.cell(1, "message"), mentions("none of the folder's files"));
  CHECK_THAT(desk.cell(2, "message"), mentions("UTF-16"));
}

TEST_CASE("a sweep notices an executable's libraries, and Warpglass itself") {
  SweepDesk desk;
  desk.write("main.c", "int status(void); int main() { return status(); }");
  const auto build_library = [&](int status) {
    desk.shell(
        fmt::format("echo 'int status() {{ return {}; }}' | cc -xc -shared -o libs.so -", status));
  };
  build_library(0);
  desk.shell("cc main.c -L. -ls -Wl,-rpath,'$ORIGIN' -o program");
  desk.shell(
      fmt::format("mkdir -p own/bin own/lib own/share/warpglass && cd own && from='{}' && "
                  "cp \"$from\"/bin/warpglass bin && cp -d \"$from\"/lib/*.so* lib && "
                  "for part in rtl shim presets; do cp -rL \"$from\"/share/warpglass/$part "
                  "share/warpglass; done",
                  install_dir().string()));
  desk.command = desk.path() / "own/bin/warpglass";
  const Words words = {"program", "--engine", "functional"};
  CHECK(desk.sweep(words) == 1);
  CHECK(desk.cell(1, "outcome") == "ok");
  build_library(7);
  CHECK(desk.sweep(words) == 1);
  CHECK(desk.cell(1, "status") == "7");
  for (const char* file :
       {"bin/warpglass", "lib/libcudart.so.13", "share/warpglass/rtl/core/fp_fma.sv",
        "share/warpglass/presets/gf100.toml"}) {
    desk.shell(fmt::format("touch own/{}", file));
    CHECK(desk.sweep(words) == 0);
    desk.shell(fmt::format("echo >>own/{}", file));
    CHECK(desk.sweep(words) == 1);
  }

  // What cannot be copied gives no row once it has changed.
  desk.write("script", "#!/bin/sh\necho >>\"$0\"\n");
  desk.shell("chmod +x script");
  CHECK(desk.sweep({"script", "--engine", "functional", "--set", "chip.sms=1,2"}) == 2);
  CHECK((desk.cell(1, "outcome") == "lost" && desk.cell(2, "outcome") == "lost"));
  CHECK(desk.cell(2, "message") == "script changed during the sweep");
}

TEST_CASE("a run that the host ended is no result, and runs again") {
  const std::string mishap =
      GENERATE("kill -KILL $PPID", "kill -TERM $PPID; sleep 1", "/bin/echo >/dev/full");
  SweepDesk desk;
  const Words words = {desk.errand, "--engine", "functional", "--", "eval \"$MISHAP\""};
  CHECK(desk.sweep(words, {"MISHAP=" + mishap, "LC_ALL=C"}) == 1);
  CHECK(desk.last.status == 1);
  CHECK(desk.cell(1, "outcome") == "lost");
  CHECK(desk.sweep(words) == 1);
  CHECK(desk.cell(1, "outcome") == "ok");
}

TEST_CASE("a sweep opens a record of format 1, and replaces one that is cut short") {
  SweepDesk desk;
  const Words words = {desk.errand, "--engine", "functional"};
  desk.sweep(words);
  const std::string record = "my rows.runs/" + desk.cell(1, "record");
  desk.write(
      record,
      R"({"format": 1, "arguments": ["run"], "timeout_seconds": 3600.0, "output": "", "errors": "",
      "row": {"outcome": "ok", "status": 0, "seconds": "0.10", "message": "", "cycles": 4321}})");
  CHECK(desk.sweep(words) == 0);
  CHECK(desk.cell(1, "cycles") == "4321");
  desk.write(record, "{\"format\": 1, \"argu");
  CHECK(desk.sweep(words) == 1);
  CHECK(desk.last.status == 0);
}

TEST_CASE("a program whose kernels did not all run is not ok, and one that floods its output is") {
  SweepDesk desk;
  for (const auto& [how, outcome] :
       {std::pair("before", "interrupted"), {"refused", "refused"}, {"after", "ok"}}) {
    desk.sweep({desk.errand, "--engine", "model", "--", "true", how});
    CHECK(desk.cell(1, "outcome") == outcome);
    CHECK(desk.last.status == (desk.cell(1, "outcome") == "ok" ? 0 : 1));
  }
  desk.sweep({desk.errand, "--engine", "functional", "--",
              "head -c 1100000000 /dev/zero; yes | head -c 9000000 >&2; echo last"});
  CHECK(desk.cell(1, "outcome") == "ok");
  CHECK(nlohmann::json::parse(
            read_file(desk.path() / "my rows.runs" / desk.cell(1, "record")))["output"]
            .get<std::string>()
            .ends_with("last\n"));
}

TEST_CASE("a job array reads the copies, and a task that never ran is lost") {
  SweepDesk desk;
  desk.write("p.cu", read_file(desk.errand));
  desk.write("bin/sbatch", R"(#!/bin/sh
echo '#error' >>../p.cu
for word; do case $word in --wrap=*) SLURM_ARRAY_TASK_ID=0 sh -c "${word#--wrap=}";; esac; done
echo Submitted)");
  desk.shell("chmod +x bin/sbatch");
  desk.sweep({"p.cu", "--slurm", "--engine", "functional", "--set", "chip.sms=1,2"},
             {fmt::format("PATH={}/bin:{}", desk.path().string(), std::getenv("PATH"))});
  CHECK((desk.cell(1, "outcome") == "ok" && desk.cell(2, "outcome") == "lost"));
}

TEST_CASE("a sweep overwrites none of its inputs") {
  SweepDesk desk;
  for (const std::string name : {"my rows.csv", "my rows.svg"}) {
    desk.write(name, "precious");
    desk.sweep({desk.errand, "--engine", "functional", "--", "true", name});
    CHECK(desk.last.status == 2);
    CHECK_THAT(desk.last.err, mentions("would overwrite " + name));
    CHECK(read_file(desk.path() / name) == "precious");
  }
}

TEST_CASE("a class's marks name the files that earned them, whatever those print") {
  SweepDesk desk;
  std::string unit = read_file(source_dir() / "rtl/core/int32_unit.sv");
  desk.write("ann's work/Int32 (1).sv", unit);
  desk.write("other/sfu_unit.sv", read_file(source_dir() / "rtl/sfu/sfu_unit.sv"));
  unit.insert(unit.rfind("endmodule"),
              "always @(posedge clk_i) $display(\"{\\\"format\\\": 1} %2000d\", 1);\n");
  desk.write("loud/int32_unit.sv", unit);
  desk.shell("mkdir linked && ln -s ../loud/int32_unit.sv linked");
  desk.sweep({"--verify", "int32", "--count", "200000", "--set", "int32.lanes=1", "--rtl",
              "ann's work/", "loud", "other", "linked"},
             {"WARPGLASS_DISPLAY_KB=1000000"});
  CHECK((desk.cell(1, "outcome") == "ok" && desk.cell(1, "files") == "ann's work/Int32 (1).sv"));
  CHECK((desk.cell(2, "outcome") == "ok" && desk.cell(2, "files") == "loud/int32_unit.sv"));
  CHECK((desk.cell(3, "outcome") == "bad_input" && desk.cell(4, "outcome") == "bad_input"));
  CHECK_THAT(desk.csv(), !mentions(".inputs"));
}

}  // namespace
}  // namespace warpglass::testing
