#include "tb/loader/recipe.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <mutex>
#include <sstream>

#include "base/isa/instruction.h"
#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/process.h"
#include "base/support/text.h"
#include "tb/loader/assertions.h"
#include "tb/loader/diagnostics.h"
#include "tb/loader/guard.h"
#include "tb/loader/links.h"
#include "tb/schedule/schedule.h"

namespace warpglass::units {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

const std::string& shim_header() {
  static const std::string text = read_file(share_dir() / "shim" / "model.h");
  return text;
}

const std::string& shim_source() {
  static const std::string text = read_file(share_dir() / "shim" / "model.cpp.in");
  return text;
}

const std::string& directives() {
  static const std::string text = read_file(share_dir() / "rtl" / "verilator.vlt");
  return text;
}

// How the design is read, be it for lint or for a build.
Arguments reading_flags(const Design& design) {
  Arguments flags = {
      "--assert", "--no-timing",  "-Wno-fatal", "-Werror-INFINITELOOP", "--timescale-override",
      "1ps/1ps",  "--top-module", design.top};
  for (const auto& [name, value] : design.parameters) {
    flags.push_back(fmt::format("-G{}={}", name, value));
  }
  return flags;
}

bool has_stubs(const Recipe& recipe) {
  return recipe.instruments != Instruments::kReference && is_of_the_sm(recipe.sources);
}

// Assertions, and random values for 'x and for initial state, are always compiled in; each instance
// turns them on or off.
Arguments verilator_flags(const Recipe& recipe) {
  Arguments flags = reading_flags(recipe.design) +
                    Arguments{"-O3", "--x-assign", "unique", "--x-initial", "unique"};
  // An SM's rows stay whole, not chains of words; and its edges stay as two_phases.h needs them.
  if (has_stubs(recipe))
    flags = flags + Arguments{"--expand-limit", "4",         "-fno-assemble", "-fno-dfg",
                              "-fno-reloop",    "-fno-life", "-fno-life-post"};
  if (recipe.instruments == Instruments::kCoverage) {
    // Verilator 5.006 splits counters off from their conditions. Wider signals are rows of lanes.
    flags = flags + Arguments{"--coverage-line", "--coverage-toggle", "-fno-split",
                              "--coverage-max-width", "64"};
  }
  if (!recipe.probes) return flags;
  // With its RAMs and each field of its structs, an SM has 200,000 signals: too many to compile.
  if (recipe.design.top != "sm") flags.emplace_back("--trace-structs");
  return flags + Arguments{"--trace", "--no-trace-params", "--trace-max-width",
                           "16384",   "--trace-max-array", has_stubs(recipe) ? "32" : "256"};
}

// Probes and instruments multiply the code, which then runs for few cycles. So does a block's
// bench.
Arguments compiler_flags(const Recipe& recipe) {
  const bool is_block = has_stubs(recipe) && recipe.design.top != "sm";
  return {"-std=c++20",
          recipe.probes                                          ? "-O0"
          : recipe.instruments != Instruments::kNone || is_block ? "-O1"
                                                                 : "-O2",
          "-w",
          "-fPIC",
          "-fvisibility=hidden",
          "-fno-stack-protector",
          "-DVL_TIME_CONTEXT",
          fmt::format("-DVM_TRACE={:d}", recipe.probes),
          fmt::format("-DVM_COVERAGE={:d}", recipe.instruments == Instruments::kCoverage),
          WARPGLASS_MARCH_FLAG};
}

// Verilator drops a package that has no variable, and its counters with it.
std::string with_counters_kept(const Source& source) {
  std::string text = source.text;
  const auto end = std::ranges::find(source.tokens, "endpackage", &Token::text);
  if (end == source.tokens.end()) return text;
  return text.insert(end->text.data() - source.text.data(),
                     "int keeps_counters /*verilator public*/; ");
}

// With the list of the files that it read, which it leaves only if it succeeds.
ProcessResult run_verilator(const Arguments& arguments, const fs::path& folder) {
  return run_process(
      {.arguments = Arguments{WARPGLASS_VERILATOR, "--MMD", "--prefix", "Vtop"} + arguments,
       .directory = folder});
}

void check_run(const ProcessResult& run, const fs::path& folder, const SourceList& sources) {
  check_verilator(run, sources);
  guard_files_read(read_file(folder / "obj_dir" / "Vtop__ver.d"), sources);
}

// Verilator works on copies, so that nothing of a user's paths or later edits reaches the object.
ProcessResult verilate(const Recipe& recipe, const Arguments& flags, const std::string& mode,
                       const fs::path& folder) {
  const Arguments files = stage_sources(recipe.sources, folder, flags).files;
  if (mode == "--cc") {
    for (const Source* source : recipe.sources) {
      const std::string text =
          recipe.instruments == Instruments::kCoverage
              ? with_counters_kept(*source)
              : with_immediate_assertions(source->is_users ? source->text
                                                           : without_unique(source->text));
      const std::string stubs = source == recipe.sources.back() ? '\n' + stub_modules() : "";
      write_file(folder / source->name, has_stubs(recipe) ? with_stubs(text) + stubs : text);
    }
  }
  write_file(folder / "verilator.vlt", directives());
  const ProcessResult run = run_verilator(Arguments{mode, "verilator.vlt"} + flags + files, folder);
  check_run(run, folder, recipe.sources);
  return run;
}

// INT32's lane is mostly choices among its many opcodes. The other units have few.
schedule::Cases cases_of(const Design& design) {
  if (design.top != "int32_unit") return {};
  schedule::Cases cases{"op_i"};
  for (const isa::OpcodeInfo& info : isa::all_opcodes()) {
    if (info.unit() == isa::Unit::kInt32) cases.values.push_back(unsigned(info.opcode));
  }
  return cases;
}

// Returns whether it could. Probes and counters watch every wire on every clock.
bool schedule_on_demand(const Recipe& recipe, schedule::Files& files) try {
  if (recipe.probes || recipe.instruments == Instruments::kCoverage) return false;
  if (recipe.instruments == Instruments::kReference) return false;
  files = has_stubs(recipe) ? schedule::lazily(files)
                            : schedule::on_demand(files, cases_of(recipe.design));
  return true;
} catch (const schedule::LeftAsItIs& left) {
  if (!left.reason.empty()) {
    fmt::print(stderr, "warpglass: {} will simulate more slowly, because of {}\n",
               recipe.describe(), left.reason);
  }
  return false;
}

// All of Verilator's output as one text, which compiles in less time than its parts.
std::string design_code(const schedule::Files& files) {
  std::string code;
  for (const auto& [name, text] : files) {
    if (!name.ends_with(".cpp")) continue;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      const std::size_t loop = line.find("while (");
      if (loop != std::string::npos && loop == line.find_first_not_of(' ')) {
        line.replace(loop, std::string_view("while").size(), "BOUNDED_WHILE");
      }
      code += line + '\n';
    }
  }
  return replace_all(code, "{this, Verilated::catName(", "{this, NAME_UNDER_TOP(");
}

// Verilator declares a port as in "VL_IN8(&op_i,7,0);".
std::string port_list(const fs::path& header) {
  std::string list;
  std::istringstream lines(read_file(header));
  for (std::string line; std::getline(lines, line);) {
    std::array<char, 8> kind;
    std::array<char, 256> name;
    int msb = 0, lsb = 0;
    if (std::sscanf(line.c_str(), " VL_%7[A-Z0-9](&%255[^,],%d,%d", kind.data(), name.data(), &msb,
                    &lsb) == 4) {
      list += fmt::format("PORT({}, {}, {})\n", name.data(), msb - lsb + 1, kind[0] == 'I');
    } else if (std::sscanf(line.c_str(), " VL_%7[A-Z0-9]((&%255[^)]", kind.data(), name.data()) ==
               2) {
      list +=
          fmt::format("PORT({}, 0, {})\n", name.data(), kind[0] == 'I');  // an array fits nothing
    }
  }
  return list;
}

void compile(const Recipe& recipe, const fs::path& folder, shim::Place loop) {
  schedule::Files files;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    guard_generated(files[file.filename()] = read_file(file), recipe.sources);
  }
  const bool is_scheduled = schedule_on_demand(recipe, files);
  for (const auto& [name, text] : files) {
    if (name.ends_with(".h")) write_file(folder / name, text);
  }
  const std::string code = design_code(files);
  write_file(folder / "design.inc", code);
  write_file(folder / "ports.inc", port_list(folder / "Vtop.h"));
  write_file(folder / "model.h", shim_header());
  write_file(folder / "wide.h", read_file(share_dir() / "shim" / "wide.h"));
  write_file(folder / "model.cpp", shim_source());

  const auto run = [&](const Arguments& arguments) {
    const ProcessResult result = run_process({.arguments = arguments, .directory = folder});
    if (result.status == 0) return;
    throw InputError("{}: cannot compile what Verilator made of {}:\n{:.2000}",
                     recipe.sources.back()->path.string(), recipe.describe(), result.err);
  };
  const fs::path include = WARPGLASS_VERILATOR_INCLUDE;
  run(Arguments{WARPGLASS_COMPILE_COMMAND} + compiler_flags(recipe) +
      Arguments{"-I", include, "-I", include / "vltstd",
                fmt::format("-DRUNTIME_VERSION={}", WARPGLASS_VERILATOR_VERSION),
                fmt::format("-DIS_SCHEDULED={:d}", is_scheduled),
                fmt::format("-DHAS_STUBS={:d}", has_stubs(recipe)),
                fmt::format("-DHAS_UNKNOWNS={}", code.find("__Vxrand") != std::string::npos),
                fmt::format("-DCIRCULAR_LOGIC={{{},{}}}", loop.source, loop.line), "-c",
                "model.cpp"});
  run({WARPGLASS_COMPILER, "-shared", "-s", "-o", "model.so", "model.o", runtime_library()});
}

}  // namespace

std::string Recipe::describe() const {
  std::string values;
  for (const auto& [name, value] : design.parameters) {
    values += fmt::format("{}{}={}", values.empty() ? " (" : ", ", name, value);
  }
  if (design.parameters.size() > 16) return design.top;  // an SM's would fill the screen
  return design.top + values + (values.empty() ? "" : ")");
}

std::string Recipe::file_name() const {
  const std::hash<std::string> hash;  // every run reads all this text, and digest() is slower
  std::string all = fmt::format("{} {}\n", WARPGLASS_TOOL_VERSIONS WARPGLASS_LOADER_DIGEST,
                                hash(shim_header() + shim_source() + directives()));
  for (const std::string& flag : verilator_flags(*this) + compiler_flags(*this)) all += flag + '\n';
  for (const Source* source : sources) {
    all += fmt::format("{} {} {} {} {}\n", source->name, source->is_users, source->is_header,
                       source->text.size(), hash(source->text));
  }
  return fmt::format("{}-{}.so", design.top, digest(all));
}

std::string Recipe::lint() const {
  const TemporaryDir folder;
  // Circular logic is mostly harmless, and is named where it fails to settle.
  const Arguments warnings = {"-Wwarn-UNDRIVEN", "-Wno-UNOPTFLAT"};
  return verilate(*this, reading_flags(design) + warnings, "--lint-only", folder.path()).err;
}

void Recipe::build(const fs::path& object) const {
  const TemporaryDir folder;
  const ProcessResult run = verilate(*this, verilator_flags(*this), "--cc", folder.path());
  compile(*this, folder.path() / "obj_dir", circular_logic(run, sources));
  // write_file keeps processes apart, but not threads.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  write_file(object, read_file(folder.path() / "obj_dir" / "model.so"));
}

Staged stage_sources(const SourceList& sources, const fs::path& folder, const Arguments& flags) {
  Arguments files;
  for (const Source* source : sources) {
    write_file(folder / source->name, source->text);
    if (source->is_header) continue;
    const bool like_an_option = source->name.starts_with('-') || source->name.starts_with('+');
    files.push_back(like_an_option ? "./" + source->name : source->name);
  }
  const ProcessResult expansion = run_verilator(Arguments{"-E"} + flags + files, folder);
  guard_preprocessed(expansion.out, sources);
  check_run(expansion, folder, sources);
  return {files, expansion.out};
}

fs::path runtime_library() { return install_dir() / "lib" / "libwarpglass_verilated.so"; }

}  // namespace warpglass::units
