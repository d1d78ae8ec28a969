// The fuzzer: any text must give well-formed machine code that survives the disassembler and the
// assembler, or an error that names its line.
#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <ctime>

#include "base/sass/assembler.h"
#include "base/simt/program.h"
#include "base/support/errors.h"
#include "base/support/files.h"
#include "sw/ptx/module.h"
#include "sw/shader/program.h"
#include "tests/base/sass/round_trip.h"
#include "tests/fuzz/mutator.h"

namespace warpglass::testing {
namespace {

using benches::Random;

const std::string kName = "input";

struct Campaign {
  std::string language;
  std::vector<std::string> files;
  std::uint64_t first_seed = 1;
  std::uint64_t count = ~std::uint64_t{0};
  double seconds = 600;
  std::string current;
};

isa::Target any_target(Random& random) {
  isa::Target target{.compute_capability = random.pick({13U, 20U, 70U}),
                     .max_registers = random.pick({24U, 63U, 255U})};
  target.fused_fp32 = target.compute_capability >= 20;
  target.sfu_sqrt = target.compute_capability >= 70;
  target.register_banks = target.reserved_registers = random.pick({0, 2});
  target.constant_words = random.pick({0, 4, 512});
  return target;
}

std::vector<isa::Kernel> compile_ptx(const std::string& text, const isa::Target& target) {
  const ptx::Module module(text, kName);
  std::vector<isa::Address> addresses(module.variables().size());
  for (std::size_t i = 0; i < addresses.size(); ++i) addresses[i] = isa::kGlobalWindow + 4096 * i;
  for (std::size_t i = 0; i < addresses.size(); ++i) module.initial_bytes(i, addresses);
  std::vector<isa::Kernel> kernels;
  for (const std::string& name : module.kernels()) {
    kernels.push_back(module.compile(name, target, addresses));
  }
  return kernels;
}

std::vector<isa::Kernel> compile_shader(const std::string& text, const isa::Target& target) {
  const isa::Kernel kernel = *shader::compile_assembly(text, kName, target).kernel;
  if (!kernel.messages.empty()) throw std::logic_error("a trap: " + kernel.messages[0]);
  return {kernel};
}

// A text is for one mechanism of divergence, so the target takes the one that it seems to use.
std::vector<isa::Kernel> assemble_sass(const std::string& text, isa::Target& target) {
  const bool has_tokens = text.find(" SSY") != text.npos;
  target.divergence = has_tokens ? isa::Divergence::kStack : isa::Divergence::kIndependentThreads;
  std::vector<isa::Kernel> kernels;
  for (const sass::Listing& listing : sass::assemble(text, kName, target)) {
    for (const sass::Variable& variable : listing.variables) {
      if (variable.count > 1000) continue;
      for (const sass::Fill& fill : variable.fills) variable.bytes_of(fill);
      sass::Comparison().add(variable, std::vector<std::uint8_t>(variable.bytes()), kName);
    }
    kernels.push_back(listing.kernel);
  }
  return kernels;
}

bool names_line(const std::string& message) {
  const std::size_t digits = kName.size() + 1;
  const std::size_t end = message.find_first_not_of("0123456789", digits);
  return message.starts_with(kName + ":") && end > digits && end < message.size() &&
         message[end] == ':';
}

// Returns false if the text is refused as it should be. Throws for anything else.
bool is_accepted(const std::string& language, const std::string& text, isa::Target target) {
  std::vector<isa::Kernel> kernels;
  try {
    kernels = language == "ptx"    ? compile_ptx(text, target)
              : language == "sass" ? assemble_sass(text, target)
                                   : compile_shader(text, target);
  } catch (const InputError& error) {
    if (names_line(error.what())) return false;
    throw;
  }
  for (const isa::Kernel& kernel : kernels) {
    if (kernel.registers > target.max_registers) throw std::logic_error("too many registers");
    require_round_trip(kernel, target);
    const simt::Program loaded(std::make_shared<isa::Kernel>(kernel));
  }
  return true;
}

int run(const Campaign& campaign) {
  constexpr unsigned kHangSeconds = 120;
  std::vector<std::string> texts;
  for (const std::string& file : campaign.files) {
    texts.push_back(read_text(file));
    if (is_accepted(campaign.language, texts.back(), {})) continue;
    fmt::print("{} is not valid as it stands\n", file);
    return 1;
  }
  const Mutator mutator(texts);
  const auto elapsed = [] { return double(std::clock()) / CLOCKS_PER_SEC; };
  std::uint64_t done = 0, accepted = 0;
  double slowest = 0;
  for (; done < campaign.count && elapsed() < campaign.seconds; ++done) {
    Random random(campaign.first_seed + done);
    const std::string text = mutator.next(random);
    if (!campaign.current.empty()) write_file(campaign.current, text);
    const double start = elapsed();
    alarm(kHangSeconds);
    try {
      accepted += is_accepted(campaign.language, text, any_target(random)) ? 1 : 0;
    } catch (const std::exception& error) {
      fmt::print("seed {}: {}\n", campaign.first_seed + done, error.what());
      return 1;
    }
    slowest = std::max(slowest, elapsed() - start);
  }
  fmt::print("{} inputs in {:.0f} s: {} compiled, the others refused; the slowest took {:.2f} s\n",
             done, elapsed(), accepted, slowest);
  return accepted != 0 ? 0 : 1;
}

}  // namespace
}  // namespace warpglass::testing

int main(int argc, char** argv) {
  warpglass::testing::Campaign campaign;
  CLI::App app(
      "Compiles random mutations of the files, and stops at the first that is mishandled.");
  app.option_defaults()->always_capture_default();
  app.add_option("language", campaign.language)
      ->required()
      ->check(CLI::IsMember({"ptx", "shader", "sass"}));
  app.add_option("files", campaign.files, "Valid texts")->required()->check(CLI::ExistingFile);
  app.add_option("--seed", campaign.first_seed, "Of the first input");
  app.add_option("--count", campaign.count, "Stop after so many inputs");
  app.add_option("--seconds", campaign.seconds, "Stop after so much CPU time");
  app.add_option("--current", campaign.current,
                 "A file that holds each input while it is compiled");
  CLI11_PARSE(app, argc, argv);
  return warpglass::testing::run(campaign);
}
