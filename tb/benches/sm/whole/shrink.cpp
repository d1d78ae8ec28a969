#include "tb/benches/sm/whole/shrink.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "tb/benches/sm/whole/program_run.h"
#include "tb/benches/sm/whole/random_program.h"

namespace warpglass::benches {
namespace {

constexpr std::int64_t kClocksToSpend = 1'000'000;
constexpr std::int64_t kClocksForPowerUp = 1000;  // about what it costs

class Shrinker {
 public:
  Shrinker(const SmDut& dut, std::uint64_t seed, std::string name)
      : dut_(dut), seed_(seed), name_(std::move(name)) {}

  std::optional<Shrunk> run() {
    const ProgramText whole = random_program(seed_, dut_.shape);
    if (!keep_if_it_fails(whole)) return std::nullopt;
    for (std::size_t before = SIZE_MAX; best_.text().size() < before;) {
      before = best_.text().size();
      try_with(".grid", "1");
      try_with(".block", "32");
      for (std::size_t share = 2; cut_in_shares(share); share *= 2) {
      }
    }
    return Shrunk{best_.text(), best_.instructions(), whole.instructions(), failure_};
  }

 private:
  void try_with(const std::string& directive, const std::string& values) {
    ProgramText smaller = best_;
    smaller.replace_directive(directive, values);
    if (smaller.text() != best_.text()) keep_if_it_fails(smaller);
  }

  // Tries without each of so many shares of the pieces, from the last. Returns whether the shares
  // could be finer.
  bool cut_in_shares(std::size_t shares) {
    std::vector<ProgramText::Piece> pieces = best_.pieces();
    std::erase_if(pieces, [&](ProgramText::Piece piece) { return !best_.holds(piece); });
    const std::size_t each = std::max<std::size_t>(pieces.size() / shares, 1);
    while (!pieces.empty() && clocks_left_ > 0) {
      ProgramText smaller = best_;
      for (std::size_t i = 0; i < each && !pieces.empty(); ++i, pieces.pop_back()) {
        smaller.cut(pieces.back());
      }
      if (smaller.instructions() != best_.instructions()) keep_if_it_fails(smaller);
    }
    return each > 1 && clocks_left_ > 0;
  }

  bool keep_if_it_fails(const ProgramText& candidate) {
    const Assembly program = {name_, candidate.text()};
    if (!is_sound(program)) return false;
    Result result;
    WholeCoverage coverage(dut_.shape, result.coverage);
    bool fails = false;
    try {
      run_program(dut_, program, seed_, coverage, result);
    } catch (const RtlError& error) {
      fails = true;
      best_ = candidate;
      failure_ = error.what();
    }
    clocks_left_ -= std::int64_t(result.cycles) + kClocksForPowerUp;
    return fails;
  }

  // There may be no kernel left, or too few warps for a barrier that counts them.
  bool is_sound(const Assembly& program) const try {
    return DeviceImage(program, dut_.shape).run_on_golden(UINT64_MAX / 2);
  } catch (const Error&) {
    return false;
  }

  const SmDut& dut_;
  const std::uint64_t seed_;
  const std::string name_;
  ProgramText best_;
  std::string failure_;
  std::int64_t clocks_left_ = kClocksToSpend;
};

}  // namespace

std::optional<Shrunk> shrink(const SmDut& dut, std::uint64_t seed, const std::string& name) {
  return Shrinker(dut, seed, name).run();
}

}  // namespace warpglass::benches
