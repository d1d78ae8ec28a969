// No command overwrites what it reads, and each output is whole or absent, however the command
// ends.
#include <map>
#include <nlohmann/json.hpp>

#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

namespace fs = std::filesystem;

constexpr const char* kProgram = R"(
#include <unistd.h>
#include "size.inc"
__global__ void k(float* a, int rounds) {
  for (int i = 0; i < rounds; ++i) a[threadIdx.x] = a[threadIdx.x] * 1.5f + i;
}
int main(int argc, char** argv) {
  const char how = argc > 1 ? argv[1][0] : ' ';
  float* a;
  cudaMalloc(&a, 4 * kThreads);
  cudaMemset(a, 0, 4 * kThreads);
  printf("started\n");
  if (how == 'l') fclose(fopen("running", "w"));
  k<<<1, kThreads>>>(a, how == 'l' ? 1 << 30 : 20);
  cudaDeviceSynchronize();
  if (how == '_') _exit(0);
  if (how == 'e') execlp("true", "true", (char*)0);
})";

// A folder of everything that a run or a render reads.
struct Desk : TemporaryDir {
  Desk() {
    write_file(path() / "p.cu", kProgram);
    write_file(path() / "size.inc", "const int kThreads = 64;\n");
    write_file(path() / "unused.cu", "// a source that no command names\n");
    write_file(path() / "data.txt", "1 2 3\n");
    write_file(path() / "steps.txt", "continue\n");
    write_file(path() / "base.chip", "[chip]\nsms = 2\n");
    write_file(path() / "chip.toml", "extends = \"./base.chip\"\n");
    write_file(path() / "model.mtl", "newmtl paint\nmap_Kd model.png\n");
    write_file(
        path() / "model.obj",
        "mtllib model.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    fs::copy(source_dir() / "docs/showcase.png", path() / "model.png");
    fs::copy(source_dir() / "rtl/sfu/sfu_tables.txt", path() / "tables.txt");
    fs::create_directory(path() / "mine");
    write_file(path() / "mine/fp_fma.sv",
               read_file(source_dir() / "rtl/core/fp_fma.sv") +
                   "module rom; int words[1]; initial $readmemh(\"rom.hex\", words); endmodule\n");
    write_file(path() / "mine/rom.hex", "1\n");
    fs::create_symlink("p.cu", path() / "link.json");
  }

  // In `script`, $0 is the command.
  ProcessResult shell(const std::string& script) const {
    return run_process({{"bash", "-c", script, install_dir() / "bin" / "warpglass"}, {}, path()});
  }

  std::map<fs::path, std::string> contents() const {
    std::map<fs::path, std::string> files;
    for (const fs::path& file : fs::recursive_directory_iterator(path())) {
      files[file.lexically_relative(path())] = is_regular_file(file) ? read_file(file) : "";
    }
    return files;
  }

  std::string outcome(const std::string& stats) const {
    return nlohmann::json::parse(read_file(path() / stats)).at("outcome");
  }
};

TEST_CASE("an output that is also an input, or another output, is refused before any work") {
  const Desk desk;
  const auto before = desk.contents();
  for (const std::string command : {
           "render model.obj -o model.png",
           "render model.obj -o ./mine/../model.png",
           "render model.obj -o a.png --stats a.png",
           "render model.obj -o a.png --report model.mtl",
           "run p.cu --stats p.cu",
           "run p.cu --stats link.json",
           "run p.cu --report size.inc",
           "run --stats unused.cu p.cu",
           "run p.cu --gpu chip.toml --trace base.chip",
           "run p.cu --set sfu.tables=tables.txt --l2-trace tables.txt",
           "run p.cu --rtl mine --waves mine/fp_fma.sv",
           "run p.cu --stats data.txt -- data.txt",
           "run p.cu --stats data.txt -- --input=data.txt",
           "run p.cu --stats data.txt < data.txt",
           "run p.cu --stats out --report ./out",
           "run p.cu --waves out.fst --trace out.gtkw",
           "debug p.cu -x steps.txt --stats steps.txt",
           "mps 'p.cu data.txt' --stats data.txt",
           "mps p.cu --stats size.inc",
           "verify fp32 --vectors data.txt --waves data.txt",
           "synth fp_fma --rtl mine --netlist mine",
           "synth fp_fma --netlist mine",
           "run p.cu --rtl mine --stats mine/rom.hex",
       }) {
    CAPTURE(command);
    const ProcessResult result = desk.shell("\"$0\" " + command);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK_THAT(result.err, mentions("would overwrite") || mentions("are the same file"));
    CHECK((desk.contents() == before));
  }
}

TEST_CASE("an output that was private stays so") {
  const Desk desk;
  CHECK(
      desk.shell("umask 022 && touch s.json && chmod 600 s.json && \"$0\" run --engine model p.cu "
                 "--stats s.json >/dev/null && stat -c %a s.json")
          .out == "600\n");
}

TEST_CASE("outputs may be links, devices and the standard streams") {
  const Desk desk;
  REQUIRE(desk.shell("ln -s kept.json s.json && \"$0\" run --engine model p.cu --stats s.json "
                     "--trace /dev/null --l2-trace /dev/null")
              .status == 0);
  CHECK(is_symlink(desk.path() / "s.json"));
  CHECK(desk.outcome("kept.json") == "ok");

  REQUIRE(desk.shell("\"$0\" run --engine model p.cu --stats /dev/stdout > log").status == 0);
  CHECK(read_file(desk.path() / "log") == "started\n" + read_file(desk.path() / "kept.json"));
}

TEST_CASE("waves that do not fit the disk fail, and leave the old ones") {
  const Desk desk;
  const std::string command = "\"$0\" verify fp32 --count 3000 --waves w.fst";
  REQUIRE(desk.shell(command).status == 0);
  const auto whole = desk.contents();
  const std::size_t kilobytes = whole.at("w.fst").size() / 1024;
  for (const std::size_t room : {std::size_t{1}, kilobytes / 8, kilobytes / 2, kilobytes}) {
    CAPTURE(room);
    const ProcessResult result = desk.shell("trap '' XFSZ; ulimit -f " + std::to_string(room) +
                                            "; " + command + " | cat; exit $PIPESTATUS");
    CHECK(result.status == 2);
    CHECK_THAT(result.err, mentions("w.fst: cannot write"));
    CHECK((desk.contents() == whole));
  }
}

TEST_CASE("Ctrl-C leaves statistics, whole files and no drafts") {
  const Desk desk;
  REQUIRE(desk.shell("\"$0\" run --engine model p.cu").status == 0);
  const std::string command =
      GENERATE("render model.obj --size 8192x8192 -o a.png --trace t.json",
               "mps --copies 2 'p.cu long'", "run p.cu --l2-trace l2.csv -- long");
  CAPTURE(command);
  // It waits for a sign that the chip exists. Job control gives the command its default SIGINT.
  const ProcessResult result = desk.shell(
      "set -m; \"$0\" " + std::string(command).insert(command.find(' '), " --stats s.json") +
      " & until compgen -G 't.json*' || [ -e running ] || ! kill -0 $!; do sleep 0.01; done;"
      "kill -INT $!; wait $!");
  CHECK(result.status == 128 + 2);
  CHECK(desk.outcome("s.json") == "interrupted");
  CHECK(!exists(desk.path() / "a.png"));
  for (const auto& [file, text] : desk.contents()) {
    CHECK(file.extension() != ".part");
    if (file == "t.json") CHECK(nlohmann::json::accept(text));
  }
}

TEST_CASE("a program's _exit leaves the same files as its return") {
  const Desk desk;
  const std::string command =
      "\"$0\" run --engine model p.cu --l2-trace l2.csv --stats s.json --trace t.json";
  REQUIRE(desk.shell(command).status == 0);
  const auto whole = desk.contents();
  CHECK(desk.shell("rm l2.csv s.json t.json && " + command + " -- _exit").status == 0);
  CHECK((desk.contents() == whole));
}

TEST_CASE("a trace that the program's exec cut short is no success") {
  const Desk desk;
  const auto before = desk.contents();
  const ProcessResult result =
      desk.shell("\"$0\" run --engine model p.cu --l2-trace l2.csv -- exec");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, mentions("l2.csv was not written"));
  CHECK((desk.contents() == before));
}

TEST_CASE("a full standard output is an error") {
  const Desk desk;
  write_file(desk.path() / "long.txt", "x arg0 64\nhelp\nhelp\nhelp\ndisasm all\n");
  for (const std::string command :
       {"gpus", "gpus gv100", "disasm p.cu", "--help", "eval --engine golden add.f32 1.0 2.0",
        "debug --engine model p.cu -x steps.txt", "debug --engine model p.cu -x long.txt"}) {
    CAPTURE(command);
    const ProcessResult result = desk.shell("\"$0\" " + command + " > /dev/full");
    CHECK(result.status == 2);
    CHECK_THAT(result.err, mentions("standard output"));
  }
}

}  // namespace
}  // namespace warpglass::testing
