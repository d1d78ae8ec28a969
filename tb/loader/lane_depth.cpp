#include "tb/loader/lane_depth.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <optional>
#include <random>
#include <vector>

#include "base/isa/instruction.h"
#include "base/support/errors.h"
#include "tb/loader/rtl_module.h"

namespace warpglass::units {
namespace {

// Where the number stands in "localparam int Depth = 4;  // that of fp_fma"; empty if nowhere.
std::string_view depth_constant(const Source& source) {
  constexpr std::string_view kBefore = "localparam int Depth = ", kAfter = ";  // that of ";
  const std::string_view text = source.text;
  if (source.is_users || text.find(kBefore) == std::string_view::npos) return {};
  const std::size_t start = text.find(kBefore) + kBefore.size(), end = text.find(';', start);
  return text.substr(end).starts_with(kAfter) ? text.substr(start, end - start) : "";
}

std::optional<isa::Opcode> first_opcode(const Design& design) {
  for (const isa::OpcodeInfo& opcode : isa::all_opcodes()) {
    if (opcode.unit() == isa::Unit::kNone) continue;
    if (design.top == fmt::format("{}_unit", isa::name(opcode.unit()))) return opcode.opcode;
  }
  return {};
}

// It knows no right answer, so it also measures a lane that computes wrongly. In a stream of equal
// beats it changes one's operands and tag, and looks for the clocks at which the outputs change.
class Sounding {
 public:
  explicit Sounding(const LoadedDesign& unit)
      : module_(unit, "depth", {.quiet = true}),
        tag_in_(module_.input("tag_i", 8)),
        tag_out_(module_.output("tag_o", 8)),
        results_(module_.output("d_o", module_.bits_of("d_o"))) {
    module_.input("op_i", 8).set(static_cast<std::uint8_t>(*first_opcode(unit.recipe.design)));
    module_.input("valid_i", 1).set(1);
    if (const unsigned bits = module_.bits_of("active_i")) module_.input("active_i", bits).set(1);
    for (const char* name : {"a_i", "b_i", "c_i"}) {
      if (const unsigned bits = module_.bits_of(name))
        operands_.push_back(module_.input(name, bits));
    }
  }

  int lag() {
    constexpr unsigned kTrials = 8;
    if (results_.bits() < 32) return 0;
    for (unsigned trial = 0; trial < kTrials; ++trial) try_odd_beat(2 * trial + 2, 2 * trial + 3);
    const auto results = std::ranges::max_element(result_changes_);
    const auto tags = std::ranges::max_element(tag_changes_);
    // Outputs that change as much with no cause, as those of a stage that stalls, tell nothing.
    const bool stands_out = std::ranges::count(result_changes_, *results) == 1;
    if (!stands_out || *tags == 0) return 0;
    return int((results - result_changes_.begin()) - (tags - tag_changes_.begin()));
  }

 private:
  static constexpr unsigned kDeepest = 64;

  void try_odd_beat(unsigned usual, unsigned odd) {
    drive(usual);
    for (unsigned clock = 0; clock <= kDeepest; ++clock) module_.tick();
    const std::uint32_t usual_result = results_.field(0, 32);
    for (unsigned clocks = 0; clocks <= kDeepest; ++clocks) {
      drive(clocks == 0 ? odd : usual);
      module_.settle();
      result_changes_[clocks] += std::popcount(results_.field(0, 32) ^ usual_result);
      tag_changes_[clocks] += tag_out_.get() != usual ? 1 : 0;
      module_.tick();
    }
  }

  // The same number gives the same operands, of moderate size in any floating-point format.
  void drive(unsigned number) {
    tag_in_.set(number);
    std::mt19937 random(number);
    for (const Port& port : operands_) {
      for (unsigned bit = 0; bit + 32 <= port.bits(); bit += 32) {
        port.set_field(bit, 32, (random() & 0x007f03ff) | 0x3f803c00);
      }
    }
  }

  RtlModule module_;
  Port tag_in_, tag_out_, results_;
  std::vector<Port> operands_;
  std::array<unsigned, kDeepest + 1> result_changes_{}, tag_changes_{};  // by clocks since the beat
};

}  // namespace

bool is_execution_unit(const Design& design) { return first_opcode(design).has_value(); }

bool has_depth_to_fit(const SourceList& sources) {
  const auto has_constant = [](const Source* source) { return !depth_constant(*source).empty(); };
  const auto is_users_module = [](const Source* source) {
    return source->is_users && std::ranges::count(source->tokens, "endmodule", &Token::text) != 0;
  };
  return std::ranges::any_of(sources, has_constant) &&
         std::ranges::any_of(sources, is_users_module);
}

int fitted_depth(const SourceList& sources) {
  for (const Source* source : sources) {
    const std::string_view constant = depth_constant(*source);
    if (!constant.empty()) return std::atoi(constant.data());
  }
  return 0;
}

int lag_of_results(const LoadedDesign& unit) try {
  return Sounding(unit).lag();
} catch (const RtlError&) {
  return 0;
}

SourceList with_depth_changed(SourceList sources, int change, SourceTree& tree) {
  for (const Source*& source : sources) {
    const std::string_view constant = depth_constant(*source);
    if (constant.empty() || change == 0) continue;
    const int depth = std::atoi(constant.data()) + change;
    if (depth < 1) {
      throw InputError("{}: the lane's result follows its operands at once; it needs a register",
                       (*std::ranges::find_if(sources, &Source::is_users))->path.string());
    }
    std::string text = source->text;
    text.replace(constant.data() - source->text.data(), constant.size(), std::to_string(depth));
    source = tree.variant(*source, std::move(text));
  }
  return sources;
}

}  // namespace warpglass::units
