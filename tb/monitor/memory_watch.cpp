#include "tb/monitor/memory_watch.h"

#include <algorithm>
#include <utility>

namespace warpglass::simt {
namespace {

constexpr unsigned kWordBytes = WrittenBytes::kWordBytes;

std::uint64_t end_of(const isa::Kernel::SharedArray& array, const Grid& grid) {
  return array.is_dynamic ? grid.shared_bytes : array.offset + array.bytes;
}

// Out of line, as is WrittenCheck::run(), so that the usual access pays for no large frame.
[[gnu::noinline]] void check_array(const Warp& warp, const Decoded& instruction,
                                   const Access& access, const isa::Kernel::SharedArray& array,
                                   Warnings& warnings) {
  const std::uint64_t start = array.offset, end = end_of(array, warp.grid());
  const unsigned bytes = isa::bytes_of(instruction.mods.type);
  for (const unsigned lane : isa::each_bit(access.shared)) {
    const std::uint64_t address = access.address[lane];
    // A compiler may round a load up to its alignment.
    if (address >= start && address + (writes_memory(instruction) ? bytes : 1) <= end) continue;
    const auto what = [&] {
      const std::string where = address < start ? fmt::format("is {} bytes before", start - address)
                                : address < end
                                    ? "runs past the end of"
                                    : fmt::format("is {} bytes past the end of", address - end);
      return fmt::format(
          "out-of-bounds {} of {} bytes of shared memory at {:#x}: that {} {} ({} "
          "bytes)",
          verb_of(instruction), bytes, address, where, array.name, end - start);
    };
    if (!writes_memory(instruction)) return warnings.raise(warp, instruction, lane, what);
    throw Fault(FaultKind::kBadAddress, warp.report(instruction, lane, what()));
  }
}

// Checks and records an access to one allocation, or to shared memory.
class WrittenCheck {
 public:
  // `shared` is null for an allocation, whose writes are left in `warnings` for the engine.
  WrittenCheck(const MemoryWatch::Subject& subject, const WrittenBytes& written,
               WrittenBytes* shared)
      : warp_(subject.warp),
        instruction_(subject.instruction),
        access_(subject.access),
        unset_(subject.unset),
        warnings_(subject.warnings),
        written_(written),
        shared_(shared),
        bytes_(isa::bytes_of(instruction_.mods.type)) {}

  [[gnu::noinline]] void run(LaneMask lanes, const Extent& extent) {
    constexpr std::uint64_t kShortExtent = 16 * kWordBytes;
    if (extent.is_known() && extent.last - extent.first < kShortExtent &&
        written_.all(extent.first, extent.last)) {
      return;
    }
    if (instruction_.opcode != isa::Opcode::ST) read(lanes);
    if (writes_memory(instruction_)) write(lanes, unset_.copied_by(instruction_));
  }

 private:
  void read(LaneMask lanes) {
    const std::uint64_t whole = WrittenBytes::bits_of(0, bytes_);
    LaneMask doubtful = 0;
    for (const unsigned lane : isa::each_bit(lanes)) {
      const std::uint64_t address = access_.address[lane];
      if ((~written_.word(address) >> address % kWordBytes & whole) != 0) {
        doubtful |= isa::lane_bit(lane);
      }
    }
    if (doubtful == 0 || warnings_.raised.contains(&instruction_)) return;
    const std::vector<std::int64_t> fellows = find_fellows();
    for (const unsigned lane : isa::each_bit(doubtful)) read_lane(lane, fellows);
  }

  void read_lane(unsigned lane, const std::vector<std::int64_t>& fellows) {
    const std::uint64_t address = access_.address[lane];
    const std::uint64_t bits = known_word(address);
    const bool has_some = (bits & WrittenBytes::bits_of(address, bytes_)) != 0;
    const UnsetValues::Origin origin = {
        &instruction_, shared_ != nullptr ? isa::Space::kShared : isa::Space::kGlobal, address};
    // All atomics but an exchange use the old value themselves.
    const bool is_used = is_atomic(instruction_) &&
                         instruction_.mods.mode_as<isa::AtomicMode>() != isa::AtomicMode::kExch;
    if (!has_some && (is_used || warp_.grid().checks.uninitialised)) {
      return UnsetValues::warn(warp_, lane, origin, warnings_);
    }
    const bool may_be_copied = has_some || std::ranges::any_of(fellows, [&](std::int64_t apart) {
                                 return is_written(address + apart);
                               });
    for (unsigned i = 0; i < bytes_; i += 4) {
      if ((bits & WrittenBytes::bits_of(address + i, std::min(bytes_, 4U))) != 0) continue;
      unset_.add(warp_, lane, i / 4, origin, may_be_copied, warnings_);
    }
  }

  // How far away the other bytes lie that this load may be copying a structure with: those that its
  // line loads from the same base, and for a single byte, as in a loop, those that it may be
  // padding.
  std::vector<std::int64_t> find_fellows() const {
    constexpr std::uint32_t kReach = 128;  // instructions
    constexpr int kMostPadding = 15;
    std::vector<std::int64_t> fellows;
    for (int i = 1; bytes_ == 1 && i <= kMostPadding; ++i) fellows.push_back(-i);
    const Program& program = warp_.grid().program;
    const std::vector<isa::Kernel::Line>& lines = program.kernel->lines;
    const std::uint32_t pc = program.pc_of(instruction_);
    const std::size_t end = std::min<std::size_t>(pc + kReach, program.code.size());
    for (std::uint32_t at = pc - std::min(pc, kReach); at < end; ++at) {
      const Decoded& other = program.code[at];
      // File 0 is the PTX, where each load has a line of its own.
      if (at == pc || other.opcode != isa::Opcode::LD ||
          other.mods.space != instruction_.mods.space ||
          other.sources[0] != instruction_.sources[0] || lines[at].file != lines[pc].file ||
          (lines[pc].file != 0 && lines[at].line != lines[pc].line)) {
        continue;
      }
      for (unsigned i = 0; i < isa::bytes_of(other.mods.type); i += 4) {
        fellows.push_back(std::int32_t(other.immediate + i - instruction_.immediate));
      }
    }
    return fellows;
  }

  bool is_written(std::uint64_t address) const {
    return written_.covers(address) && (known_word(address) >> address % kWordBytes & 1) != 0;
  }

  // With this SM's own writes, which the engine may not have taken yet.
  std::uint64_t known_word(std::uint64_t address) const {
    std::uint64_t bits = written_.word(address);
    if (shared_ != nullptr) return bits;
    for (const Written& write : warnings_.written) {
      if (write.address == address / kWordBytes * kWordBytes) bits |= write.bits;
    }
    return bits;
  }

  void write(LaneMask lanes, const std::array<LaneMask, 4>& copied) {
    const LaneMask copying = copied[0] | copied[1] | copied[2] | copied[3];
    if (lanes == isa::kAllLanes && copying == 0 && is_consecutive()) {
      const std::uint64_t end = access_.address.back() + bytes_;
      for (std::uint64_t address = access_.address[0]; address < end;) {
        const unsigned count = std::min(end - address, kWordBytes - address % kWordBytes);
        record(address, WrittenBytes::bits_of(address, count));
        address += count;
      }
      return;
    }
    std::uint64_t word = access_.address[std::countr_zero(lanes)], bits = 0;
    for (const unsigned lane : isa::each_bit(lanes)) {
      const std::uint64_t address = access_.address[lane];
      if ((address ^ word) >= kWordBytes)
        record(std::exchange(word, address), std::exchange(bits, 0));
      std::uint64_t own = WrittenBytes::bits_of(address, bytes_);
      for (unsigned i = 0; isa::has_lane(copying, lane) && i < copied.size(); ++i) {
        if (isa::has_lane(copied[i], lane)) own &= ~WrittenBytes::bits_of(address + 4 * i, 4);
      }
      bits |= own;
    }
    record(word, bits);
  }

  bool is_consecutive() const {
    std::uint64_t strays = 0, expected = access_.address[0];
    for (const std::uint64_t address : access_.address) {
      strays |= address ^ expected;
      expected += bytes_;
    }
    return strays == 0;
  }

  void record(std::uint64_t address, std::uint64_t bits) {
    if (shared_ != nullptr) return shared_->mark_word(address, bits);
    if ((bits & ~written_.word(address)) == 0) return;
    warnings_.written.push_back({address / kWordBytes * kWordBytes, bits});
  }

  const Warp& warp_;
  const Decoded& instruction_;
  const Access& access_;
  UnsetValues& unset_;
  Warnings& warnings_;
  const WrittenBytes& written_;
  WrittenBytes* const shared_;
  const unsigned bytes_;
};

}  // namespace

void MemoryWatch::note_shared(const Subject& subject) {
  const auto& [warp, instruction, access, extent, unset, warnings] = subject;
  const Program& program = warp.grid().program;
  if (const unsigned number = program.kernel->lines[program.pc_of(instruction)].shared_array) {
    const isa::Kernel::SharedArray& array = program.kernel->shared_arrays[number - 1];
    if (!extent.is_known() || extent.first < array.offset ||
        extent.last >= end_of(array, warp.grid())) {
      check_array(warp, instruction, access, array, warnings);
    }
  }
  if (shared_.all()) return;
  WrittenCheck(subject, shared_, &shared_).run(access.shared, extent);
}

void MemoryWatch::note_global(const Subject& subject, const Allocations& allocations) {
  const Access& access = subject.access;
  const Extent& extent = subject.extent;
  const auto check = [&](const WrittenBytes& written, LaneMask lanes) {
    WrittenCheck(subject, written, nullptr).run(lanes, extent);
  };
  if (extent.allocation != nullptr) return check(*extent.allocation, access.global);
  for (LaneMask left = access.global; left != 0;) {
    const unsigned first = std::countr_zero(left);
    const WrittenBytes* written = allocations.written(access.address[first], 1);
    LaneMask lanes = isa::lane_bit(first);
    for (const unsigned lane : isa::each_bit(written != nullptr ? left : 0)) {
      if (written->covers(access.address[lane])) lanes |= isa::lane_bit(lane);
    }
    if (written != nullptr && !written->all()) check(*written, lanes);
    left &= ~lanes;
  }
}

}  // namespace warpglass::simt
