// Compiling CUDA source with clang, the project's headers and its libcudart.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/support/files.h"
#include "base/support/process.h"
#include "tools/cli/dialect.h"
#include "tools/cli/ptxas.h"

namespace warpglass::cli {

using Strings = std::vector<std::string>;

inline constexpr const char* kFlushSubnormals = "-fgpu-flush-denormals-to-zero";

// Options for clang, on top of the defaults.
struct Flags {
  Strings common, host, device, link;
  std::string language;  // of every source: "c", "c++" or "cu". If empty, its extension says.
  std::string architecture_list = "700";  // for __CUDA_ARCH_LIST__
  PtxasOptions ptxas;
  bool relocatable = false;          // device code is linked with that of other files
  bool keeps_accesses = false;       // device code loads and stores as written, as if not optimised
  bool lists_system_headers = true;  // among the dependencies
  bool verbose = false;              // each command is shown

  // The -I and -D options of a command.
  static Flags preprocessor(const Strings& include_dirs, const Strings& definitions);
};

// Each step passes on clang's messages, and throws InputError if it fails.
class Toolchain {
 public:
  explicit Toolchain(Flags flags) : flags_(std::move(flags)) {}

  std::string preprocessed(const std::filesystem::path& source);
  std::string ptx(const std::filesystem::path& source);
  void object(const std::filesystem::path& source, const std::filesystem::path& output);

  // `inputs` are sources, objects and libraries. Sources whose device code needs each other's are
  // made relocatable unasked.
  void executable(const Strings& inputs, const std::filesystem::path& output);

  void archive(const Strings& inputs, const std::filesystem::path& output);

  // An object with nothing in it.
  void empty_object(const std::filesystem::path& output);

  // Every file that the steps so far have read.
  const Strings& dependencies() const { return dependencies_; }

  // The warnings that they have shown.
  const std::string& messages() const { return messages_; }

  static std::filesystem::path clang();
  static std::filesystem::path runtime_library();

  // By which a linker finds what stands in for NVIDIA's libraries.
  static std::string library_option();

 private:
  std::string language_of(const std::filesystem::path& file) const;
  Strings cuda_options(const std::filesystem::path& source) const;
  Strings device_options(const std::filesystem::path& source) const;
  Strings host_options() const;
  Strings objects_of(const Strings& inputs);
  void compile(const std::filesystem::path& source, Strings options,
               const std::filesystem::path& output);
  ProcessResult try_clang(const Strings& options) const;
  void pass_on(const ProcessResult& result, const std::string& failure);
  void warn_of_unset_reads(const std::string& ir);
  void show(const std::string& messages);

  Flags flags_;
  TemporaryDir scratch_;
  Dialect dialect_;
  Strings dependencies_;
  std::string messages_;
  bool needs_linking_ = false;  // some device code so far uses that of another file
};

// CUDA, C++ or C, by its extension.
bool is_source(const std::filesystem::path& file);

// Static or shared, by its name.
bool is_library(const std::filesystem::path& file);

// On standard error; in colour only on a terminal.
void show_compiler_messages(const std::string& messages);

}  // namespace warpglass::cli
