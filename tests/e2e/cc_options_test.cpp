// Every option of `cc` acts as in nvcc, changes no answer, or is refused. `cc --help` prints the
// table that `cc` itself goes by.
#include <algorithm>
#include <cctype>
#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

struct OptionRow {
  Words names;
  std::string value;
  bool of_ptxas;
};

std::vector<OptionRow> options_under(const std::string& heading) {
  const std::string help = warpglass({"cc", "--help"}).out;
  const std::size_t start = help.find(heading);
  REQUIRE(start != std::string::npos);
  std::istringstream lines(help.substr(start, help.find("\n\n", start) - start));
  std::vector<OptionRow> rows;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("  -")) continue;
    OptionRow& row = rows.emplace_back(OptionRow{.of_ptxas = line.starts_with("  -Xptxas:")});
    std::istringstream words(line);
    for (std::string word; words >> word;) {
      if (word.starts_with('<')) row.value = word.substr(1, word.find_first_of("|>") - 1);
      if (word.starts_with('-') && word != "-Xptxas:") row.names.push_back(word);
    }
  }
  REQUIRE(rows.size() > 5);
  return rows;
}

const std::map<std::string, std::string> kOptionFiles = {
    {"math.cu",
     "__global__ void k(float* p, const float* __restrict__ q, volatile int* v) {\n"
     "  p[0] = sqrtf(p[1] / p[2]) * expf(p[3]) + __ldg(q) + *v;\n"
     "  asm(\"mul.f32 %0, %0, %0; ld.global.ca.u32 %1, [%2];\" : \"+f\"(p[9]), \"=r\"(*v) : "
     "\"l\"(q));\n}\n"},
    {"twice.cu", "__global__ void k(short* p) { *p = 1; *p = 2; }\n"},
    {"macros.c",
     "#include <stddef.h>\n#include \"one.h\"\n#include <two.h>\n"
     "is A B C D E ONE TWO PRE CUDA_API_PER_THREAD_DEFAULT_STREAM __CUDACC_RDC__ __CUDACC_DEBUG__\n"
     "has __CUDACC_EXTENDED_LAMBDA__ __CUDACC_RELAXED_CONSTEXPR__ __cplusplus __EXCEPTIONS\n"
     "for __CUDA_ARCH__ of __CUDA_ARCH_LIST__ with __OPTIMIZE__ __CHAR_UNSIGNED__ end\n"},
    {"a/one.h", "#define ONE one\n"},
    {"b c/two.h", "#define TWO two\n"},
    {"pre.h", "#define PRE pre\n"},
    {"options", "\xef\xbb\xbf-Inowhere,a\r\n-isystem=\"b c\" -optf more\r\n"},
    {"more", "\"-DE=e e\""},
    {"endless", "-optf endless"},
    {"deep.cpp", "template <int N> struct S : S<N - 1> {}; template <> struct S<0> {}; S<9> s;\n"},
    {"warned.cpp",
     "[[deprecated]] int old(); struct S { int a, b; S() : b(0), a(0) {} };\n"
     "int f() { int unused; return old(); }\n"},
    {"f.c", "int f(void) { return 7; }\n"},
    {"main.c", "int f(void); int main(void) { return f(); }\n"}};

class OptionsFolder {
 public:
  OptionsFolder() {
    for (const auto& [name, text] : kOptionFiles) {
      std::filesystem::create_directories((dir_.path() / name).parent_path());
      write_file(dir_.path() / name, text);
    }
  }

  // `line` is for a shell, in which `nvcc` is ours.
  ProcessResult shell(const std::string& line) const {
    return run_process(
        {{"sh", "-c", "PATH=$0:$PATH; " + line, install_dir() / "cuda/bin"}, {}, dir_.path()});
  }

 private:
  TemporaryDir dir_;
};

struct OptionProbe {
  std::string line;
  Words present, absent;  // in what it prints
  int status = 0;
};

const std::string kMacros = "nvcc -optf options macros.c ", kMath = "nvcc -ptx math.cu -o - ";

// In order, since some use what those before have made.
const std::vector<OptionProbe> kOptionProbes = {
    {"nvcc --help", {"Usage"}},
    {"nvcc --version", {"release 13.0"}},
    {kMacros + R"(-E -I a -isystem a -DA=1,B=2 '-DC=(3\,4),D="5,6"' -U B -include pre.h -O0 )"
               "--default-stream per-thread -rdc=true -G --extended-lambda "
               "--expt-relaxed-constexpr -x c++ -std=c++14 -noeh",
     {R"(is 1 B (3,4) "5,6" e e one two pre 1 1 1)", "has 1 1 201402L __EXCEPTIONS",
      "__OPTIMIZE__"}},
    {"NVCC_PREPEND_FLAGS='-DA=1 -DB=1' NVCC_APPEND_FLAGS=-DC=3 " + kMacros +
         "-E -w -DB=2 -DC=2 -Xcompiler -DB=4,-DD=4 -default-stream per-thread -default-stream=null",
     {"is 1 2 3 4 e e one two PRE CUDA_API_PER_THREAD_DEFAULT_STREAM __CUDACC_RDC__"}},
    {kMacros + "-E -x cu -arch=sm_20 -arch sm_90a -Xcompiler -funsigned-char",
     {"for 900 of 900 with 1 1 end"}},
    {kMacros + "-E -x cu -gencode arch=compute_80,code=sm_80 -arch=sm_35 "
               "-gencode=arch=compute_61,code=[sm_61,compute_61]",
     {"for 610 of 350,610,800"}},
    {kMacros + "-M -MT aim -MP", {"aim:", "stddef.h", "a/one.h:"}},
    {kMacros + "-MM -odir a", {"a/macros.o:", "one.h"}, {"stddef.h"}},
    {"nvcc -c -MD -MF rule -g -pg f.c && cat rule && nm f.o && readelf -S f.o",
     {"f.o: \\\n  f.c", "mcount", ".debug_info"}},
    {"nvcc -c -MMD main.c && cat main.d", {"main.o:"}},
    {"nvcc -lib f.o -o a/libf.a && nvcc -link main.o -L b,a -l m,f -Xlinker '-e main,-Map=map' && "
     "head -3 map",
     {"libf.a(f.o)"}},
    {"nvcc -v -shared f.c -o f.so && readelf -d f.so", {"#$ TOP=", "libcudart.so.13"}, {"PIE"}},
    {"nvcc -dlink f.o && readelf -h a_dlink.o", {"Relocatable"}},
    {"nvcc -forward-unknown-to-host-compiler -rdynamic main.o f.c && nm -D a.out", {"T f"}},
    {"nvcc -dc twice.cu && nm twice.o", {"__cudaRegisterRelocatable"}},
    {"nvcc -dw twice.cu && nm twice.o", {"__cudaRegisterFatBinary"}},
    {"nvcc -c deep.cpp -ftemplate-depth 4", {"depth of 4"}, {}, 2},
    {"nvcc -c warned.cpp -Wreorder -Wno-deprecated-declarations", {"reorder"}, {"deprecated-"}},
    {"nvcc -c warned.cpp -Werror reorder", {"error: field 'b'"}, {}, 2},
    {"nvcc -c warned.cpp -Werror all-warnings", {"error: unused", "error: 'old'"}, {}, 2},
    {"nvcc -c warned.cpp -Werror all-warnings -diag-suppress 177", {"warning: 'old'"}},
    {"nvcc -c warned.cpp -Werror all-warnings -Xcudafe --diag_suppress=177", {"warning: 'old'"}},
    {"nvcc -c warned.cpp -w", {}, {"warning"}},
    {kMath, {"div.rn.f32", "sqrt.rn.f32", "fma.rn.f32", "mul.f32 %", "ld.global.f32"}, {"maxrreg"}},
    {kMath + "--use_fast_math -Xptxas -dlcm=cg,-dscm=wt -Xptxas '-maxrregcount 40 --fmad=false'",
     {"div.approx.ftz.f32", "sqrt.approx", "ex2.approx", "fma.rn.ftz.f32", "ld.global.cg.f32",
      "ld.global.ca.u32", "ld.global.nc.u32", "ld.volatile.global.u32", "st.global.wt.f32",
      "maxrregcount 40"},
     {"mul.f32", "ld.global.f32"}},
    {kMath + "--ftz=false --prec-div=true --use_fast_math --prec-sqrt=true --fmad=false "
             "-maxrregcount=24 -Xptxas -maxrregcount=40,-flcm=cs,-dlcm=cg,-fscm=cg",
     {"div.rn.f32", "sqrt.rn.f32", "ex2.approx", "mul.rn.f32", "maxrregcount 24",
      "ld.global.cs.u32", "ld.global.cs.f32", "st.global.cg.f32"},
     {"fma.", "mul.f32"}},
    {kMath + "--ftz=true --prec-div=false --prec-sqrt=false --fmad=false --fmad=true -G -dopt on",
     {"div.full.ftz.f32", "sqrt.approx", "fma.rn.ftz.f32"}},
    {kMath + "-G --use_fast_math", {"mul.rn.ftz.f32"}, {"fma."}},
    {"nvcc -ptx twice.cu -o - | grep -c st.global", {"1"}},
    {"nvcc -ptx twice.cu -o - -G | grep -c st.volatile.global", {"2"}},
    {kMath + "-Xptxas -O0", {"ld.volatile.global.f32", "fma.rn.f32"}, {"mul.f32"}},
    {kMath + "-Xptxas -g", {"ld.volatile.global.f32"}},
    {"nvcc -optf endless", {"nested more than 16"}, {}, 2},
    {"nvcc f.c --ftz=1", {"true|false"}, {}, 2},
    {"nvcc f.c --use_fast_math=false", {"takes no value"}, {}, 2},
    {"nvcc f.c -arch=volta", {"no architecture"}, {}, 2},
    {"nvcc f.c -dc -rdc=false", {"disagrees"}, {}, 2},
    {"nvcc f.c -Werror -Wall", {"all-warnings"}, {}, 2},
    {"nvcc f.c -Xptxas -dlcm=l2", {"ca|cg"}, {}, 2},
    {"nvcc f.c -Xptxas --frobnicate", {"--frobnicate is not supported"}, {}, 2}};

TEST_CASE("each option of cc that is said to act does so") {
  const OptionsFolder folder;
  std::string of_nvcc, of_ptxas;
  for (const OptionProbe& probe : kOptionProbes) {
    const ProcessResult result = folder.shell(probe.line);
    const std::string printed = result.out + result.err;
    CAPTURE(probe.line,
            printed.substr(printed.size() - std::min<std::size_t>(printed.size(), 3000)));
    CHECK(result.status == probe.status);
    for (const std::string& text : probe.present) {
      if (printed.find(text) == std::string::npos) FAIL_CHECK("lacks " << text);
    }
    for (const std::string& text : probe.absent) {
      if (printed.find(text) != std::string::npos) FAIL_CHECK("has " << text);
    }
    of_nvcc += probe.line + ' ';
    of_ptxas += probe.line.substr(std::min(probe.line.find("-Xptxas"), probe.line.size())) + ' ';
  }
  for (const OptionRow& row : options_under("These act")) {
    CAPTURE(row.names);
    CHECK(std::ranges::any_of(row.names, [&](const std::string& name) {
      return std::regex_search(row.of_ptxas ? of_ptxas : of_nvcc,
                               std::regex("[ ,']" + name + "[ =0-9]"));
    }));
  }
}

TEST_CASE("the options of cc that are said to change no answer change no byte") {
  std::string options;
  for (const OptionRow& row : options_under("These change no answer")) {
    const bool is_choice = !row.value.empty() && std::isupper(row.value.front()) == 0;
    const std::string value = row.value.empty() ? "" : is_choice ? "=" + row.value : "=2";
    for (const std::string& name : row.names) {
      options += (row.of_ptxas ? " -Xptxas " : " ") + name + value;
    }
  }
  const ProcessResult result =
      OptionsFolder().shell("nvcc math.cu main.c f.c -o plain && nvcc math.cu main.c f.c" +
                            options + "&& cmp plain a.out");
  CAPTURE(result.out, result.err);
  CHECK(result.status == 0);
}

TEST_CASE("the options that cc refuses come with advice") {
  for (const OptionRow& row : options_under("These are refused")) {
    for (const std::string& name : row.names) {
      const ProcessResult result =
          warpglass({"cc", "--version", row.of_ptxas ? "-Xptxas=" + name : name});
      CHECK(result.status == 2);
      CHECK_THAT(result.err, mentions(name + " is not supported: "));
    }
  }
}

TEST_CASE("cc takes no option of nvcc's for another") {
  const std::string help = run_process({{"env", "nvcc", "--help"}}).out;
  SKIP_UNLESS(help.find("--optix-ir") != std::string::npos && !help.starts_with("Compile and"),
              "nvcc is absent");
  std::set<std::string> known;
  for (const char* heading : {"These act", "These change", "These are refused"}) {
    for (const OptionRow& row : options_under(heading)) {
      if (!row.of_ptxas) known.insert(row.names.begin(), row.names.end());
    }
  }
  const std::regex option(R"(\n(--[\w-]+)[^\n(]*\((-[\w-]+)\))");
  for (std::sregex_token_iterator name(help.begin(), help.end(), option, {1, 2}), end; name != end;
       ++name) {
    CAPTURE(name->str());
    CHECK((known.contains(*name) || warpglass({"cc", "--version", *name}).status == 2));
  }
}

}  // namespace
}  // namespace warpglass::testing
