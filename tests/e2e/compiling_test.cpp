// Compiling: its cache, its warnings and advice, and what it may not overwrite.
#include <regex>
#include <set>
#include <sstream>

#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

// Its name needs care in a shell, a makefile and a linker option.
class SourceFolder {
 public:
  std::string path(const std::string& name) const { return dir_.path() / "lab #1, $x é" / name; }
  std::string write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    write_file(path(name), text);
    return path(name);
  }

 private:
  TemporaryDir dir_;
};

TEST_CASE("a program is compiled again exactly when the compiler would read something else") {
  const SourceFolder folder;
  const std::string source = folder.write(
      "my main.c",
      "\xef\xbb\xbf#include \"sub/value.h\"\r\n#warning beware\r\n#include <stdio.h>\r\n"
      "#include <sys/stat.h>\r\n#if __has_include(<extra.h>)\r\n#include <extra.h>\r\n#endif\r\n"
      "int main(int n, char** v) { struct stat s; stat(v[0], &s);\r\n"
      "  printf(\"%d %ld.%ld\", VALUE + N, s.st_mtim.tv_sec, s.st_mtim.tv_nsec); }\r\n");
  const Words options = {"-I", folder.path("first"), "-I", folder.path("second"), source};
  std::set<std::string> executables;
  const auto check = [&](const std::string& definition, const std::string& sum, bool compiles) {
    Words words = options;
    words.insert(words.end(), {"--engine", "functional", "-D", definition});
    const RunResult result = run(words);
    CHECK(result.out.substr(0, 2) == sum);
    CHECK(executables.insert(result.out).second == compiles);
    CHECK_THAT(result.err, mentions(source + ":2:2: warning: beware"));
  };
  folder.write("second/sub/value.h", "#define VALUE 10\n");
  check("N=1", "11", true);
  folder.write("results.txt", "");
  check("N=1", "11", false);
  check("N=2", "12", true);
  folder.write("second/sub/value.h", "#define VALUE 20\n");
  check("N=1", "21", true);
  folder.write("first/sub/value.h", "#define VALUE 30\n");
  check("N=1", "31", true);
  const std::string header = folder.write("sub/value.h", "#define VALUE 40\n");
  check("N=1", "41", true);
  folder.write("second/extra.h", "#undef N\n#define N 5\n");
  check("N=1", "45", true);
  check("N=1", "45", false);

  Words words = options;
  words.insert(words.begin(), {"run", "-D", "N=1", "--stats", header});
  CHECK_THAT(warpglass(words).err, mentions("would overwrite"));
  CHECK(read_file(header) == "#define VALUE 40\n");
}

TEST_CASE("cc overwrites no source, and a failure leaves the old output") {
  const SourceFolder folder;
  const std::string table = folder.write("table.inc", "int f(void);\n"),
                    other = folder.write("other.cu", "mine"), old = folder.write("old", "old"),
                    source =
                        folder.write("a.c", "#include \"table.inc\"\nint main() { return f(); }\n");
  for (Words words : std::vector<Words>{{"-c", "-o", table},
                                        {"-E", "-o", table},
                                        {"-M", "-MF", table},
                                        {"-c", "-MD", "-MF", table, "-o", old},
                                        {"-c", "-MD", "-MF", old, "-o", old},
                                        {"-c", "-o", other},
                                        {"-o", old}}) {
    words.insert(words.begin(), {"cc", source});
    CAPTURE(words);
    CHECK(warpglass(words).status == 2);
    CHECK(read_file(table) + read_file(other) + read_file(old) == "int f(void);\nmineold");
  }
}

TEST_CASE("a variable that is used unset is named, on every run") {
  const std::string source = "tests/e2e/programs/unset_variables.cu";
  std::set<int> marked;
  std::istringstream lines(read_file(source_dir() / source));
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (line.ends_with("// unset")) marked.insert(number);
  }
  const std::regex warning(R"(unset_variables\.cu:(\d+):[\d:]* warning: )");
  for (int runs = 0; runs < 2; ++runs) {
    const std::string messages = run({"--engine", "functional", source}).err;
    std::set<int> named;
    for (std::sregex_iterator next(messages.begin(), messages.end(), warning), end; next != end;
         ++next) {
      named.insert(std::stoi(next->str(1)));
    }
    CAPTURE(messages);
    CHECK(named == marked);
  }
}

TEST_CASE("code for an older architecture may define what that one lacks") {
  const SourceFolder folder;
  const std::string source = folder.write("old.cu", R"(
      #if __CUDA_ARCH__ < 610
      __device__ int __dp4a(int a, int b, int c) { return a * b + c; }
      #endif
      __global__ void k(int x) { printf("%d %d", __CUDA_ARCH_LIST__, __dp4a(x, 2, 1)); }
      int main() { k<<<1, 1>>>(256); })");
  REQUIRE(warpglass({"cc", "-arch=sm_35", source, "-o", folder.path("old")}).status == 0);
  CHECK(run({"--engine", "functional", folder.path("old")}).out == "350 513");
}

TEST_CASE("with -G a warp sums through shared memory that is not volatile") {
  const SourceFolder folder;
  const std::string source = folder.write("sum.cu", R"(
      __global__ void k() {
        __shared__ int s[64];
        const int t = threadIdx.x;
        s[t] = s[t + 32] = 1;
        __syncthreads();
        for (int step = 32; step > 0; step /= 2) s[t] += s[t + step];
        if (t == 0) printf("%d", s[0]);
      }
      int main() { k<<<1, 32>>>(); })");
  REQUIRE(warpglass({"cc", "-G", source, "-o", folder.path("sum")}).status == 0);
  CHECK(run({"--engine", "functional", folder.path("sum")}).out == "64");
}

TEST_CASE("with relocatable device code, each file keeps its static kernels and variables") {
  const SourceFolder folder;
  const std::string statics = R"(
      static __device__ int value;
      static __global__ void show() { printf("%d ", value); }
      template <class F> __global__ void call(F f) { f(); }
      static void use(int n) {
        cudaMemcpyToSymbol(value, &n, sizeof n);
        call<<<1, 1>>>([] __device__ { value *= 10; });
        show<<<1, 1>>>();
      })";
  REQUIRE(warpglass({"cc", "-rdc=true", folder.write("a.cu", statics + "void a() { use(1); }"),
                     folder.write("b.cu", statics + "void a(); int main() { a(), use(2); }"), "-o",
                     folder.path("both")})
              .status == 0);
  const RunResult result = run({"--engine", "functional", folder.path("both")});
  CHECK(result.out == "10 20 ");
  CHECK(result.text("/kernels/1/name") == "show()");
}

TEST_CASE("a kernel's very long name is cut in the summary") {
  const SourceFolder folder;
  const std::string name(300, 'k');
  const std::string source = folder.write(
      "long.cu", "__global__ void " + name + "() {} int main() { " + name + "<<<1, 1>>>(); }");
  const RunResult result = run({"--engine", "functional", source});
  CHECK_THAT(result.err, mentions("kkk...") && !mentions(name));
  CHECK(result.text("/kernels/0/name") == name + "()");
}

TEST_CASE("what is not supported is refused with advice") {
  const SourceFolder folder;
  for (const auto& [text, advice] : std::vector<std::pair<std::string, std::string>>{
           {"#include <cuda.h>\nint main() { cuInit(0); }", "use the runtime's"},
           {"extern \"C\" int cuInit(int);\nint main() { cuInit(0); }", "use the runtime's"},
           {"__nv_bfloat16 x;", "use half"},
           {"extern \"C\" int cublasInit();\nint main() { cublasInit(); }",
            "write the kernel yourself"},
           {"#include <thrust/sort.h>\nint main() { thrust::sort(0, 0); }", "-cudart shared"},
           {"#include <cuda_gl_interop.h>\nint main() { cudaGLSetGLDevice(0); }",
            "copy the pixels"},
           {"int mian() { return 0; }", "no file defines main()"},
           {"int main() { __newer(); }", "-arch=sm_70"}}) {
    const ProcessResult result = warpglass({"cc", "-arch=sm_80", folder.write("a.cpp", text),
                                            "-lcuda", "-lcublas", "-o", folder.path("a")});
    CHECK(result.status == 2);
    CHECK_THAT(result.err, mentions(advice));
  }
}

}  // namespace
}  // namespace warpglass::testing
