// Addresses with the same sum share their registers, and neighbours in shared or local memory
// become one wider access.
#include <span>
#include <utility>

#include "sw/ptx/address_sum.h"
#include "sw/ptx/passes.h"

namespace warpglass::ptx {
namespace {

// Doubles the width of accesses of `bytes` bytes. Loads meet at the first, and stores at the last.
class Widener {
 public:
  Widener(Routine& routine, const Flow& flow, unsigned bytes)
      : routine_(routine), flow_(flow), bytes_(bytes), sums_(routine, flow) {}

  // Returns true if it has joined any.
  bool run() {
    for (const BlockId id : flow_.order()) join_in(routine_.blocks[id].code);
    if (expansions_.empty()) return joined_;
    for (Block& block : routine_.blocks) {
      for (const Instruction& in : std::exchange(block.code, {})) {
        const auto found = expansions_.find(&in);
        const auto all = found == expansions_.end() ? std::span(&in, 1) : found->second;
        block.code.insert(block.code.end(), all.begin(), all.end());
      }
    }
    return true;
  }

 private:
  static constexpr std::ptrdiff_t kMaxDistance = 96;  // instructions

  struct Open {
    Instruction* access;
    AddressSum sum;
  };

  void join_in(std::vector<Instruction>& code) {
    std::vector<Open> open;
    for (Instruction& in : code) {
      if (in.is_fence()) open.clear();
      if (!in.is_memory() || in.is_pure() || in.is_fence()) continue;
      if (in.mods.space == isa::Space::kGlobal) continue;
      const AddressSum sum = sums_.of(in);
      std::erase_if(open, [&](const Open& each) {
        return &in - each.access > kMaxDistance || conflicts(each, in, sum);
      });
      if (!is_candidate(in)) continue;
      const auto mate = std::ranges::find_if(open, [&](const Open& each) {
        return each.access->opcode == in.opcode && each.access->mods == in.mods &&
               each.sum.terms == sum.terms && (each.sum.offset ^ sum.offset) == bytes_;
      });
      if (mate != open.end()) {
        join(*mate->access, in, (sum.offset & bytes_) != 0);
        open.erase(mate);
      } else if (sums_.is_aligned({sum.terms, sum.offset & ~bytes_}, 2 * bytes_)) {
        open.push_back({&in, sum});
      }
    }
  }

  bool is_candidate(const Instruction& in) const {
    const bool has_data = in.opcode == Opcode::ST || (in.opcode == Opcode::LD && in.d.size != 0);
    return has_data && in.sources[0].size == 1 && isa::bytes_of(in.mods.type) == bytes_;
  }

  // Does `in` keep an open access from meeting its mate?
  bool conflicts(const Open& open, const Instruction& in, const AddressSum& sum) const {
    const bool is_load = open.access->opcode == Opcode::LD;
    if (is_load && in.opcode == Opcode::LD) return false;
    if (in.mods.space != open.access->mods.space) return in.mods.space == isa::Space::kGeneric;
    if (sum.terms != open.sum.terms) return true;
    const unsigned width = is_load ? 2 * bytes_ : bytes_;
    const std::uint32_t apart = open.sum.offset / width * width - sum.offset;
    return apart < isa::bytes_of(in.mods.type) || -apart < width;
  }

  void join(Instruction& first, Instruction& second, bool first_is_low) {
    const bool is_load = first.opcode == Opcode::LD;
    const auto data = [&](Instruction& in) -> Value& { return is_load ? in.d : in.sources[1]; };
    Instruction& kept = is_load ? first : second;
    Value parts = data(first_is_low ? first : second);
    parts.append(data(first_is_low ? second : first));
    const bool is_signed = isa::is_signed(kept.mods.type);
    if (first.line.shared_array != second.line.shared_array) kept.line.shared_array = 0;
    data(kept) = bytes_ < 4 ? routine_.new_register() : parts;
    kept.mods.type = bytes_ == 1 ? isa::Type::kU16 : type_of_words(data(kept).size);
    if (is_load != first_is_low) kept.immediate -= bytes_;
    (is_load ? second : first) = Instruction();
    joined_ = true;
    if (bytes_ >= 4) return;
    const auto field = [&](Opcode opcode, Word d, Word a, unsigned part, const Value& c = {}) {
      return Instruction{{opcode, Modifiers{.is_signed = is_load && is_signed}},
                         d,
                         {},
                         {a, immediate(8 * bytes_ << 8 | 8 * bytes_ * part), c},
                         kTrue,
                         kTrue,
                         0,
                         kept.line};
    };
    const Word whole = data(kept)[0];
    if (is_load) {
      expansions_[&kept] = {kept, field(Opcode::BFE, parts[0], whole, 0),
                            field(Opcode::BFE, parts[1], whole, 1)};
    } else {
      expansions_[&kept] = {field(Opcode::BFI, whole, parts[1], 1, parts[0]), kept};
    }
  }

  Routine& routine_;
  const Flow& flow_;
  unsigned bytes_;
  AddressSums sums_;
  std::map<const Instruction*, std::vector<Instruction>> expansions_;  // of accesses within a word
  bool joined_ = false;
};

bool has_access_of(const Routine& routine, unsigned bytes) {
  return std::ranges::any_of(routine.blocks, [&](const Block& block) {
    return std::ranges::any_of(block.code, [&](const Instruction& in) {
      return in.is_memory() && in.sources[0].size == 1 && isa::bytes_of(in.mods.type) == bytes;
    });
  });
}

}  // namespace

void share_addresses(Routine& routine) {
  constexpr std::uint64_t kReach = 1 << 23;  // of an offset on NVIDIA's chips
  struct Base {
    Value address;
    std::uint64_t offset;  // in its sum
    BlockId block;
  };
  const Flow flow(routine);
  const AddressSums sums(routine, flow);
  const std::vector<unsigned> depths = flow.loop_depths();
  std::map<AddressSum::Terms, Base> bases;
  for (const BlockId id : flow.tree_order()) {
    for (Instruction& in : routine.blocks[id].code) {
      if (!in.is_memory()) continue;
      const AddressSum sum = sums.of(in);
      const Base own = {in.sources[0], sum.offset - std::int32_t(in.immediate), id};
      Base& base = bases.try_emplace(sum.terms, own).first->second;
      const bool reaches =
          base.address.size == own.address.size &&
          (own.address.size == 1 || sum.offset - base.offset + kReach < 2 * kReach);
      if (!reaches || !flow.dominates(base.block, id) || depths[base.block] > depths[id])
        base = own;
      in.sources[0] = base.address;
      in.immediate = sum.offset - base.offset;
    }
  }
}

bool widen_accesses(Routine& routine, unsigned widest_bytes) {
  const Flow flow(routine);
  bool joined_parts_of_words = false;
  for (unsigned bytes = 1; bytes < widest_bytes; bytes *= 2) {
    if (!has_access_of(routine, bytes)) continue;
    joined_parts_of_words |= Widener(routine, flow, bytes).run() && bytes < 4;
  }
  return joined_parts_of_words;
}

}  // namespace warpglass::ptx
