// The one interface through which a host drives a GPU, on any engine.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/isa/target.h"
#include "base/simt/fault.h"
#include "base/simt/host.h"
#include "base/simt/launch.h"
#include "base/support/counters.h"
#include "sc_models/chip/launch_choice.h"
#include "sc_models/trace/cache_counts.h"
#include "tb/waves/waves.h"

namespace warpglass::trace {
class Sink;
}

namespace warpglass::graphics {
struct Clear;
struct Draw;
struct Resolve;
struct Report;
}  // namespace warpglass::graphics

namespace warpglass::chip {

struct Recordings;

enum class Engine { kRtl, kModel, kFunctional };

inline constexpr unsigned kAllSms = ~0U;

struct Options {
  std::string gpu = "gf100";          // a preset, or a chip file
  std::vector<std::string> settings;  // KEY=VALUE
  Engine engine = Engine::kRtl;
  bool check = true;
  simt::Checks checks;  // of the program
  unsigned threads = 1;
  std::uint64_t max_cycles = 0;  // 0 for no limit
  std::filesystem::path rtl_dir;
  std::vector<std::filesystem::path> plugins;  // libraries, as sc_models/memory/plugin.h says
  std::filesystem::path l2_trace;
  units::WaveOptions waves;  // the device sets their scope and the length of a cycle
  unsigned waves_sm = 0;
  unsigned approximate_units = 0;  // one bit an isa::Unit: its errors are counted, and stop nothing
  trace::Sink* sink = nullptr;     // watches the run, and must outlive the device
  LaunchChoice launches;
  bool check_retirement = false;     // lockstep at retirement, on a timed engine
  unsigned rtl_sms = 0;              // the first so many are whole RTL; or kAllSms
  Recordings* recordings = nullptr;  // if there may be several devices; it must outlive them
};

// What cudaGetDeviceProperties reports.
struct Properties {
  std::string name;  // "gf100"
  std::string description;
  isa::Target target;
  unsigned sms, hot_mhz, dram_mhz, dram_bus_bits, l2_bytes, concurrent_kernels;
  unsigned threads_per_block, threads_per_sm, blocks_per_sm;
  unsigned shared_bytes_per_block, shared_bytes_per_block_on_request, shared_bytes_per_sm;
  std::uint64_t memory_bytes;
  simt::Dim3 max_block, max_grid;
  unsigned copy_engines, l1_bytes, fp32_lanes_per_fp64;
};

struct Activity {
  std::uint64_t cycles = 0;  // hot clocks; 0 on the functional engine
  std::uint64_t warp_instructions = 0;
  std::uint64_t thread_instructions = 0;
  std::uint64_t lane_ops = 0;  // results of execution units, on any engine
  std::uint64_t rtl_lane_ops = 0;
  std::uint64_t checked_lane_ops = 0;
};

enum class Direction { kToDevice, kToHost, kOnDevice };

// Memory that the host uses too. Managed pages move between the two; mapped ones stay on the host.
enum class Sharing { kManaged, kMapped };

using KernelId = std::uint64_t;  // counts launches from 0

struct KernelRecord : Activity {
  KernelId id = 0;
  std::uint64_t launches = 1;  // more where a host has added later launches to this one
  std::string name;
  simt::Dim3 grid, block;
  unsigned registers = 0, shared_bytes = 0, local_bytes = 0, blocks_per_sm = 0;
  trace::KernelCaches caches;
  bool fast_forwarded = false;  // it ran on the functional engine, in no cycles
};

struct Statistics : Activity {
  trace::Counters counters;
  std::vector<KernelRecord> running;  // so far; finished kernels were returned by run()
};

// The RtlError that run() throws.
struct WrongRtl : RtlError {
  WrongRtl(const RtlError& error, unsigned at_sm, std::uint64_t at_cycle)
      : RtlError(error), sm(at_sm), cycle(at_cycle) {}
  unsigned sm;
  std::uint64_t cycle;
};

class Device {
 public:
  // Throws InputError for bad options. `host` must outlive the device. A process has one timed
  // device at a time.
  static std::unique_ptr<Device> create(const Options& options, simt::Host& host);
  virtual ~Device() = default;

  virtual const Properties& properties() const = 0;

  // Addresses are generic, and aligned to 256 bytes. `space` is kGlobal or kConstant; `label` names
  // the allocation in fault messages. Returns nothing when memory is full.
  virtual std::optional<isa::Address> allocate(std::uint64_t bytes, isa::Space space,
                                               const std::string& label) = 0;
  virtual bool free(isa::Address address) = 0;  // false unless an allocation starts there
  virtual std::uint64_t free_bytes() const = 0;

  // From now on Host::touch hears of kernels' accesses to the allocation that holds `address`. They
  // may also reach it, from there to its end, at the host's own address `alias`.
  virtual void watch(isa::Address address, isa::Address alias) = 0;

  // Take no simulated time. False, and nothing is copied, unless one allocation holds every byte.
  virtual bool write(isa::Address to, std::span<const std::uint8_t> bytes) = 0;
  virtual bool read(isa::Address from, std::span<std::uint8_t> bytes) = 0;

  // Books a copy engine, and returns the time, as seconds() counts it, at which the copy is done.
  virtual double time_copy(Direction /*direction*/, std::uint64_t /*bytes*/) { return seconds(); }

  // Where shared memory lies changes only timing: read() and write() always reach it. It starts on
  // the host, and stays shared until it is freed. prefetch() returns as time_copy() does.
  virtual void share(isa::Address /*address*/, std::uint64_t /*bytes*/, Sharing /*how*/) {}
  virtual void host_touch(isa::Address /*address*/, std::uint64_t /*bytes*/) {}
  virtual double prefetch(isa::Address /*address*/, std::uint64_t /*bytes*/, bool /*to_device*/) {
    return seconds();
  }

  // Later allocations and launches belong to this address space. Space 0 may touch every other.
  virtual void set_address_space(unsigned /*space*/) {}

  // How many of the launch's blocks an SM holds at once; 0 if one does not fit.
  virtual unsigned blocks_per_sm(const simt::Launch& launch) const = 0;

  // Throws simt::Fault (kInvalidLaunch or kLaunchResources) if it cannot run. The device is
  // unharmed.
  virtual void check(const simt::Launch& launch) const = 0;

  // Checks and queues a kernel. It may overlap any that has not finished: order is the host's job.
  virtual KernelId launch(simt::Launch launch) = 0;

  // Simulates until a kernel finishes, and returns its record; or returns nothing once `seconds` of
  // simulated time have passed. Without that limit a kernel must be unfinished, and Host::pauses
  // may end the wait. Throws simt::Fault or RtlError, after which only statistics() and
  // properties() may be called.
  virtual std::optional<KernelRecord> run(std::optional<double> seconds) = 0;

  // The commands of sc_models/graphics/commands.h. Each simulates until its results are in memory,
  // and no kernel may be unfinished. They throw InputError for a command that is not valid, which
  // leaves the device unharmed, and otherwise as run() does.
  virtual graphics::Report clear(const graphics::Clear& command);
  virtual graphics::Report draw(const graphics::Draw& command);
  virtual graphics::Report resolve(const graphics::Resolve& command);

  virtual double seconds() const = 0;  // simulated, since the device was created
  virtual Statistics statistics() const = 0;

  // Completes the files that it writes.
  virtual void finish() {}
};

// Loads and validates the chip that `options` names, without building it.
Properties properties_of(const Options& options);

}  // namespace warpglass::chip
