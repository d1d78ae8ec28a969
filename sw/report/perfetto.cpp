#include "sw/report/perfetto.h"

#include <fmt/compile.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>

#include "sw/report/run_report.h"

namespace warpglass::report {
namespace {

constexpr unsigned kChipProcess = 1, kFirstSmProcess = 2;
constexpr trace::Cycle kCounterCycles = 512;
constexpr std::size_t kOpenWindows = 32;  // a transfer is told at most a DRAM latency late
constexpr std::size_t kFlushBytes = 1 << 16;

// A process has threads of its own, and none has the process's number.
unsigned thread_of(unsigned process, unsigned row) { return process * 1000 + row; }

bool is_plotted(const std::string& counter) {
  return std::ranges::any_of(
      std::array{"l1.hits", "l1.misses", "l2.read_", "l2.writes", "dram.activates",
                 "sm.issue_cycles"},
      [&counter](const char* prefix) { return counter.starts_with(prefix); });
}

}  // namespace

PerfettoTrace::PerfettoTrace(const Watch& watch, const chip::Config& config,
                             const trace::Tracker& tracker)
    : watch_(watch),
      config_(config),
      tracker_(tracker),
      draft_(watch.trace_file),
      shows_sm_(config.sms) {
  const std::string mode = fmt::format("{}be{}", draft_.appends() ? 'a' : 'w',
                                       watch.trace_file.extension() == ".gz" ? '1' : 'T');
  file_ = gzopen(draft_.path().c_str(), mode.c_str());
  if (file_ == nullptr) give_up();
  fmt::format_to(fmt::appender(pending_),
                 R"({{"traceEvents":[)"
                 "\n"
                 R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})",
                 kChipProcess,
                 json_string(config.name + ": a microsecond is a cycle of the chip's clock"));
  for (const unsigned sm : watch.sms.empty() ? std::vector{0U} : watch.sms) {
    if (shows_sm_[sm]) continue;
    shows_sm_[sm] = true;
    const unsigned process = kFirstSmProcess + sm;
    name("process_name", process, 0, fmt::format("SM {}", sm));
    for (unsigned slot = 0; slot < config.sm.warps; ++slot) {
      name("thread_name", process, slot, fmt::format("warp {:02}", slot));
    }
  }
}

PerfettoTrace::~PerfettoTrace() { discard(); }

void PerfettoTrace::discard() {
  if (file_ != nullptr) gzclose(std::exchange(file_, nullptr));
  draft_.discard();
}

void PerfettoTrace::give_up() {
  const int cause = errno;
  discard();
  errno = cause;
  draft_.fail();
}

void PerfettoTrace::flush() {
  const int bytes = int(pending_.size());
  if (file_ != nullptr && gzwrite(file_, pending_.data(), bytes) != bytes) give_up();
  pending_.clear();
}

void PerfettoTrace::finish() {
  if (file_ == nullptr) return;
  // After a fault, some launches never end.
  for (auto& [id, launch] : running_) {
    if (std::exchange(launch.warps, 0) != 0) launch.end = tracker_.now();
  }
  end_launches();
  write_dram(0);
  pending_.append(std::string_view("\n]}\n"));
  flush();
  if (gzclose(std::exchange(file_, nullptr)) != Z_OK) give_up();
  draft_.commit();
}

void PerfettoTrace::name(const char* what, unsigned process, unsigned row,
                         const std::string& text) {
  fmt::format_to(fmt::appender(pending_),
                 ",\n"
                 R"({{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":"{}"}}}})",
                 what, process, thread_of(process, row), text);
}

bool PerfettoTrace::shows(trace::Cycle begin, trace::Cycle cycles) const {
  const unsigned hot = config_.sm.hot_clocks_per_cycle;
  return watch_.shows(begin * hot, (begin + cycles) * hot);
}

// The format counts microseconds. Fractions would be rounded, and slices then overlap.
void PerfettoTrace::open_slice(unsigned process, unsigned row, trace::Cycle from,
                               trace::Cycle cycles) {
  const unsigned hot = config_.sm.hot_clocks_per_cycle;
  fmt::format_to(fmt::appender(pending_),
                 FMT_COMPILE(",\n"
                             R"({{"ph":"X","pid":{},"tid":{},"ts":{},"dur":{},)"),
                 process, thread_of(process, row), from * hot, cycles * hot);
}

const PerfettoTrace::Texts& PerfettoTrace::texts(const trace::Track& warp,
                                                 const simt::Decoded& instruction) {
  const isa::Kernel& kernel = tracker_.kernel(warp.kernel);
  if (texts_.size() <= warp.kernel) texts_.resize(warp.kernel + 1);
  texts_[warp.kernel].resize(kernel.code.size());
  const std::uint32_t pc = warp.pc_of(instruction);
  Texts& found = texts_[warp.kernel][pc];
  if (found.name.empty()) {
    found = {json_string(isa::info(instruction.opcode).name),
             json_string(fmt::format("{:04x} {}", pc, isa::to_string(instruction))),
             json_string(std::filesystem::path(kernel.place(pc)).filename().string())};
  }
  return found;
}

void PerfettoTrace::started(const trace::Track& warp, trace::Cycle cycle) {
  const LaunchKey key = {warp.grid->id, warp.kernel};
  auto launch = running_.find(key);
  if (launch == running_.end()) {
    unsigned row = 0;
    const auto is_in_row = [&row](const auto& other) { return other.second.row == row; };
    while (std::ranges::any_of(running_, is_in_row)) ++row;
    if (row == launch_rows_) name("thread_name", kChipProcess, launch_rows_++, "kernels");
    launch = running_.emplace(key, Launch{cycle, cycle, 0, row}).first;
  }
  launch->second.begin = std::min(launch->second.begin, cycle);
  ++launch->second.warps;
  if (!shows_sm_[warp.sm] || !shows(cycle, 1)) return;
  const unsigned process = kFirstSmProcess + warp.sm;
  fmt::format_to(fmt::appender(pending_),
                 ",\n"
                 R"({{"ph":"i","s":"t","pid":{},"tid":{},"ts":{},"cat":"start",)"
                 R"("name":"block {} warp {}","args":{{"launch":{}}}}})",
                 process, thread_of(process, warp.slot), cycle * config_.sm.hot_clocks_per_cycle,
                 simt::to_string(warp.block), warp.index, warp.grid->id + 1);
}

void PerfettoTrace::waited(const trace::Track& warp, const trace::Wait& wait) {
  if (!shows_sm_[warp.sm] || !shows(wait.from, wait.cycles)) return;
  open_slice(kFirstSmProcess + warp.sm, warp.slot, wait.from, wait.cycles);
  fmt::format_to(fmt::appender(pending_), FMT_COMPILE(R"("cat":"stall","name":"{}")"),
                 info(wait.stall).key);
  if (wait.cause != nullptr) {
    fmt::format_to(fmt::appender(pending_), FMT_COMPILE(R"(,"args":{{"for":{}}})"),
                   texts(warp, *wait.cause).instruction);
  }
  pending_.push_back('}');
}

// The second of a pair lies below the first.
void PerfettoTrace::issued(const trace::Track& warp, const trace::Event& issue,
                           bool /*is_paired*/) {
  if (!shows_sm_[warp.sm] || !shows(issue.cycle, 1)) return;
  const Texts& text = texts(warp, *issue.instruction);
  open_slice(kFirstSmProcess + warp.sm, warp.slot, issue.cycle, 1);
  fmt::format_to(
      fmt::appender(pending_),
      FMT_COMPILE(R"("cat":"issue","name":{},"args":{{"code":{},"line":{},"mask":"{:08x}"}}}})"),
      text.name, text.instruction, text.place, issue.lanes);
}

void PerfettoTrace::exited(const trace::Track& warp, trace::Cycle cycle) {
  Launch& launch = running_.at({warp.launch, warp.kernel});
  --launch.warps;
  launch.end = std::max(launch.end, cycle);
}

// A launch is shown for as long as it has warps on the chip.
void PerfettoTrace::end_launches() {
  std::erase_if(running_, [this](const auto& entry) {
    const auto [id, kernel] = entry.first;
    const Launch& launch = entry.second;
    if (launch.warps != 0) return false;
    if (!shows(launch.begin, launch.end - launch.begin)) return true;
    open_slice(kChipProcess, launch.row, launch.begin, launch.end - launch.begin);
    fmt::format_to(fmt::appender(pending_), R"("cat":"kernel","name":{},"args":{{"launch":{}}}}})",
                   json_string(tracker_.kernel(kernel).name), id + 1);
    return true;
  });
}

void PerfettoTrace::carried(const trace::Transfer& transfer,
                            std::optional<trace::KernelNumber> /*kernel*/) {
  if (transfer.kind > trace::Transfer::kDramWrite) return;
  for (trace::Cycle from = trace::Cycle(transfer.from) / kCounterCycles * kCounterCycles;
       double(from) < transfer.to; from += kCounterCycles) {
    if (!shows(from, kCounterCycles)) continue;
    dram_[from][transfer.kind] += transfer.within(double(from), double(from + kCounterCycles));
  }
}

void PerfettoTrace::write_dram(std::size_t windows_left) {
  for (; dram_.size() > windows_left; dram_.erase(dram_.begin())) {
    const auto& [from, bytes] = *dram_.begin();
    const trace::Cycle next = from + kCounterCycles;
    for (std::size_t kind = 0; kind < bytes.size(); ++kind) {
      write_rate(trace::Transfer::kCounters[kind], from, bytes[kind], kCounterCycles);
      if (!dram_.contains(next)) write_rate(trace::Transfer::kCounters[kind], next, 0, 1);
    }
  }
}

// What the chip did before must not be smeared over the time in which it was idle.
void PerfettoTrace::resumed(trace::Cycle cycle) {
  if (counted_.empty()) return;
  if (reached_ > counted_until_) write_counters(reached_);
  for (const auto& [counter, count] : counted_) {
    if (is_plotted(counter)) write_rate(counter, reached_, 0, 1);
  }
  counted_until_ = cycle;
}

void PerfettoTrace::reached(trace::Cycle cycle) {
  reached_ = cycle;
  end_launches();
  write_dram(kOpenWindows);
  if (!shows(cycle, kCounterCycles)) {
    counted_.clear();
  } else if (counted_.empty() || cycle - counted_until_ >= kCounterCycles) {
    write_counters(cycle);
  }
  if (pending_.size() >= kFlushBytes) flush();
}

void PerfettoTrace::settled(trace::Cycle cycle) {
  if (!counted_.empty() && cycle > counted_until_) write_counters(cycle);
}

void PerfettoTrace::write_rate(std::string_view counter, trace::Cycle from, double count,
                               trace::Cycle cycles) {
  const unsigned hot = config_.sm.hot_clocks_per_cycle;
  fmt::format_to(fmt::appender(pending_),
                 ",\n"
                 R"({{"ph":"C","pid":{},"ts":{},"name":"{}","args":{{"a cycle":{:.4g}}}}})",
                 kChipProcess, from * hot, counter, count / double(cycles * hot));
}

// From the last reading to this one.
void PerfettoTrace::write_counters(trace::Cycle cycle) {
  const trace::Counters before = std::exchange(counted_, tracker_.counters());
  const trace::Cycle from = std::exchange(counted_until_, cycle);
  for (const auto& [counter, count] : before) {
    if (is_plotted(counter))
      write_rate(counter, from, double(counted_[counter] - count), cycle - from);
  }
}

}  // namespace warpglass::report
