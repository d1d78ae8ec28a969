// The differential tester: builds random CUDA programs, and runs each on the host and on the GPU.
#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/process.h"
#include "tests/differential/generator.h"

namespace warpglass::testing {
namespace {

using Words = std::vector<std::string>;

struct Campaign {
  unsigned programs = 100;
  unsigned kernels = 100;
  std::uint64_t first_seed = 1;
  Words engines = {"functional", "model", "rtl"};
  Words gpus = {"gv100", "gf100", "gp100"};  // GT200's FP32 is not the host's
  std::string compiler = "clang";
  bool check_retirement = false;
  Words run_options;
};

const std::filesystem::path kHarness = WARPGLASS_HARNESS_DIR;

std::string product() { return install_dir() / "bin" / "warpglass"; }

// The host's side is not optimised, which is quicker and shares less with the device's.
Words build_command(const Campaign& campaign, std::uint64_t seed) {
  Words words = {product(), "cc", "-O0", "-Xcompiler", "-ffp-contract=off"};
  if (campaign.compiler != "clang") {
    words = {"nvcc", "-arch=compute_75", "-code=compute_75", "-cudart", "shared"};
    if (campaign.compiler == "nvcc-G") words.emplace_back("-G");
  } else if (seed % 4 == 0) {
    words.emplace_back("-maxrregcount=24");
  }
  words.insert(words.end(), {"-w", "--fmad=false", "-I", kHarness, "random.cu", "-o", "random"});
  return words;
}

// Returns what went wrong, if anything did.
std::string check(const Campaign& campaign, std::uint64_t seed, const std::string& source) {
  const TemporaryDir dir;
  write_file(dir.path() / "random.cu", source);
  const ProcessResult built = run_process({build_command(campaign, seed), {}, dir.path()});
  if (built.status != 0) return built.out + built.err;
  const std::string& gpu = campaign.gpus[seed % campaign.gpus.size()];
  for (const std::string& engine : campaign.engines) {
    Words words = {product(), "run", "--gpu", gpu, "--engine", engine, "./random"};
    if (campaign.check_retirement && engine != "functional") {
      words.insert(words.end() - 1, "--check-retirement");
    }
    words.insert(words.end() - 1, campaign.run_options.begin(), campaign.run_options.end());
    const ProcessResult run = run_process({words, {}, dir.path()});
    if (run.status != 0 || run.out != fmt::format("{} agree\n", campaign.kernels)) {
      return fmt::format("--gpu {} --engine {} gave status {}:\n{}{:.2000}", gpu, engine,
                         run.status, run.out, run.err);
    }
  }
  return "";
}

int run(const Campaign& campaign) {
  unsigned failures = 0;
  for (unsigned i = 0; i < campaign.programs; ++i) {
    const std::uint64_t seed = campaign.first_seed + i;
    const std::string source = random_program(seed, campaign.kernels);
    const std::string failure = check(campaign, seed, source);
    if (!failure.empty()) {
      const std::string kept = fmt::format("differential-{}.cu", seed);
      write_file(kept, source);
      fmt::print("{}: {}\n", kept, failure);
      ++failures;
    }
    fmt::print("seed {}: {}\n", seed, failure.empty() ? "ok" : "FAILED");
    std::fflush(stdout);
  }
  fmt::print("{} of {} programs, each of {} kernels, agree with the host\n",
             campaign.programs - failures, campaign.programs, campaign.kernels);
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace warpglass::testing

int main(int argc, char** argv) {
  warpglass::testing::Campaign campaign;
  CLI::App app(
      "Runs random CUDA kernels on the host and on the GPU. Keeps each program that fails.");
  app.option_defaults()->always_capture_default();
  app.add_option("--programs", campaign.programs, "How many to build");
  app.add_option("--kernels", campaign.kernels, "In each program");
  app.add_option("--seed", campaign.first_seed, "Of the first program");
  app.add_option("--engine", campaign.engines, "Each program runs on all of these");
  app.add_option("--gpu", campaign.gpus, "The programs take turns on these");
  app.add_option("--compiler", campaign.compiler, "Of the CUDA source")
      ->check(CLI::IsMember({"clang", "nvcc", "nvcc-G"}));
  app.add_flag("--check-retirement", campaign.check_retirement,
               "Run the timed engines under the retirement checker");
  app.add_option("OPTION", campaign.run_options, "For `warpglass run`, after `--`");
  CLI11_PARSE(app, argc, argv);
  try {
    return warpglass::testing::run(campaign);
  } catch (const warpglass::Error& error) {
    fmt::print(stderr, "differential: {}\n", error.what());
    return static_cast<int>(error.status());
  }
}
