// usage: listing_tester (FILE | FOLDER)...
// Compiles every kernel and shader for a chip of each mechanism of divergence, and checks that its
// listing assembles to the same kernel.
#include <fmt/core.h>

#include <set>

#include "base/support/files.h"
#include "base/support/process.h"
#include "sc_models/chip/device.h"
#include "sw/shader/program.h"
#include "tests/base/sass/round_trip.h"

namespace warpglass::testing {
namespace {

namespace fs = std::filesystem;

// Some programs are for nvcc alone. Gives nothing for those, if it is absent.
std::optional<std::string> ptx_of(const fs::path& source, bool has_shaders) {
  const TemporaryDir folder;
  const fs::path ptx = folder.path() / "out.ptx";
  std::vector<std::string> words = {
      install_dir() / "bin" / "warpglass", "cc", "-ptx", source, "-o", ptx, "-I",
      source.parent_path() / "solution"};
  if (has_shaders) words.insert(words.end(), {"-std=c++20", "-I", share_dir() / "shaders"});
  if (run_process({words}).status == 0) return read_text(ptx);
  words[0] = "env";
  words[1] = "nvcc";
  const ProcessResult second = run_process({words});
  constexpr int kNotFound = 127;
  if (second.status == kNotFound) return std::nullopt;
  if (second.status != 0) throw InputError("neither cc nor nvcc compiles it:\n{}", second.err);
  return read_text(ptx);
}

std::vector<isa::Address> addresses_in(const ptx::Module& module) {
  std::vector<isa::Address> addresses(module.variables().size());
  for (std::size_t i = 0; i < addresses.size(); ++i) addresses[i] = isa::kGlobalWindow + 4096 * i;
  return addresses;
}

class ListingTester {
 public:
  void test(const fs::path& file) {
    std::optional<std::string> text = read_text(file);
    const bool has_shaders = text->find("warpglass/shader.h") != text->npos;
    if (file.extension() == ".cu") text = ptx_of(file, has_shaders);
    if (!text) return fmt::print("{}: left out, since it needs nvcc\n", file.string());
    for (const isa::Target& target : targets_) {
      if (file.extension() == ".vsh" || file.extension() == ".psh") {
        check(*shader::compile_assembly(*text, file, target).kernel, target);
      } else if (has_shaders) {
        for (const shader::Program& program : shader::cuda_programs(*text, file)) {
          check(*program.compile(target, addresses_in(program.module)).kernel, target);
        }
      } else {
        const ptx::Module module(*text, file);
        for (const std::string& name : module.kernels()) {
          check(module.compile(name, target, addresses_in(module)), target);
        }
      }
    }
  }

  std::size_t kernels = 0, instructions = 0;

 private:
  void check(const isa::Kernel& kernel, const isa::Target& target) {
    require_round_trip(kernel, target);
    ++kernels;
    instructions += kernel.code.size();
  }

  const std::array<isa::Target, 2> targets_ = {chip::properties_of({.gpu = "gf100"}).target,
                                               chip::properties_of({.gpu = "gv100"}).target};
};

int test_all(std::span<char*> paths) {
  const std::set<fs::path> extensions = {".cu", ".ptx", ".vsh", ".psh"};
  std::set<fs::path> files;
  for (const char* path : paths) {
    if (!fs::is_directory(path)) {
      files.emplace(path);
      continue;
    }
    for (const fs::path& file : fs::recursive_directory_iterator(path)) {
      if (extensions.contains(file.extension())) files.insert(file);
    }
  }
  ListingTester tester;
  unsigned failures = 0;
  for (const fs::path& file : files) {
    try {
      tester.test(file);
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}: {}\n", file.string(), error.what());
      ++failures;
    }
  }
  fmt::print("{} files, {} failed; {} kernels with {} instructions survived\n", files.size(),
             failures, tester.kernels, tester.instructions);
  return failures == 0 && tester.kernels != 0 ? 0 : 1;
}

}  // namespace
}  // namespace warpglass::testing

int main(int argc, char** argv) { return warpglass::testing::test_all({argv + 1, argv + argc}); }
