#include "sw/cli/toolchain.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <regex>
#include <set>

#include "sw/cli/rewrite.h"
#include "sw/support/errors.h"
#include "sw/support/process.h"
#include "sw/support/text.h"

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

// Whether it uses a function or variable that neither it nor the runtime defines.
bool needs_other_files(std::string_view ptx) {
  static const std::regex supplied(R"(\.shared|\s(vprintf|malloc|free|__assertfail)$)");
  for (std::size_t at = 0; (at = ptx.find("\n.extern ", at)) != std::string_view::npos;) {
    const std::string_view line = ptx.substr(at + 1, ptx.find('\n', at + 1) - at - 1);
    if (!std::regex_search(line.begin(), line.end(), supplied)) return true;
    at += line.size();
  }
  return false;
}

// Device code may need a member of an archive that no host code does.
Strings as_linked(const std::string& word, const Strings& link_options) {
  fs::path file = word;
  for (const std::string& option : word.starts_with("-l") ? link_options : Strings()) {
    if (!option.starts_with("-L") || fs::is_regular_file(file)) continue;
    file = fs::path(option.substr(2)) / ("lib" + word.substr(2) + ".a");
  }
  if (file.extension() != ".a" || !fs::is_regular_file(file) ||
      read_file(file).find(kRegisterRelocatable) == std::string::npos) {
    return {word};
  }
  return {"-Wl,--whole-archive", word, "-Wl,--no-whole-archive"};
}

// So that clang does not take the name for an option, or for a file of options.
std::string as_input(const fs::path& file) {
  return file.string().find_first_of("-@") == 0 ? "." / file : file;
}

ProcessResult try_clang(const Strings& options) {
  const char* colours =
      isatty(STDERR_FILENO) != 0 ? "-fcolor-diagnostics" : "-fno-color-diagnostics";
  return run_process({Strings{Toolchain::clang(), colours, "-Qunused-arguments"} + options});
}

void pass_on(const ProcessResult& result, const std::string& failure) {
  std::fputs((result.out + result.err).c_str(), stderr);
  if (result.status != 0) throw InputError("{}", failure);
}

void run_clang(const Strings& options, const std::string& failure) {
  pass_on(try_clang(options), failure);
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

// For what clang would otherwise report as a mistake in the program.
std::string explanation_of(const std::string& messages) {
  static const std::regex nested(R"(__global__ function '[^']{1,200}' in __(global|device)__ )");
  static const std::regex library(
      R"('(thrust/|cub/|cuda/|cublas|cufft|cusparse|cusolver|cudnn|nvrtc)[\w./]{1,80}' file not found)");
  if (std::regex_search(messages, nested)) return ": kernels that launch kernels are not supported";
  if (std::regex_search(messages, library)) return ": NVIDIA's libraries are not supported";
  return "";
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

fs::path Toolchain::clang() { return WARPGLASS_CLANG; }

Strings Toolchain::cuda_options(const fs::path& source) {
  Strings options =
      Strings{WARPGLASS_CUDA_FLAGS} + Strings{"-include", include_dir() / "cuda_runtime.h"};
  // The identifier keeps the static names of different files apart.
  const std::string unit = digest(fs::absolute(source).string() + shell_command(flags_.common));
  return flags_.relocatable ? options + Strings{"-fgpu-rdc", "-cuid=" + unit} : options;
}

void Toolchain::compile(const fs::path& source, Strings options, const fs::path& output) {
  read_file(source);  // for a plain message if it cannot be
  const fs::path rule = scratch_.path() / "dependencies";
  // One command may name a standard of each language.
  const bool is_c = std::ranges::count(options, "-xc") != 0;
  std::erase_if(options, [&](const std::string& option) {
    return option.starts_with("-std=") && is_c != (option.find("++") == std::string::npos);
  });
  const Strings words = Strings{"-isystem", include_dir(), "-MD", "-MT", "output", "-MF", rule} +
                        kLenient + options + Strings{as_input(source), "-o", output};
  const auto attempt = [&] { return try_clang(words + dialect_.options(scratch_.path())); };
  const bool is_cuda = std::ranges::count(options, "-xcuda") != 0;
  ProcessResult result = attempt();
  for (int round = 0;
       is_cuda && result.status != 0 && round < kMendingRounds && dialect_.mend(result.err);
       ++round) {
    result = attempt();
  }
  pass_on(result, fmt::format("{}: cannot compile{}", source.string(),
                              result.status != 0 ? explanation_of(result.err) : ""));
  dependencies_ = std::move(dependencies_) + prerequisites(read_file(rule));
}

std::string Toolchain::ptx(const fs::path& source) {
  const fs::path ir = scratch_.path() / "device.ll", output = scratch_.path() / "device.ptx";
  const bool flushes = std::ranges::count(flags_.device, kFlushSubnormals) != 0;
  const fs::path math = share_dir() / (flushes ? "math_flushed.bc" : "math_kept.bc");
  compile(source,
          cuda_options(source) +
              Strings{"--cuda-device-only", "-S", "-O3", "-gline-tables-only", "-emit-llvm",
                      "-Xclang", "-disable-llvm-passes", "-fdebug-compilation-dir=.", "-Xclang",
                      "-mlink-builtin-bitcode", "-Xclang", math} +
              options_for_rewriting(flags_.common + flags_.device),
          ir);
  dependencies_.push_back(math);
  write_file(ir, rewritten_ir(read_file(ir)));
  run_clang(kIrToPtx + flags_.device + Strings{ir, "-o", output},
            fmt::format("{}: cannot compile", source.string()));
  const std::string text = read_file(output);
  needs_linking_ |= needs_other_files(text);
  return rewritten_ptx(text, flushes) + flags_.ptx_suffix;
}

void Toolchain::object(const fs::path& source, const fs::path& output) {
  // nvcc does not optimise host code unless asked, and programs get away with unset variables and
  // with signed overflow.
  const Strings host =
      Strings{"-O2", "-ftrivial-auto-var-init=zero", "-fwrapv"} + flags_.common + flags_.host;
  if (source.extension() != ".cu" && !flags_.all_cuda) {
    return compile(source,
                   Strings{"-c"} + (source.extension() == ".c" ? kLenientC : Strings()) + host,
                   output);
  }
  // clang embeds the file as it is, so the text needs its own terminator.
  const fs::path image = scratch_.path() / "image";
  write_file(image, ptx(source) + '\0');
  // The device's pass has given the warnings.
  const Strings options =
      cuda_options(source) + host +
      Strings{"--cuda-host-only", "-w", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", image};
  if (!flags_.relocatable) return compile(source, options + Strings{"-c"}, output);

  const fs::path assembly = scratch_.path() / "host.s";
  compile(source, options + Strings{"-S"}, assembly);
  write_file(assembly, with_common_registration(read_file(assembly)));
  run_clang({"-c", assembly, "-o", output}, fmt::format("{}: cannot assemble", source.string()));
}

void Toolchain::empty_object(const fs::path& output) {
  run_clang({"-c", "-xc", "/dev/null", "-o", output},
            fmt::format("{}: cannot write", output.string()));
}

Strings Toolchain::objects_of(const Strings& inputs) {
  Strings objects;
  for (const fs::path input : inputs) {
    if (is_source(input)) {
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
  // First, so that it is this libcudart that a makefile's own -L and -lcudart find.
  const fs::path lib = install_dir() / "lib";
  Strings words = {"-L", lib, "-Xlinker", "-rpath", "-Xlinker", lib};
  Strings objects = objects_of(inputs);
  if (needs_linking_ && inputs.size() > 1 && !std::exchange(flags_.relocatable, true)) {
    objects = objects_of(inputs);
  }
  std::set<std::string> whole;  // archives, which may be taken only once
  for (const std::string& word : objects + flags_.link) {
    const Strings linked = as_linked(word, flags_.link);
    if (linked.size() == 1 || whole.insert(word).second) words = std::move(words) + linked;
  }
  run_clang(words + Strings{"-lcudart", "-pthread", "-o", output}, "cannot link the program");
}

}  // namespace warpglass::cli
