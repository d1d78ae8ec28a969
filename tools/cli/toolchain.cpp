#include "tools/cli/toolchain.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <regex>
#include <sstream>
#include <utility>

#include "base/support/errors.h"
#include "base/support/outputs.h"
#include "base/support/text.h"
#include "sw/ptx/linkage.h"
#include "tools/cli/advice.h"
#include "tools/cli/rewrite.h"
#include "tools/cli/unset_variables.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

Strings operator+(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// nvcc and g++ accept more than clang does, and exploit less undefined behaviour.
const Strings kLenient = {"-fno-strict-aliasing",
                          "-fno-strict-return",
                          "-fno-finite-loops",
                          "-Xclang",
                          "-no-enable-noundef-analysis",
                          "-Wno-c++11-narrowing",
                          "-Wno-error=return-mismatch",
                          "-Wno-register",
                          "-Wno-vla-cxx-extension",
                          "-Wno-writable-strings",
                          "-Wno-reserved-user-defined-literal",
                          "-Wno-enum-constexpr-conversion",
                          "-Wno-invalid-constexpr",
                          "-Wno-dynamic-exception-spec",
                          "-Wno-missing-template-arg-list-after-template-kw",
                          "-Wno-pass-failed",
                          "-Wno-ignored-optimization-argument",
                          "-Wno-unknown-warning-option"};
const Strings kLenientC = {"-xc",
                           "-fcommon",
                           "-Wno-error=implicit-function-declaration",
                           "-Wno-error=implicit-int",
                           "-Wno-error=int-conversion",
                           "-Wno-error=incompatible-function-pointer-types",
                           "-Wno-deprecated-non-prototype"};

// The runtime's function with which an object of relocatable device code registers itself.
constexpr const char* kRegisterRelocatable = "__cudaRegisterRelocatable";

// The rest of clang's usual work on device code, with loops unrolled about as far as nvcc does.
const Strings kIrToPtx = {"--target=nvptx64-nvidia-cuda",
                          "-march=sm_70",
                          "--cuda-feature=+ptx70",
                          "--cuda-path=/nonexistent",
                          "-nocudalib",
                          "-S",
                          "-O3",
                          "-gline-tables-only",
                          "-w",
                          "-ffp-contract=fast-honor-pragmas",
                          "-mllvm=-enable-memcpyopt-without-libcalls",
                          "-mllvm=-unroll-threshold=600",
                          "-mllvm=-unroll-partial-threshold=200",
                          "-mllvm=-unroll-max-count=4"};

constexpr int kMendingRounds = 12;  // clang stops at 20 errors

fs::path include_dir() { return share_dir() / "include"; }

// clang names the function that registers an object after that object, for nvlink to define.
std::string with_common_registration(const std::string& assembly) {
  static const std::regex function("__cudaRegisterLinkedBinary__nv_[0-9a-f]+");
  static const std::regex alias(R"(\.globl\s+__fatbinwrap__nv_)");
  return std::regex_replace(std::regex_replace(assembly, function, kRegisterRelocatable), alias,
                            ".local __fatbinwrap__nv_");
}

// The functions and variables that device code shares with that of other files.
struct DeviceSymbols {
  Strings defined, needed;
};

DeviceSymbols device_symbols(const std::string& ptx) {
  static const std::regex declaration(
      R"(^\.(extern|visible|weak|common)\s+(?:\.\w+\s+|\d+\s+|\([^)]*\)\s+)*([\w$]{1,2000}))");
  DeviceSymbols symbols;
  std::istringstream in(ptx);
  std::smatch part;
  for (std::string line; std::getline(in, line);) {
    if (!std::regex_search(line, part, declaration, std::regex_constants::match_continuous) ||
        line.find(".shared") != std::string::npos || ptx::service_named(part.str(2))) {
      continue;
    }
    (part[1] == "extern" ? symbols.needed : symbols.defined).push_back(part[2]);
  }
  return symbols;
}

// Device code may need a member of an archive that no host code does. These stand-ins for its
// symbols make any linker take that member.
std::string host_stand_ins(const DeviceSymbols& symbols) {
  std::string assembly = "\n.section .rodata\n";
  for (const std::string& name : symbols.defined) {
    assembly +=
        fmt::format(".weak __device.{0}\n.ifndef __device.{0}\n__device.{0}:\n.endif\n", name);
  }
  for (const std::string& name : symbols.needed) {
    assembly += fmt::format(".globl __device.{}\n", name);
  }
  return assembly;
}

// With a barrier to the optimiser before each, only accesses to plain local variables can go.
std::string with_accesses_kept(const std::string& ir) {
  std::string result;
  std::istringstream in(ir);
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with("  store ") ||
        (line.starts_with("  %") && line.find(" = load ") != std::string::npos)) {
      result += "  call void asm sideeffect \"\", \"~{memory}\"() nounwind\n";
    }
    (result += line) += '\n';
  }
  return result;
}

// So that clang does not take the name for an option, or for a file of options.
std::string as_input(const fs::path& file) {
  return file.string().find_first_of("-@") == 0 ? "." / file : file;
}

// The prerequisites in a makefile rule as clang writes it.
Strings prerequisites(std::string_view rule) {
  Strings files(1);
  for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++i];
    } else if (rule[i] == ' ' || rule[i] == '\n' || pair == "\\\n") {
      files.emplace_back();
    } else {
      files.back() += rule[i];
    }
  }
  std::erase(files, "");
  return files;
}

std::string without_colour(const std::string& messages) {
  static const std::regex colour("\033\\[[0-9;]*m");
  return std::regex_replace(messages, colour, "");
}

}  // namespace

Flags Flags::preprocessor(const Strings& include_dirs, const Strings& definitions) {
  Flags flags;
  for (const std::string& dir : include_dirs) flags.common.push_back("-I" + dir);
  for (const std::string& definition : definitions) flags.common.push_back("-D" + definition);
  return flags;
}

bool is_source(const fs::path& file) {
  const fs::path type = file.extension();
  return type == ".cu" || type == ".cpp" || type == ".cc" || type == ".cxx" || type == ".c";
}

bool is_library(const fs::path& file) {
  static const std::regex name(R"(.*\.(a|so(\.\d+)*))");
  return std::regex_match(file.filename().string(), name);
}

void show_compiler_messages(const std::string& messages) {
  std::fputs((isatty(STDERR_FILENO) != 0 ? messages : without_colour(messages)).c_str(), stderr);
}

fs::path Toolchain::clang() { return WARPGLASS_CLANG; }

fs::path Toolchain::runtime_library() { return install_dir() / "lib" / "libcudart.so.13"; }

std::string Toolchain::library_option() {
  return "-L" + (install_dir() / "lib" / "stubs").string();
}

ProcessResult Toolchain::try_clang(const Strings& options) const {
  const Strings words = Strings{clang(), "-fcolor-diagnostics", "-Qunused-arguments"} + options;
  if (flags_.verbose) fmt::print(stderr, "#$ {}\n", shell_command(words));
  return run_process({words});
}

// A source may be compiled twice, and its warnings are shown once.
void Toolchain::show(const std::string& messages) {
  if (messages_.find(messages) != std::string::npos) return;
  messages_ += messages;
  show_compiler_messages(messages);
}

void Toolchain::pass_on(const ProcessResult& result, const std::string& failure) {
  show(result.out + result.err);
  if (result.status == 0) return;
  throw InputError("{}{}", failure,
                   advice_on(without_colour(result.err), flags_.ptxas.architecture));
}

void Toolchain::warn_of_unset_reads(const std::string& ir) {
  for (const char* silencer : {"-w", "-Wno-uninitialized"}) {
    if (std::ranges::count(flags_.common, silencer) != 0) return;
  }
  for (const std::string& place : unset_reads(ir)) {
    bool is_named = false;  // by clang
    std::istringstream in(without_colour(messages_));
    for (std::string line; std::getline(in, line);) {
      is_named |= line.starts_with(place + ':') && line.ends_with("uninitialized]");
    }
    if (!is_named) show(place + ": warning: a variable is uninitialized when used here\n");
  }
}

// "cu", "c++" or "c"; or nothing for a file that goes to the linker.
std::string Toolchain::language_of(const fs::path& file) const {
  const fs::path type = file.extension();
  if (!flags_.language.empty()) return type == ".o" ? "" : flags_.language;
  return !is_source(file) ? "" : type == ".cu" ? "cu" : type == ".c" ? "c" : "c++";
}

Strings Toolchain::cuda_options(const fs::path& source) const {
  Strings options =
      Strings{WARPGLASS_CUDA_FLAGS} + Strings{"-D__CUDA_ARCH_LIST__=" + flags_.architecture_list,
                                              "-include", include_dir() / "cuda_runtime.h"};
  // The identifier keeps the static names of different files apart. clang's driver would give it
  // to the device's pass only.
  const std::string unit = digest(fs::absolute(source).string() + shell_command(flags_.common));
  return flags_.relocatable
             ? options + Strings{"-fgpu-rdc", "-fuse-cuid=none", "-Xclang", "-cuid=" + unit}
             : options;
}

// The instructions are Volta's, whatever __CUDA_ARCH__ says.
Strings Toolchain::device_options(const fs::path& source) const {
  return cuda_options(source) +
         Strings{"--cuda-device-only", "-O3", "-U__CUDA_ARCH__",
                 fmt::format("-D__CUDA_ARCH__={}0", flags_.ptxas.architecture)} +
         options_for_rewriting(flags_.common + flags_.device);
}

// nvcc does not optimise host code unless asked, and programs get away with unset variables and
// with signed overflow.
Strings Toolchain::host_options() const {
  return Strings{"-O2", "-gline-tables-only", "-ftrivial-auto-var-init=zero", "-fwrapv"} +
         flags_.common + flags_.host;
}

void Toolchain::compile(const fs::path& source, Strings options, const fs::path& output) {
  read_file(source);  // for a plain message if it cannot be
  const fs::path rule = scratch_.path() / "dependencies";
  // One command may name a standard of each language.
  const bool is_c = std::ranges::count(options, "-xc") != 0;
  std::erase_if(options, [&](const std::string& option) {
    return option.starts_with("-std=") && is_c != (option.find("++") == std::string::npos);
  });
  const Strings words = Strings{"-isystem",
                                include_dir(),
                                "-Wuninitialized",
                                flags_.lists_system_headers ? "-MD" : "-MMD",
                                "-MT",
                                "output",
                                "-MF",
                                rule} +
                        kLenient + options + Strings{as_input(source), "-o", output};
  const auto attempt = [&] { return try_clang(words + dialect_.options(scratch_.path())); };
  const bool is_cuda = std::ranges::count(options, "-xcuda") != 0;
  ProcessResult result = attempt();
  for (int round = 0;
       is_cuda && result.status != 0 && round < kMendingRounds && dialect_.mend(result.err);
       ++round) {
    result = attempt();
  }
  pass_on(result, fmt::format("{}: cannot compile", source.string()));
  for (const std::string& file : prerequisites(read_file(rule))) {
    note_input(file);
    dependencies_.push_back(file);
  }
}

std::string Toolchain::preprocessed(const fs::path& source) {
  const fs::path output = scratch_.path() / "preprocessed";
  const std::string language = language_of(source);
  const Strings host = (language == "c" ? kLenientC : Strings{"-xc++"}) + host_options();
  if (language == "cu") {
    // The text is the device's, as nvcc's is, but the host may include other headers.
    compile(source, cuda_options(source) + host_options() + Strings{"--cuda-host-only", "-w", "-E"},
            output);
  }
  compile(source, (language == "cu" ? device_options(source) : host) + Strings{"-E"}, output);
  return read_file(output);
}

std::string Toolchain::ptx(const fs::path& source) {
  const fs::path ir = scratch_.path() / "device.ll", output = scratch_.path() / "device.ptx";
  const bool flushes = std::ranges::count(flags_.device, kFlushSubnormals) != 0;
  const fs::path math = share_dir() / (flushes ? "math_flushed.bc" : "math_kept.bc");
  compile(source,
          device_options(source) + Strings{"-S", "-gline-tables-only", "-emit-llvm", "-Xclang",
                                           "-disable-llvm-passes", "-fdebug-compilation-dir=.",
                                           "-Xclang", "-mlink-builtin-bitcode", "-Xclang", math},
          ir);
  note_input(math);
  if (flags_.lists_system_headers) dependencies_.push_back(math);
  const std::string first_ir = read_file(ir), final_ir = rewritten_ir(first_ir);
  warn_of_unset_reads(first_ir);
  write_file(ir, flags_.keeps_accesses ? with_accesses_kept(final_ir) : final_ir);
  pass_on(try_clang(kIrToPtx + flags_.device + Strings{ir, "-o", output}),
          fmt::format("{}: cannot compile", source.string()));
  return with_ptxas_options(rewritten_ptx(read_file(output), flushes), flags_.ptxas);
}

void Toolchain::object(const fs::path& source, const fs::path& output) {
  const std::string language = language_of(source);
  if (language.empty()) {
    throw InputError("{}: this is not named as a source; -x cu, c++ or c says what it is",
                     source.string());
  }
  if (language != "cu") {
    return compile(
        source, (language == "c" ? kLenientC : Strings{"-xc++"}) + host_options() + Strings{"-c"},
        output);
  }
  const std::string device_code = ptx(source);
  const DeviceSymbols symbols = device_symbols(device_code);
  needs_linking_ |= !symbols.needed.empty();
  // clang embeds the file as it is, so the text needs its own terminator.
  const fs::path image = scratch_.path() / "image";
  write_file(image, device_code + '\0');
  // The device's pass has given the warnings.
  const fs::path ir = scratch_.path() / "host.ll", assembly = scratch_.path() / "host.s";
  compile(source,
          cuda_options(source) + options_for_rewriting(host_options()) +
              Strings{"--cuda-host-only", "-w", "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                      image, "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"},
          ir);
  write_file(ir, rewritten_host_ir(read_file(ir)));
  pass_on(
      try_clang(host_options() + Strings{"-w", ir} +
                (flags_.relocatable ? Strings{"-S", "-o", assembly} : Strings{"-c", "-o", output})),
      fmt::format("{}: cannot compile", source.string()));
  if (!flags_.relocatable) return;

  write_file(assembly, with_common_registration(read_file(assembly)) + host_stand_ins(symbols));
  pass_on(try_clang({"-c", "-Wa,--no-warn", assembly, "-o", output}),
          fmt::format("{}: cannot assemble", source.string()));
}

void Toolchain::empty_object(const fs::path& output) {
  pass_on(try_clang({"-c", "-xc", "/dev/null", "-o", output}),
          fmt::format("{}: cannot write", output.string()));
}

Strings Toolchain::objects_of(const Strings& inputs) {
  Strings objects;
  for (const fs::path input : inputs) {
    if (!language_of(input).empty()) {
      objects.push_back(scratch_.path() /
                        fmt::format("{}.{}.o", objects.size(), input.stem().string()));
      object(input, objects.back());
    } else {
      objects.push_back(as_input(input));
    }
  }
  return objects;
}

void Toolchain::archive(const Strings& inputs, const fs::path& output) {
  const fs::path draft = scratch_.path() / "draft.a";
  const ProcessResult result = run_process({Strings{"ar", "qcs", draft} + objects_of(inputs)});
  if (result.status != 0) throw InputError("{}cannot make the library", result.err);
  write_file(output, read_file(draft));
}

void Toolchain::executable(const Strings& inputs, const fs::path& output) {
  Strings objects = objects_of(inputs);
  if (needs_linking_ && inputs.size() > 1 && !std::exchange(flags_.relocatable, true)) {
    objects = objects_of(inputs);
  }
  // The runtime comes first, so that no other is taken. The rest is nvcc's line, which CMake reads.
  const Strings runtime = {
      runtime_library(), "-Xlinker", "-rpath", "-Xlinker", runtime_library().parent_path(),
      library_option()};
  pass_on(try_clang(runtime + Strings{"-Wl,--start-group"} + objects + flags_.link +
                    Strings{"-lcudadevrt", "-lcudart_static", "-Wl,--end-group", "-pthread", "-o",
                            output}),
          "cannot link the program");
}

}  // namespace warpglass::cli
