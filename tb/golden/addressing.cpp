// Forming a warp's addresses, and checking each against its space to the byte.
#include <algorithm>
#include <limits>

#include "tb/golden/execute.h"

namespace warpglass::simt {
namespace {

using isa::Space;

constexpr std::array<const char*, 6> kSpaceNames = {"generic", "global",   "shared",
                                                    "local",   "constant", "parameter"};

struct Target {
  Space space;
  std::uint64_t address;  // from the start of the space
};

Target resolve_generic(isa::Address address, const Allocations& allocations) {
  const auto low = static_cast<std::uint32_t>(address);
  switch (address - low) {
    case isa::kSharedWindow: return {Space::kShared, low};
    case isa::kLocalWindow: return {Space::kLocal, low};
    case isa::kParamWindow: return {Space::kParam, low};
    default: return {Space::kGlobal, allocations.offset_of(address)};
  }
}

class Bounds {
 public:
  Bounds(const Warp& warp, const Allocations& allocations)
      : grid_(warp.grid()), allocations_(allocations) {}

  bool hold(Target target, std::uint64_t bytes, std::uint64_t slack = 0) const {
    if (is_foreign(target)) return false;
    if (in_device_memory(target.space)) return allocations_.holds(target.address, bytes, slack);
    // These addresses wrap at 32 bits, so one just below the start is just below 2^32.
    return std::uint32_t(target.address + slack) + bytes <= size_of(target.space) + 2 * slack;
  }

  // As hold(), for device memory.
  const WrittenBytes* allocation_of(Target target, std::uint64_t bytes) const {
    return is_foreign(target) ? nullptr : allocations_.written(target.address, bytes);
  }

  std::string describe(Target target) const {
    if (is_foreign(target)) return "that is in another program's address space";
    if (in_device_memory(target.space)) return allocations_.describe(target.address);
    const isa::Kernel& kernel = *grid_.program.kernel;
    if (target.space == Space::kLocal && kernel.stack_bytes != 0 &&
        target.address - kernel.local_bytes < kernel.local_bytes) {
      return fmt::format("stack overflow: calls may use {} bytes; cudaLimitStackSize raises that",
                         kernel.stack_bytes);
    }
    return fmt::format("the {} has {} bytes of it",
                       target.space == Space::kLocal ? "thread" : "block", size_of(target.space));
  }

  static bool in_device_memory(Space space) {
    return space == Space::kGlobal || space == Space::kConstant;
  }

 private:
  bool is_foreign(Target target) const {
    return grid_.address_space != 0 && in_device_memory(target.space) &&
           allocations_.is_foreign(target.address, grid_.address_space);
  }

  std::uint64_t size_of(Space space) const {
    if (space == Space::kShared) return grid_.shared_bytes;
    return space == Space::kLocal ? grid_.program.kernel->local_bytes
                                  : grid_.program.parameter_bytes;
  }

  const Grid& grid_;
  const Allocations& allocations_;
};

class AccessBuilder {
 public:
  AccessBuilder(Warp& warp, const Decoded& instruction, const Allocations& allocations,
                Access& access)
      : warp_(warp),
        instruction_(instruction),
        allocations_(allocations),
        bounds_(warp, allocations),
        access_(access),
        bytes_(isa::bytes_of(instruction.mods.type)),
        is_load_(instruction.opcode == isa::Opcode::LD) {}

  Extent build(LaneMask lanes) {
    form_addresses();
    std::uint64_t lowest = std::numeric_limits<std::uint64_t>::max(), highest = 0, all_bits = 0;
    const auto include = [&](std::uint64_t address) {
      lowest = std::min(lowest, address);
      highest = std::max(highest, address);
      all_bits |= address;
    };
    if (lanes == isa::kAllLanes) {
      for (const std::uint64_t address : access_.address) include(address);  // vectorises
    } else {
      for (const unsigned lane : isa::each_bit(lanes)) include(access_.address[lane]);
    }
    // Nearly always one allocation holds the whole warp's bytes, and one check will do.
    const Target first = target_of(lowest);
    const std::uint64_t bytes = highest - lowest + bytes_;
    if (all_bits % bytes_ == 0 && highest - lowest < std::uint64_t{1} << 40 &&
        allows(first.space)) {
      const bool in_device_memory = Bounds::in_device_memory(first.space);
      const WrittenBytes* allocation =
          in_device_memory ? bounds_.allocation_of(first, bytes) : nullptr;
      if (in_device_memory ? allocation != nullptr : bounds_.hold(first, bytes)) {
        if (first.address != lowest) {
          for (std::uint64_t& address : access_.address) address += first.address - lowest;
        }
        route(first.space, lanes);
        return {first.address, first.address + bytes - 1, allocation};
      }
    }
    for (const unsigned lane : isa::each_bit(lanes)) check_lane(lane);
    return {};
  }

 private:
  void form_addresses() {
    isa::RowPair base;
    warp_.read(instruction_, 0, base.data());
    const auto offset = static_cast<std::int32_t>(instruction_.immediate);
    if (instruction_.widths.sources[0] == 2) {
      for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
        access_.address[lane] = isa::pair_at(base.data(), lane) + offset;
      }
    } else {
      for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
        access_.address[lane] = std::uint32_t(base[0][lane] + offset);
      }
    }
  }

  Target target_of(std::uint64_t address) const {
    const Space space = instruction_.mods.space;
    if (space == Space::kGeneric) return resolve_generic(address, allocations_);
    return {space, space == Space::kGlobal ? allocations_.offset_of(address) : address};
  }

  bool allows(Space space) const {
    if (space == Space::kConstant || space == Space::kParam) return is_load_;
    return space != Space::kLocal || is_load_ || instruction_.opcode == isa::Opcode::ST;
  }

  void check_lane(unsigned lane) {
    const std::uint64_t address = access_.address[lane];
    const Target target = target_of(address);
    const auto report = [&](const char* adjective, const std::string& detail) {
      return fmt::format("{} {} of {} bytes of {} memory at {:#x}: {}", adjective,
                         verb_of(instruction_), bytes_, kSpaceNames[isa::mode(target.space)],
                         address, detail);
    };
    const auto fault = [&](FaultKind kind, const std::string& what) {
      return Fault(kind, warp_.report(instruction_, lane, what));
    };
    if (!allows(target.space)) {
      throw fault(FaultKind::kBadAddress, report("illegal", "that memory does not allow it"));
    }
    const bool inside = bounds_.hold(target, bytes_);
    if (address % bytes_ != 0 && bounds_.hold(target, 1)) {
      throw fault(
          FaultKind::kMisalignedAddress,
          report("misaligned", fmt::format("the address must be a multiple of {}", bytes_)));
    }
    if (!inside) {
      if (!is_load_ || address % bytes_ != 0 || !bounds_.hold(target, bytes_, kReadSlack)) {
        throw fault(FaultKind::kBadAddress, report("out-of-bounds", bounds_.describe(target)));
      }
      warp_.observer().on_stray_read({&warp_, &instruction_, isa::lane_bit(lane)}, [&] {
        return report("out-of-bounds", bounds_.describe(target));
      });
      if (!Bounds::in_device_memory(target.space) && !bounds_.hold(target, 1)) {
        for (isa::Row& row : access_.data) row[lane] = 0;
        return;
      }
    }
    access_.address[lane] = target.address;
    route(target.space, isa::lane_bit(lane));
  }

  void route(Space space, LaneMask lanes) {
    switch (space) {
      case Space::kShared: access_.shared |= lanes; break;
      case Space::kLocal: access_.local |= lanes; break;
      case Space::kConstant: access_.constant |= lanes; break;
      case Space::kParam:
        for (const unsigned lane : isa::each_bit(lanes)) {
          access_.load_lane(lane, &warp_.grid().parameters[access_.address[lane]]);
        }
        break;
      default: access_.global |= lanes; break;
    }
  }

  Warp& warp_;
  const Decoded& instruction_;
  const Allocations& allocations_;
  const Bounds bounds_;
  Access& access_;
  const unsigned bytes_;
  const bool is_load_;
};

bool read_generic(Warp& warp, unsigned lane, const Allocations& allocations,
                  const MemoryReader& read_memory, isa::Address from,
                  std::span<std::uint8_t> bytes) {
  const Target target = resolve_generic(from, allocations);
  if (!Bounds(warp, allocations).hold(target, bytes.size())) return false;
  if (target.space == Space::kGlobal) {
    read_memory(target.address, bytes);
  } else if (target.space == Space::kLocal) {
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      read_memory(warp.local_address(lane, target.address + i), bytes.subspan(i, 1));
    }
  } else {
    const std::uint8_t* start =
        target.space == Space::kShared ? warp.block().shared() : warp.grid().parameters.data();
    std::copy_n(start + target.address, bytes.size(), bytes.begin());
  }
  return true;
}

}  // namespace

void prepare_access(Warp& warp, const Decoded& instruction, LaneMask lanes,
                    const Allocations& allocations, Access& access) {
  access.operation = instruction;
  access.global = access.constant = access.shared = access.local = 0;
  if (lanes == 0) return;
  warp.read(instruction, 1, &access.data[0]);
  warp.read(instruction, 2, &access.data[2]);
  const Extent extent = AccessBuilder(warp, instruction, allocations, access).build(lanes);
  warp.observer().on_access({&warp, &instruction, lanes}, access, extent);
}

void call_host(const Party& sys, Host& host, const Allocations& allocations,
               const MemoryReader& read_memory, const MemoryWriter& write_memory) {
  Warp& warp = *sys.warp;
  const Decoded& instruction = *sys.instruction;
  const LaneMask lanes = sys.lanes;
  if (lanes == 0) return;
  if (warp.grid().program.kernel->local_bytes < isa::kMailboxBytes) {
    const std::string what =
        fmt::format("SYS needs a mailbox of {} bytes of local memory", isa::kMailboxBytes);
    throw Fault(FaultKind::kBadAddress, warp.report(instruction, std::countr_zero(lanes), what));
  }
  std::array<isa::Row, isa::kMailboxBytes / 4> mailboxes;
  const std::span bytes(reinterpret_cast<std::uint8_t*>(mailboxes.data()), sizeof mailboxes);
  read_memory(warp.local_base(), bytes);
  HostCall call{instruction.mods.mode_as<isa::Service>()};
  call.block = warp.block().coordinates();
  call.client = warp.grid().client;
  for (const unsigned lane : isa::each_bit(lanes)) {
    for (unsigned i = 0; i < 4; ++i) call.arguments[i] = isa::pair_at(&mailboxes[2 * i], lane);
    call.thread = warp.thread(lane);
    call.read = [&, lane](isa::Address from, std::span<std::uint8_t> to) {
      return read_generic(warp, lane, allocations, read_memory, from, to);
    };
    isa::set_pair_at(mailboxes.data(), lane, host.serve(call));
  }
  if (call.service == isa::Service::kAssertFail) {
    throw Fault(FaultKind::kAssertion,
                warp.report(instruction, std::countr_zero(lanes), "an assertion failed"));
  }
  write_memory(warp.local_base(), bytes.first(sizeof(isa::RowPair)));
}

}  // namespace warpglass::simt
