// The commands around a run: options and their refusal, compiling and its cache, cc, disasm and
// gpus.
#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

namespace fs = std::filesystem;

const std::string kSaxpy = "examples/workloads/saxpy.cu";

// A folder whose name needs care in a shell, a makefile and a linker option.
class Project {
 public:
  Project() { fs::create_directory(path("")); }
  std::string path(const std::string& name) const { return dir_.path() / "lab #1, $x é" / name; }
  std::string write(const std::string& name, const std::string& text) const {
    write_file(path(name), text);
    return path(name);
  }

 private:
  TemporaryDir dir_;
};

void check_refused(const Words& words, const std::string& message) {
  CAPTURE(words);
  const ProcessResult result = warpglass(words);
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, mentions(message));
}

TEST_CASE("bad usage is refused before anything is compiled") {
  check_refused({}, "Usage");
  check_refused({"frobnicate"}, "frobnicate");
  check_refused({"run"}, "FILE");
  check_refused({"run", "--engine", "quick", "absent.cu"}, "quick");
  check_refused({"run", "--max-cycles", "-1", "absent.cu"}, "--max-cycles");
  check_refused({"run", "--gpu", "gf10", "absent.cu"}, "gf100");
  check_refused({"run", "--set", "clock.hot_mz=1", "absent.cu"}, "clock.hot_mhz");
  check_refused({"run", "--engine", "model", "--rtl", "rtl/core", "absent.cu"}, "--engine rtl");
  check_refused({"run", "--rtl", "docs", "absent.cu"}, "docs");
  check_refused({"run", "--stats", "absent/s.json", "absent.cu"}, "absent/s.json: cannot write");
  check_refused({"run", "--stats", "docs", "absent.cu"}, "docs: cannot write");
  check_refused({"run", "absent.cu"}, "absent.cu: cannot read");
  check_refused({"run", "LICENSE"}, "neither CUDA source");
  check_refused({"run", kSaxpy, "100"}, "follow `--`");
  check_refused({"cc", "--frobnicate", kSaxpy}, "--frobnicate");
  check_refused({"cc", kSaxpy, "-o"}, "-o needs a value");
  check_refused({"disasm", "LICENSE"}, ".ptx");
}

TEST_CASE("a compile error shows the compiler's message") {
  const Project project;
  const std::string source = project.write("bad.cu", "\n__global__ void k() { oops(); }\n");
  check_refused({"run", source}, source + ":2:23: error: use of undeclared identifier 'oops'");
  check_refused({"run", project.write("nested.cu", "__global__ void k() { k<<<1, 1>>>(); }")},
                "kernels that launch kernels are not supported");
  check_refused({"cc", source, "-o", source}, "overwrite");
}

TEST_CASE("cc takes nvcc's options and its executable runs by itself") {
  const Project project;
  const std::string kernel = project.write(
      "kernel.cu",
      "__global__ void k(int* p, float x) { printf(\"%g %d\\n\", expf(x), N); *p = 1; }\n"
      "extern \"C\" void launch(int* p) { k<<<1, 1>>>(p, 0); }\n");
  const std::string host =
      project.write("host.c",
                    "#include <cuda_runtime.h>\nvoid launch(int*);\nint main(int n, char** v) {\n"
                    "  void* p = 0; if (n == 1) cudaMalloc(&p, 4); launch(p); return 5; }\n");
  const std::string object = project.path("kernel.o"), program = project.path("program");
  REQUIRE(warpglass({"cc", "-c", "-O3", "-DN=4", "-arch=sm_20", "--use_fast_math", "-Xcompiler",
                     "-Wall,-fPIC", "-gencode", "arch=compute_70,code=sm_70", kernel, "-o", object})
              .status == 0);
  REQUIRE(warpglass({"cc", "-std=c++17", "-o", program, host, object, "-lm", "-lcudart"}).status ==
          0);

  const ProcessResult direct = run_process({{program}});
  CHECK(direct.status == 5);
  CHECK(direct.out == "1 4\n");
  CHECK_THAT(direct.err, mentions("gf100, rtl engine: the program failed, with status 5"));
  CHECK(run_process({{program, "null"}}).status == 3);
  CHECK(run({"--gpu", "gt200", "--engine", "model", program}).text("/gpu") == "gt200");
}

TEST_CASE("a makefile for NVIDIA's toolkit links device code across files") {
  const Project project;
  project.write("both.h",
                "extern __constant__ int factor;\nextern __managed__ int sum;\n"
                "__device__ int scale(int);\nstatic __device__ int own = OWN;\n"
                "template <class T> __device__ __noinline__ T twice(T x) { return x + x; }\n");
  project.write(
      "library.cu",
      "#define OWN 100\n#include \"both.h\"\n__constant__ int factor;\n__managed__ int sum = 1;\n"
      "__device__ int scale(int x) { return twice(x) * factor + own++; }\n");
  project.write("main.cu",
                "#define OWN 2000\n#include \"both.h\"\n"
                "__global__ void k(int x) { sum += scale(twice(x)) + own++; }\n"
                "int main() {\n  int five = 5;\n  cudaMemcpyToSymbol(factor, &five, 4);\n"
                "  k<<<1, 1>>>(1);\n  cudaDeviceSynchronize();\n  printf(\"%d\", sum);\n}\n");
  project.write("Makefile",
                "NVCC = $(CUDA)/bin/nvcc -I$(CUDA)/include\n"
                "main: library.a main.o link.o\n\t$(NVCC) $^ -L$(CUDA)/lib64 -lcudadevrt -o $@\n"
                "link.o: main.o\n\t$(NVCC) -dlink $< -o $@\n"
                "library.a: library.o\n\t$(NVCC) -lib $< -o $@\n"
                "%.o: %.cu\n\t$(NVCC) -dc -MMD -std=c++11 $<\n");
  const ProcessResult made =
      run_process({{"make", "CUDA=" + (install_dir() / "cuda").string()}, {}, project.path("")});
  CAPTURE(made.err);
  REQUIRE(made.status == 0);
  CHECK(made.err.empty());
  CHECK(run({"--engine", "functional", project.path("main")}).out == "2121");
  CHECK(run({"--engine", "functional", project.path("main.cu"), project.path("library.cu")}).out ==
        "2121");
  CHECK_THAT(read_file(project.path("main.d")), mentions("main.o:") && mentions("both.h"));
}

TEST_CASE("programs built by nvcc run") {
  const ProcessResult version = run_process({{"env", "nvcc", "--version"}});
  SKIP_UNLESS(version.out.find("release 13") != std::string::npos, "nvcc 13 is absent");
  const TemporaryDir dir;
  const std::string program = dir.path() / "program";
  const auto nvcc = [&](const std::string& runtime, const std::string& source, Words words = {}) {
    words.insert(words.begin(), {"nvcc", "-lineinfo", "-cudart", runtime, "-o", program, source});
    REQUIRE(run_process({words, {}, source_dir()}).status == 0);
  };
  nvcc("shared", "tests/e2e/programs/runtime_api.cu");
  CHECK_THAT(run_to_pass({program, "--", "timed"}).out,
             mentions("2.0, 16 SMs, 1536 threads an SM, 49152 shared, 8 blocks"));
  nvcc("shared", "tests/e2e/programs/wider_runtime.cu");
  run_to_pass({"--gpu", "gv100", "--engine", "functional", program});
  const std::string other = dir.path() / "other.cu";
  write_file(other, "__global__ void unused() {}\n");
  nvcc("shared", "tests/e2e/programs/textures.cu", {"-rdc=true", other});
  run_to_pass({"--engine", "functional", program});
  nvcc("static", "tests/e2e/cases/wide_mul_carry.cu");
  check_refused({"run", program}, "-cudart shared");
  nvcc("shared", "tests/e2e/cases/wide_mul_carry.cu", {"-gencode", "arch=compute_75,code=sm_75"});
  check_refused({"run", program}, "code=compute_75");
}

TEST_CASE("statistics are the same on every run and count what --no-check skips") {
  const Words words = {kSaxpy, "--", "1000"};
  const RunResult first = run_to_pass(words);
  CHECK(first.stats == run_to_pass(words).stats);
  CHECK(first.number("/format") == 1);
  CHECK(first.text("/kernels/0/name") == "saxpy(int, float, float const*, float*)");
  CHECK(first.number("/kernels/0/grid/0") == 4);
  const RunResult unchecked = run_to_pass({"--no-check", kSaxpy, "--", "1000"});
  CHECK(unchecked.number("/totals/rtl_lane_ops") == first.number("/totals/checked_lane_ops"));
  CHECK(unchecked.number("/totals/checked_lane_ops") == 0);
}

TEST_CASE("disasm shows the code for a chip from CUDA or PTX") {
  const Project project;
  const std::string ptx = project.path("saxpy.ptx");
  REQUIRE(warpglass({"cc", "-ptx", kSaxpy, "-o", ptx}).status == 0);
  const ProcessResult fused = warpglass({"disasm", kSaxpy});
  CHECK_THAT(fused.out, mentions("saxpy(int, float") && mentions("FFMA"));
  CHECK(warpglass({"disasm", ptx}).out == fused.out);
  CHECK_THAT(warpglass({"disasm", "--gpu", "gt200", ptx}).out,
             mentions("FMAD") && !mentions("FFMA"));
}

TEST_CASE("gpus lists the presets and the keys of one") {
  CHECK_THAT(warpglass({"gpus"}).out,
             mentions("gf100") && mentions("gv100") && mentions("gt200") && mentions("gp100"));
  CHECK_THAT(warpglass({"gpus", "gf100", "--set", "clock.hot_mhz=1234"}).out,
             mentions("clock.hot_mhz") && mentions("1234") && mentions("MHz"));
  check_refused({"gpus", "absent.toml"}, "absent.toml");
}

}  // namespace
}  // namespace warpglass::testing
