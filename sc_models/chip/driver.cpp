#include "sc_models/chip/driver.h"

#include <algorithm>

#include "sc_models/memory/plugin.h"
#include "sc_models/trace/sink.h"

namespace warpglass::chip {
namespace {

unsigned fp32_lanes_per_fp64(const sm::Config& sm) {
  const unsigned at_once = sm.fp64_exclusive ? sm.schedulers : 1;
  return at_once * sm.unit(isa::Unit::kFp32).lanes / std::max(1U, sm.unit(isa::Unit::kFp64).lanes);
}

Properties describe(const Config& config) {
  return {.name = config.name,
          .description = config.description,
          .target = target_of(config),
          .sms = config.sms,
          .hot_mhz = config.sm.hot_mhz,
          .dram_mhz = config.memory.dram_mhz,
          .dram_bus_bits = config.memory.dram_bus_bits(),
          .l2_bytes = config.memory.l2_bytes(),
          .concurrent_kernels = config.concurrent_kernels,
          .threads_per_block = max_block(config).x,
          .threads_per_sm = config.sm.warps * isa::kWarpSize,
          .blocks_per_sm = config.blocks_per_sm,
          .shared_bytes_per_block = max_shared_bytes(config, false),
          .shared_bytes_per_block_on_request = max_shared_bytes(config, true),
          .shared_bytes_per_sm = max_shared_bytes(config, true),
          .memory_bytes = config.memory.memory_bytes(),
          .max_block = max_block(config),
          .max_grid = max_grid(config),
          .copy_engines = config.memory.host.copy_engines,
          .l1_bytes = config.memory.l1.size_kb << 10,
          .fp32_lanes_per_fp64 = fp32_lanes_per_fp64(config.sm)};
}

// Whole 128-bit accesses, so that a read which ends just outside a frame stays in the warp's own.
std::uint64_t frame_bytes_for(const isa::Kernel& kernel) {
  return (kernel.local_bytes + 15) / 16 * 16;
}

// A thread's share of the room to which its warp's tokens spill. Recursion gets a token for each
// two bytes of its stack, so at least 8 a call.
std::uint64_t token_bytes_for(const isa::Kernel& kernel) {
  constexpr unsigned kTokensInRow = isa::kWarpSize / simt::TokenTransfer::kWordsPerToken;
  if (kernel.stack_tokens == 0) return 0;
  return (kernel.stack_tokens / kTokensInRow + 1) * sizeof(std::uint32_t) + kernel.stack_bytes / 8;
}

// Rounded up, so that kernels which differ a little share one region.
std::uint64_t local_stride_for(const isa::Kernel& kernel) {
  const std::uint64_t bytes = frame_bytes_for(kernel) + token_bytes_for(kernel);
  const std::uint64_t unit = bytes <= 1024 ? 16 : std::bit_floor(bytes) / 4;
  return (bytes + unit - 1) / unit * unit * isa::kWarpSize;
}

memory::Towards towards(bool device) {
  return device ? memory::Towards::kDevice : memory::Towards::kHost;
}

struct Feature {
  const char* name = "";
  unsigned since = 0;  // compute capability
};

Feature feature_of(const simt::Decoded& instruction) {
  const bool is_atomic =
      instruction.opcode == isa::Opcode::ATOM || instruction.opcode == isa::Opcode::RED;
  if (instruction.opcode == isa::Opcode::SHFL) return {"warp shuffles", 30};
  if (instruction.opcode == isa::Opcode::MATCH) return {"warp match instructions", 70};
  if (instruction.unit == isa::Unit::kFp16) return {"FP16 arithmetic", 53};
  if (is_atomic && instruction.mods.type == isa::Type::kF32) return {"FP32 atomics", 20};
  if (is_atomic && instruction.mods.type == isa::Type::kF64) return {"FP64 atomics", 60};
  if (is_atomic && isa::is_float(instruction.mods.type)) return {"FP16 atomics", 60};
  if (instruction.opcode == isa::Opcode::SYS) return {"printf, assert or malloc on the device", 20};
  return {};
}

std::string why_absent(isa::Unit unit, const std::string& chip) {
  if (unit != isa::Unit::kTensor) {
    return fmt::format("{0} arithmetic, since {1} has no such unit: {0}.lanes is 0",
                       isa::name(unit), chip);
  }
  std::string message = "wmma or mma, since " + chip + " has no tensor cores";
  for (const std::string& preset : preset_names()) {
    if (load_config(preset).sm.unit(unit).lanes != 0) message += "; use --gpu " + preset;
  }
  return message;
}

// Each instruction for a unit that the chip lacks becomes a trap, so that the kernel fails only if
// it gets that far.
std::shared_ptr<const isa::Kernel> fitted_to(const Config& config,
                                             const std::shared_ptr<const isa::Kernel>& original) {
  std::shared_ptr<isa::Kernel> kernel;
  std::map<isa::Unit, std::uint32_t> messages;
  for (std::size_t pc = 0; pc < original->code.size(); ++pc) {
    const isa::Instruction instruction = isa::decode(original->code[pc]);
    const isa::Unit unit = isa::info(instruction.opcode).unit();
    if (unit == isa::Unit::kNone || config.sm.unit(unit).lanes != 0) continue;
    if (!kernel) kernel = std::make_shared<isa::Kernel>(*original);
    const auto [message, is_new] = messages.try_emplace(unit, kernel->messages.size());
    if (is_new) kernel->messages.push_back(why_absent(unit, config.name));
    isa::Instruction trap{{isa::Opcode::TRAP, {.mode = isa::mode(isa::TrapMode::kUnsupported)}}};
    trap.immediate = message->second;
    trap.guard = instruction.guard;
    kernel->code[pc] = isa::encode(trap);
  }
  return kernel ? kernel : original;
}

}  // namespace

Properties properties_of(const Options& options) {
  memory::load_plugins(options.plugins);
  return describe(load_config(options.gpu, options.settings));
}

std::unique_ptr<Device> Device::create(const Options& options, simt::Host& host) {
  if (!options.rtl_dir.empty() && options.engine != Engine::kRtl) {
    throw InputError("--rtl needs the rtl engine");
  }
  if (options.check_retirement && options.engine == Engine::kFunctional) {
    throw InputError("--check-retirement needs the rtl or the model engine");
  }
  if (options.rtl_sms != 0 && options.engine != Engine::kRtl) {
    throw InputError("--rtl-sms needs the rtl engine");
  }
  memory::load_plugins(options.plugins);
  const auto make =
      options.engine == Engine::kFunctional ? make_functional_device : make_timed_device;
  return make(load_config(options.gpu, options.settings), options, host);
}

Driver::Driver(const Config& config, const Options& options, simt::Host& host,
               unsigned launch_latency)
    : config_(config),
      options_(options),
      host_(host),
      allocations_(config_.memory.memory_bytes()),
      giga_thread_(config_, launch_latency),
      host_link_(config_.memory),
      unified_(config_.memory, host_link_, config_.sms,
               1e-6 * config_.sm.hot_clocks_per_cycle / config_.sm.hot_mhz),
      properties_(describe(config_)) {
  unified_.on_leaving_host = [this](std::uint64_t address, std::uint64_t bytes) {
    for (std::uint64_t page = address & -simt::kWatchedPageBytes; page < address + bytes;
         page += simt::kWatchedPageBytes) {
      host_.touch(isa::kGlobalWindow + page, false);
    }
  };
}

std::optional<isa::Address> Driver::allocate(std::uint64_t bytes, isa::Space space,
                                             const std::string& label) {
  const std::optional<std::uint64_t> start = allocations_.allocate(bytes, space, label);
  if (start) note_write(isa::kGlobalWindow + *start, bytes);
  return start ? std::optional(isa::kGlobalWindow + *start) : std::nullopt;
}

bool Driver::free(isa::Address address) {
  if (!allocations_.free(address - isa::kGlobalWindow)) return false;
  unified_.remove(address - isa::kGlobalWindow);
  return true;
}

bool Driver::write(isa::Address to, std::span<const std::uint8_t> bytes) {
  if (!allocations_.holds(to - isa::kGlobalWindow, bytes.size())) return false;
  write_memory(to - isa::kGlobalWindow, bytes);
  note_write(to, bytes.size());
  allocations_.mark_written(to - isa::kGlobalWindow, bytes.size());
  return true;
}

bool Driver::read(isa::Address from, std::span<std::uint8_t> bytes) {
  if (!allocations_.holds(from - isa::kGlobalWindow, bytes.size())) return false;
  read_memory(from - isa::kGlobalWindow, bytes);
  return true;
}

// A copy on the device is a kernel of the driver's, and starts as late as one.
double Driver::time_copy(Direction direction, std::uint64_t bytes) {
  if (direction == Direction::kOnDevice) {
    return host_link_.copy_on_device(bytes, seconds()) +
           1e-6 * config_.launch_latency_cycles / config_.sm.hot_mhz;
  }
  return host_link_.copy(towards(direction == Direction::kToDevice), bytes, seconds());
}

void Driver::share(isa::Address address, std::uint64_t bytes, Sharing how) {
  unified_.add(address - isa::kGlobalWindow, bytes, how == Sharing::kManaged);
}

void Driver::host_touch(isa::Address address, std::uint64_t bytes) {
  unified_.host_touch(address - isa::kGlobalWindow, bytes, seconds());
}

double Driver::prefetch(isa::Address address, std::uint64_t bytes, bool to_device) {
  return unified_.prefetch(address - isa::kGlobalWindow, bytes, towards(to_device), seconds());
}

void Driver::check(const simt::Launch& launch) const {
  check_launch(config_, launch);
  const isa::Kernel& kernel = *launch.kernel;
  const std::uint64_t stride = local_stride_for(kernel),
                      bytes = stride * config_.sms * config_.sm.warps;
  if (stride > local_stride_ && bytes > free_bytes()) {
    throw simt::Fault(
        simt::FaultKind::kLaunchResources,
        fmt::format("{}: cannot launch kernel {}: {} bytes of local memory for every thread "
                    "that {} can hold take {} MB, and {} MB are free",
                    kernel.place(0), kernel.name, kernel.local_bytes, config_.name, bytes >> 20,
                    free_bytes() >> 20));
  }
}

KernelId Driver::launch(simt::Launch launch) {
  simt::Grid grid = load(launch);
  if (options_.sink != nullptr) options_.sink->launch(launch);
  const KernelId id = grid.id;
  submit(std::move(grid), occupancy(config_, launch));
  note_write(isa::kGlobalWindow, properties_.memory_bytes);
  return id;
}

void Driver::submit(simt::Grid grid, const Occupancy& fit) {
  const std::uint64_t seen_at = prepare_launch(grid.program);
  giga_thread_.submit(std::move(grid), fit, seen_at);
}

simt::Grid Driver::load(const simt::Launch& launch) {
  check(launch);
  const auto reserve = [&](std::uint64_t bytes) {
    if (const auto start = allocations_.allocate(bytes, isa::Space::kLocal, "")) return *start;
    throw simt::Fault(
        simt::FaultKind::kLaunchResources,
        fmt::format("cannot launch kernel {}: device memory is full", launch.kernel->name));
  };
  auto loaded = programs_.find(launch.kernel);
  if (loaded == programs_.end()) {
    simt::Program program(fitted_to(config_, launch.kernel));
    // The code is copied in as data is, which may leave it in the L2.
    const std::span code(reinterpret_cast<const std::uint8_t*>(program.kernel->code.data()),
                         program.code.size() * sizeof(isa::Word));
    program.address = reserve(code.size());
    write_memory(program.address, code);
    mention_features(program);
    loaded = programs_.emplace(launch.kernel, std::move(program)).first;
  }
  // A smaller region is never given back, since L1s may still hold dirty lines of it.
  if (const std::uint64_t stride = local_stride_for(*launch.kernel); stride > local_stride_) {
    local_base_ = reserve(stride * config_.sms * config_.sm.warps);
    local_stride_ = stride;
  }

  simt::Grid grid(next_id_, loaded->second, launch, constant_reader());
  if (constexpr unsigned kOldWidth = 65535;
      launch.grid.x > kOldWidth && config_.compute_capability < 30) {
    mention_once(
        "wide grids",
        fmt::format("{}: real silicon lacked grids wider than {} until compute capability 3.0; {} "
                    "runs the program all the same",
                    launch.kernel->place(0), kOldWidth, config_.name));
  }
  grid.bank = parameter_banks_.take(grid.parameters.size(), reserve);
  write_memory(grid.bank->address, grid.parameters);
  touched_pages_ = {};
  grid.checks = options_.checks;
  grid.address_space = allocations_.address_space();
  grid.local_base = local_base_;
  grid.local_stride = local_stride_;
  grid.token_offset = frame_bytes_for(*launch.kernel);
  grid.token_bytes = token_bytes_for(*launch.kernel);
  ++next_id_;
  return grid;
}

std::function<std::uint32_t(std::uint32_t)> Driver::constant_reader() {
  return [this](std::uint32_t address) {
    std::array<std::uint8_t, 4> bytes{};
    read_memory(address, bytes);
    return std::bit_cast<std::uint32_t>(bytes);
  };
}

void Driver::mention_features(const simt::Program& program) {
  for (const simt::Decoded& instruction : program.code) {
    const Feature feature = feature_of(instruction);
    if (config_.compute_capability >= feature.since) continue;
    mention_once(feature.name,
                 fmt::format("{}: real silicon lacked {} until compute capability {}.{}; {} "
                             "runs the program all the same",
                             program.place(instruction), feature.name, feature.since / 10,
                             feature.since % 10, config_.name));
  }
}

void Driver::mention_once(const std::string& topic, const std::string& message) {
  if (!mentioned_.insert(topic).second) return;
  progress_.clear();
  host_.warn(message);
}

std::optional<KernelRecord> Driver::take_finished() {
  if (giga_thread_.has_finished()) touched_pages_ = {};
  return giga_thread_.take_finished();
}

void Driver::pass_on(simt::Warnings& warnings) {
  for (const auto& [place, message] : std::exchange(warnings.fresh, {}))
    mention_once(place, message);
}

void Driver::pass_on_touches(simt::Warnings& warnings) {
  for (const simt::Touch& touch : warnings.touches) {
    const bool writes = simt::writes_memory(*touch.instruction);
    const unsigned bytes = isa::bytes_of(touch.instruction->mods.type);
    std::uint64_t last = ~std::uint64_t{0};
    for (const unsigned lane : isa::each_bit(touch.lanes)) {
      const std::uint64_t page = touch.addresses[lane] & -simt::kWatchedPageBytes;
      if (writes) host_.note_store(isa::kGlobalWindow + touch.addresses[lane], bytes);
      if (page == std::exchange(last, page)) continue;
      const auto [entry, is_new] = touched_pages_.try_emplace(page, writes);
      if (is_new || (writes && !std::exchange(entry->second, true))) {
        host_.touch(isa::kGlobalWindow + page, writes);
      }
    }
  }
  warnings.touches.clear();
  take_written(warnings);
}

void Driver::take_written(simt::Warnings& warnings) {
  for (const auto [address, bits] : warnings.written) allocations_.mark_written_word(address, bits);
  warnings.written.clear();
}

void Driver::check_cycle_limit(std::uint64_t cycles) const {
  host_.poll();
  if (options_.max_cycles == 0 || cycles <= options_.max_cycles) return;
  std::string message = fmt::format("stopped at the limit of {} cycles{}", options_.max_cycles,
                                    options_.engine == Engine::kFunctional
                                        ? ", for which this engine counts warp instructions"
                                        : " in kernels");
  for (simt::Block* block : resident_blocks()) {
    for (const simt::Warp& warp : block->warps()) {
      if (warp.flow().active() == 0) continue;
      throw simt::Fault(simt::FaultKind::kCycleLimit,
                        warp.report(warp.next(), std::countr_zero(warp.flow().active()), message));
    }
  }
  throw simt::Fault(simt::FaultKind::kCycleLimit, message);
}

void Driver::show_progress() {
  if (!progress_.due()) return;
  const Statistics now = statistics();
  if (now.running.empty()) {
    const auto pixels = now.counters.find("graphics.pixels.shaded");
    if (pixels == now.counters.end()) return;
    return progress_.show(fmt::format("drawing: {} primitives, {} pixels shaded, {} cycles",
                                      now.counters.at("graphics.primitives.set_up"), pixels->second,
                                      now.cycles));
  }
  const KernelRecord& kernel = now.running.front();
  progress_.show(fmt::format("launch {}, {:.24}: {}%, {} cycles, {} warp instructions",
                             kernel.id + 1, kernel.name.substr(0, kernel.name.find('(')),
                             giga_thread_.percent_done(), now.cycles, now.warp_instructions));
}

}  // namespace warpglass::chip
