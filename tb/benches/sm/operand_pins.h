// The pins of operand_stage in one clock, as plain values.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "tb/loader/module.h"
#include "tb/pins/sm_types.h"

namespace warpglass::benches::operands {

using namespace sm_pins;

// Results come from the six datapaths, and then from these.
enum Source : unsigned {
  kLoadStoreSource = 6,
  kTextureSource,
  kControlSource,
  kEarlyLoadSource,
  kSources
};

enum Exit : unsigned { kArithmetic, kService, kExits };
inline constexpr std::array<const char*, kExits> kExitNames = {"arithmetic", "service"};

inline constexpr unsigned kPt = 7;

constexpr Exit exit_of(Target target) { return target <= Target::kSfu ? kArithmetic : kService; }

struct Offer {
  Operation operation;
  Operands rows;

  bool operator==(const Offer&) const = default;
};

struct ResultRow {
  sm_pins::Result result;
  isa::Row row;

  bool operator==(const ResultRow&) const = default;
};

struct Inputs {
  std::optional<Start> start;
  std::optional<Issued> issued;
  std::array<bool, kExits> ready{};
  std::array<std::optional<ResultRow>, kSources> results;
};

struct Outputs {
  bool issue_taken = false;
  std::array<std::optional<Offer>, kExits> offers;
  std::uint32_t results_taken = 0;  // a bit for each source
  std::vector<Retired> retired;
  std::vector<ResultRow> written;
  bool bank_conflict = false;
  bool idle = false;

  bool operator==(const Outputs&) const = default;
};

// The operation that a unit takes from this exit, if any.
inline const Operation* leaving(const Inputs& in, const Outputs& out, unsigned exit) {
  return in.ready[exit] && out.offers[exit] ? &out.offers[exit]->operation : nullptr;
}

class Pins {
 public:
  explicit Pins(units::Module& module);

  // A payload that is not valid keeps its last value, which the design must ignore.
  void drive(const Inputs& in) const;
  Outputs sample() const;

 private:
  struct Channel {
    units::Port valid, ready, payload, rows;
  };

  Channel start_, issued_, results_, retired_, written_;
  std::array<Channel, kExits> exits_;
  units::Port bank_conflict_, idle_;
};

}  // namespace warpglass::benches::operands
