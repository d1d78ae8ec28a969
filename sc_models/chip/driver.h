// What a device does on every engine: it manages memory, loads kernels and queues launches.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <unordered_map>

#include "base/support/progress.h"
#include "sc_models/chip/giga_thread.h"
#include "sc_models/chip/parameter_banks.h"
#include "sc_models/memory/unified_memory.h"
#include "tb/golden/execute.h"
#include "tb/monitor/warnings.h"

namespace warpglass::graphics {
class Pipeline;
struct ShaderWarp;
}  // namespace warpglass::graphics

namespace warpglass::chip {

class Driver : public Device {
 public:
  const Properties& properties() const final { return properties_; }
  std::optional<isa::Address> allocate(std::uint64_t bytes, isa::Space space,
                                       const std::string& label) final;
  bool free(isa::Address address) final;
  std::uint64_t free_bytes() const final { return allocations_.free_bytes(); }
  void watch(isa::Address address, isa::Address alias) final {
    allocations_.watch(address - isa::kGlobalWindow, alias);
  }
  bool write(isa::Address to, std::span<const std::uint8_t> bytes) final;
  bool read(isa::Address from, std::span<std::uint8_t> bytes) final;
  double time_copy(Direction direction, std::uint64_t bytes) final;
  void share(isa::Address address, std::uint64_t bytes, Sharing how) final;
  void host_touch(isa::Address address, std::uint64_t bytes) final;
  double prefetch(isa::Address address, std::uint64_t bytes, bool to_device) final;
  void set_address_space(unsigned space) final { allocations_.set_address_space(space); }
  unsigned blocks_per_sm(const simt::Launch& launch) const final {
    return occupancy(config_, launch).blocks;
  }
  void check(const simt::Launch& launch) const final;
  KernelId launch(simt::Launch launch) final;
  graphics::Report clear(const graphics::Clear& command) final;
  graphics::Report draw(const graphics::Draw& command) final;
  graphics::Report resolve(const graphics::Resolve& command) final;

 protected:
  Driver(const Config& config, const Options& options, simt::Host& host, unsigned launch_latency);

  // Addresses count from the start of device memory.
  virtual void write_memory(std::uint64_t address, std::span<const std::uint8_t> bytes) = 0;
  virtual void read_memory(std::uint64_t address, std::span<std::uint8_t> bytes) = 0;

  virtual std::vector<simt::Block*> resident_blocks() const = 0;

  // A kernel is about to be queued. Returns the hot clock at which the engine will see it.
  virtual std::uint64_t prepare_launch(const simt::Program& program) = 0;
  virtual void submit(simt::Grid grid, const Occupancy& fit);

  virtual graphics::Pipeline& pipeline() = 0;
  // Simulates until the pipeline has finished the command that it was just given.
  virtual graphics::Report run_pipeline() = 0;
  const simt::Grid& grid_of(const graphics::ShaderWarp& warp) const;
  void retire_shader(simt::Exchange& exchange, const simt::Work& work);

  KernelId launches() const { return next_id_; }
  std::optional<KernelRecord> take_finished();

  // Passes on those that are the first from their source line.
  void pass_on(simt::Warnings& warnings);
  void pass_on_touches(simt::Warnings& warnings);
  // While no SM runs, and before any other can learn of these writes through memory.
  void take_written(simt::Warnings& warnings);
  // Throws a Fault if `cycles` are past the user's limit, and whatever Host::poll does.
  void check_cycle_limit(std::uint64_t cycles) const;
  void show_progress();
  std::function<std::uint32_t(std::uint32_t)> constant_reader();  // for a new Grid

  const Config config_;
  const Options options_;
  simt::Host& host_;
  simt::Allocations allocations_;
  GigaThread giga_thread_;
  memory::HostLink host_link_;
  memory::UnifiedMemory unified_;
  ProgressLine progress_;

 private:
  // Checks the launch, and puts its code, parameters and local memory on the device.
  simt::Grid load(const simt::Launch& launch);
  graphics::Pipeline& begin_drawing();
  void note_write(isa::Address address, std::uint64_t bytes);  // for Z-cull and clear tags
  void mention_features(const simt::Program& program);
  void mention_once(const std::string& topic, const std::string& message);

  Properties properties_;
  std::map<std::shared_ptr<const isa::Kernel>, simt::Program> programs_;
  ParameterBanks parameter_banks_;
  std::set<std::string> mentioned_;
  std::unordered_map<std::uint64_t, bool> touched_pages_;  // as Host::touch says; true if written
  std::uint64_t local_base_ = 0;
  std::uint64_t local_stride_ = 0;
  KernelId next_id_ = 0;
  std::map<unsigned, std::optional<simt::Grid>> shader_grids_;  // of the last draw, by isa::Stage
  bool has_drawn_ = false;
};

std::unique_ptr<Device> make_functional_device(const Config& config, const Options& options,
                                               simt::Host& host);
std::unique_ptr<Device> make_timed_device(const Config& config, const Options& options,
                                          simt::Host& host);

}  // namespace warpglass::chip
