#include "sw/ptx/assemble.h"

#include <bitset>

#include "base/isa/lanes.h"
#include "sw/ptx/gather.h"
#include "sw/ptx/passes.h"
#include "sw/ptx/reconverge.h"

namespace warpglass::ptx {
namespace {

using Source = isa::Source;

// What the routines of one kernel share.
struct Assembly {
  Listing& listing;
  isa::Divergence divergence;
  Gatherer* gatherer;  // null unless threads are independent
};

class RoutineAssembler {
 public:
  RoutineAssembler(const AllocatedRoutine& allocated, const Regions& regions,
                   const Assembly& assembly, std::uint32_t frame_bytes, bool is_kernel)
      : routine_(allocated.routine),
        colours_(allocated.colours),
        regions_(regions),
        out_(assembly.listing),
        gatherer_(assembly.gatherer),
        is_kernel_(is_kernel),
        first_label_(out_.new_labels(routine_.blocks.size())),
        depths_(Flow(routine_).loop_depths()),
        frame_bytes_(frame_bytes),
        reconverger_(Reconverger::create(
            assembly.divergence,
            {routine_, regions, out_, first_label_, is_kernel ? isa::kZeroRegister : kFrameRegister,
             frame_bytes_, is_kernel})) {
    if (!is_kernel) choose_saved();
    frame_bytes_ = align_up(frame_bytes_, 16);
  }

  std::uint32_t frame_bytes() const { return frame_bytes_; }

  void run() {
    const std::vector<BlockId> order = lay_out(routine_);
    const auto has_code = [this](BlockId id) { return !routine_.blocks[id].code.empty(); };
    if (const auto first = std::ranges::find_if(order, has_code); first != order.end()) {
      out_.line = routine_.blocks[*first].code.front().line;
    }
    if (!is_kernel_) {
      save();
    } else if (out_.makes_calls()) {
      out_.add(Opcode::MOV).d = kFrameRegister;
    }
    for (std::size_t i = 0; i < order.size(); ++i) {
      add_block(order[i]);
      leave(order[i], i + 1 < order.size() ? order[i + 1] : kNoBlock);
    }
    for (const auto& [label, from, to, line] : side_ways_) {
      out_.bind(label);
      out_.line = line;
      go_along(from, to, kNoBlock);
    }
  }

 private:
  // An edge that needs code of its own, and that does not follow its branch.
  struct SideWay {
    Label label;
    BlockId from, to;
    isa::Kernel::Line line;
  };

  // ---- Instructions ----

  isa::Predicate predicate(Word word) const {
    if (!word.is_register()) return {.negated = word == kFalse};
    return {colours_[word.bits], word.negated};
  }

  std::uint8_t first_register(const Value& value) const {
    if (value[0].kind == Word::kFrameBase) return kFrameRegister;
    return value[0].is_register() ? colours_[value[0].bits] : isa::kZeroRegister;
  }

  Source source(const Value& value, isa::Instruction& out) const {
    if (routine_.is_predicate(value[0]) || (out.opcode == Opcode::PSETP && value.size != 0)) {
      out.mods.neg_a = predicate(value[0]).negated;
      return {Source::Kind::kPredicate, predicate(value[0]).index};
    }
    if (!value[0].is_constant() || value.is_zero()) return {.index = first_register(value)};
    if (value[0].kind == Word::kParam) {
      out.immediate = value[0].bits;
      return {Source::Kind::kParam};
    }
    out.immediate = value[0].bits | value[1].bits;  // one of them is zero
    return {Source::Kind::kImmediate};
  }

  isa::Instruction translated(const Instruction& in) const {
    isa::Instruction out{{in.opcode, in.mods}};
    out.guard = predicate(in.guard);
    out.predicate_in = predicate(in.predicate_in);
    out.d = first_register(in.d);
    if (in.predicate_out.is_register()) out.predicate_out = colours_[in.predicate_out.bits];
    out.immediate = in.immediate;
    for (unsigned slot = 0; slot < 3; ++slot) out.sources[slot] = source(in.sources[slot], out);
    return out;
  }

  void add_block(BlockId id) {
    const std::vector<Instruction>& code = routine_.blocks[id].code;
    if (!code.empty()) out_.line = code.front().line;
    reconverger_->before_block(id);
    out_.bind(first_label_ + id);
    reconverger_->start_block(id);
    const Instruction* gathering = nullptr;  // whose mask has not changed since
    for (const Instruction& in : code) {
      out_.line = in.line;
      if (gatherer_ != nullptr && is_collective(in.opcode)) {
        const bool is_gathered = gathering != nullptr && gathering->sources[2] == in.sources[2] &&
                                 gathering->mods.neg_c == in.mods.neg_c;
        gathering = gatherer_->add(translated(in), is_gathered) ? &in : nullptr;
      } else {
        add(in, id);
      }
      for_each_write(in, [&](Word word) {
        if (gathering != nullptr && word.bits == gathering->sources[2][0].bits) gathering = nullptr;
      });
    }
  }

  void add(const Instruction& in, BlockId block) {
    if (in.opcode == Opcode::BRA || in.opcode == Opcode::NOP) return;
    if (in.opcode == Opcode::CALL) return call(in, block);
    if (in.opcode == Opcode::RET) return restore_and_return();
    const auto copied = copied_register(routine_, in);
    if (copied && colours_[*copied] == colours_[in.result().bits]) return;
    out_.add(in.opcode) = translated(in);
  }

  // ---- Edges ----

  bool exits(BlockId id) const { return routine_.blocks[id].only_exits(); }

  // Those from `inner` out to just inside `outer`, the outermost first.
  std::vector<BlockId> joins_between(BlockId outer, BlockId inner) const {
    std::vector<BlockId> joins;
    for (; inner != outer; inner = regions_.open_at_start(inner)) joins.push_back(inner);
    return {joins.rbegin(), joins.rend()};
  }

  // The joins that lanes leave for good along an edge, unless they then only stop.
  std::vector<BlockId> abandoned(BlockId from, BlockId to) const {
    const Block& next = routine_.blocks[to];
    const bool stops = next.successors.empty() && next.code.back().opcode != Opcode::RET;
    if (!regions_.is_way_out(from, to) || stops || !reconverger_->abandons_joins()) return {};
    return joins_between(kNoBlock, regions_.open_at_end(from));
  }

  // Those that lanes enter along it: they may come from the side into another branch's region.
  std::vector<BlockId> opened(BlockId from, BlockId to) const {
    const BlockId open = regions_.is_way_out(from, to) ? kNoBlock : regions_.open_at_end(from);
    return open == to ? std::vector<BlockId>() : joins_between(open, regions_.open_at_start(to));
  }

  void jump(BlockId from, BlockId to, isa::Predicate guard, BlockId next_in_layout) {
    if (exits(to)) {
      out_.add(Opcode::EXIT).guard = guard;
    } else if (to == regions_.open_at_end(from)) {
      reconverger_->meet(to, guard, to == next_in_layout);
    } else if (to != next_in_layout || reconverger_->has_entrance(to)) {
      out_.jump(Opcode::BRA, first_label_ + to, guard);
    }
  }

  void go_along(BlockId from, BlockId to, BlockId next_in_layout) {
    for (const BlockId join : abandoned(from, to)) reconverger_->abandon(join);
    for (const BlockId join : opened(from, to)) reconverger_->open(join);
    jump(from, to, {}, next_in_layout);
  }

  void leave(BlockId id, BlockId next_in_layout) {
    const Block& block = routine_.blocks[id];
    if (block.successors.empty()) return;
    for (const BlockId join : joins_between(regions_.open_at_start(id), regions_.open_at_end(id))) {
      reconverger_->open(join);
    }
    BlockId otherwise = block.successors.back();
    if (block.successors.size() == 2) {
      BlockId taken = block.successors[0];
      Word guard = block.code.back().guard;
      // Fall through if it can. If not, the first instruction is for the lanes that stay in a loop,
      // or else for those that exit.
      const auto rank = [this](BlockId next) { return std::pair(depths_[next], exits(next)); };
      if (taken == next_in_layout ||
          (otherwise != next_in_layout && rank(otherwise) > rank(taken))) {
        std::swap(taken, otherwise);
        guard = !guard;
      }
      if (abandoned(id, taken).empty() && opened(id, taken).empty()) {
        jump(id, taken, predicate(guard), kNoBlock);
      } else {
        side_ways_.push_back({out_.new_labels(), id, taken, out_.line});
        out_.jump(Opcode::BRA, side_ways_.back().label, predicate(guard));
      }
    }
    go_along(id, otherwise, next_in_layout);
  }

  // ---- Calls ----

  void move_frame(std::uint32_t bytes) {
    isa::Instruction& out = out_.add(Opcode::IADD);
    out.d = out.sources[0].index = kFrameRegister;
    out.sources[1].kind = Source::Kind::kImmediate;
    out.immediate = bytes;
  }

  void call(const Instruction& in, BlockId block) {
    const bool parts_lanes = regions_.varies(in.sources[0][0]);
    out_.store({kFrameRegister, frame_bytes_}, first_register(in.sources[1]));
    if (parts_lanes) reconverger_->open_call(block);
    move_frame(frame_bytes_);
    isa::Instruction& out = out_.add(Opcode::CALL);
    out.d = kLinkRegister;
    out.sources[0] = source(in.sources[0], out);
    if (in.immediate != 0) {
      out.sources[0] = {Source::Kind::kImmediate};
      out.immediate = in.immediate;
    }
    move_frame(-frame_bytes_);
    if (parts_lanes) reconverger_->close_call(block);
  }

  void choose_saved() {
    std::bitset<256> registers, predicates;
    registers.set(kLinkRegister);
    for (const Block& block : routine_.blocks) {
      for (const Instruction& instruction : block.code) {
        for_each_write(instruction, [&](Word word) {
          (routine_.is_predicate(word) ? predicates : registers).set(colours_[word.bits]);
        });
      }
    }
    const auto new_slot = [this] {
      return Listing::Slot{kFrameRegister, place(frame_bytes_, 4, 4)};
    };
    for (unsigned i = 0; i < registers.size(); ++i) {
      if (registers[i]) saved_registers_.emplace_back(i, new_slot());
      if (predicates[i]) saved_predicates_.emplace_back(i, new_slot());
    }
  }

  void save() {
    for (const auto& [index, slot] : saved_registers_) out_.store(slot, index);
    for (const auto& [index, slot] : saved_predicates_) out_.store_predicate(slot, {index});
    reconverger_->enter_function();
  }

  void restore_and_return() {
    reconverger_->leave_function();
    for (const auto& [index, slot] : saved_predicates_) out_.load_predicate(index, slot);
    for (const auto& [index, slot] : saved_registers_) out_.load(index, slot);
    out_.add(Opcode::RET).sources[0].index = kLinkRegister;
  }

  const Routine& routine_;
  const std::vector<std::uint8_t>& colours_;
  const Regions& regions_;
  Listing& out_;
  Gatherer* const gatherer_;
  const bool is_kernel_;
  const Label first_label_;
  const std::vector<unsigned> depths_;
  std::uint32_t frame_bytes_;
  const std::unique_ptr<Reconverger> reconverger_;
  std::vector<std::pair<std::uint8_t, Listing::Slot>> saved_registers_, saved_predicates_;
  std::vector<SideWay> side_ways_;
};

}  // namespace

void assemble(const std::vector<AllocatedRoutine>& routines, bool with_table,
              isa::Divergence divergence, isa::Kernel& kernel) {
  Listing listing(routines.size());
  const Regions kernel_regions(routines[0].routine);
  std::uint32_t kernel_frame = routines[0].routine.frame_bytes;
  std::optional<Gatherer> gatherer;
  if (divergence == isa::Divergence::kIndependentThreads) {
    gatherer.emplace(routines, kernel_regions, listing, kernel_frame);
  }
  const Assembly assembly{listing, divergence, gatherer ? &*gatherer : nullptr};

  for (Label routine = 0; with_table && routine < routines.size(); ++routine) {
    const std::vector<Instruction>& first = routines[routine].routine.blocks[0].code;
    if (!first.empty()) listing.line = first.front().line;
    listing.jump(Opcode::BRA, routine);
  }
  listing.bind(0);
  RoutineAssembler assembler(routines[0], kernel_regions, assembly, kernel_frame, true);
  assembler.run();
  kernel.stack_bytes = listing.makes_calls() ? kStackBytes : 0;
  kernel.local_bytes = assembler.frame_bytes() + kernel.stack_bytes;
  for (Label label = 1; label < routines.size(); ++label) {
    const AllocatedRoutine& function = routines[label];
    listing.bind(label);
    const Regions regions(function.routine);
    RoutineAssembler(function, regions, assembly, function.routine.frame_bytes, false).run();
  }
  if (gatherer) gatherer->finish();
  // Each divergence token holds lanes of its own.
  if (!gatherer && (listing.makes_calls() || kernel_regions.parts_lanes())) {
    kernel.stack_tokens = isa::kWarpSize + listing.count(Opcode::SSY) + listing.count(Opcode::PBK);
  }
  listing.encode(kernel);
}

}  // namespace warpglass::ptx
