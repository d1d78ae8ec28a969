// When the chip stops, and the conversation while it is stopped.
#include "sw/debug/debugger.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

namespace warpglass::debug {
namespace {

volatile std::sig_atomic_t interrupted = 0;

// The chip stops in the middle of a run, which may be showing one.
void clear_progress_line() {
  if (isatty(STDERR_FILENO) != 0) std::fputs("\r\033[K", stderr);
}

bool same_line(const trace::Track& warp, std::uint32_t a, std::uint32_t b) {
  const std::vector<isa::Kernel::Line>& lines = warp.grid->program.kernel->lines;
  return lines[a].line == lines[b].line && lines[a].file == lines[b].file;
}

}  // namespace

Debugger::Debugger(const chip::Config& config, const trace::Tracker& tracker,
                   const std::filesystem::path& script, const std::filesystem::path& directory)
    : config_(config),
      tracker_(tracker),
      script_(script, directory),
      inspector_(config, tracker, directory) {
  // A second Ctrl-C, before the chip has stopped for the first, ends the program.
  if (!script_.is_interactive()) return;
  std::signal(SIGINT, [](int signal) {
    if (interrupted != 0) std::raise(SIGTERM);
    interrupted = signal;
  });
}

bool Debugger::single_steps() const {
  return goal_ != Goal::kDetached && (goal_ != Goal::kNone || !breakpoints_.empty());
}

void Debugger::started(const trace::Track& warp, trace::Cycle /*cycle*/) {
  if (goal_ != Goal::kFirstWarp || !stops_.empty()) return;
  stops_.push_back({"The first warp starts", {warp.sm, warp.slot, 0}});
}

void Debugger::issued(const trace::Track& warp, const trace::Event& issue, bool is_paired) {
  if (!warp.is_rtl) arrive(warp, issue, is_paired);
}

// A warp of an SM in RTL stops where an instruction retires, which is what the pins show exactly.
void Debugger::executed(const trace::Track& warp, const trace::Event& event) {
  const bool steers = event.instruction->kind == simt::Decoded::Kind::kFlow;
  if (!warp.is_rtl || steers != (event.kind == trace::Event::Kind::kSteer)) return;
  trace::Event retirement = event;
  retirement.cycle = tracker_.now();
  retirement.lanes = event.active;
  arrive(warp, retirement, false);
}

void Debugger::arrive(const trace::Track& warp, const trace::Event& issue, bool is_paired) {
  if (goal_ == Goal::kDetached) return;
  inspector_.note_issue(warp, issue, is_paired);
  const auto retirement = warp.is_rtl ? std::optional(issue) : std::nullopt;
  // Many warps run the same code, and would take the focus from the one that is being stepped.
  const bool is_passing =
      (goal_ == Goal::kInstructions || goal_ == Goal::kLine) && &warp != &inspector_.focused();
  for (auto& [number, breakpoint] : breakpoints_) {
    const auto lane = breakpoint.stops(warp, issue);
    if (!lane) continue;
    ++breakpoint.hits;
    if (is_passing) continue;
    stops_.push_back(
        {fmt::format("Breakpoint {}", number), {warp.sm, warp.slot, *lane}, number, retirement});
    return;
  }
  if (is_passing || !stops_.empty()) return;
  if ((goal_ == Goal::kInstructions && --target_ == 0) ||
      (goal_ == Goal::kLine && !same_line(warp, target_, warp.pc_of(*issue.instruction)))) {
    Focus focus = inspector_.focus;
    if (!isa::has_lane(issue.lanes, focus.lane)) focus.lane = std::countr_zero(issue.lanes);
    stops_.push_back({"Stopped", focus, 0, retirement});
  }
}

void Debugger::exited(const trace::Track& warp, trace::Cycle /*cycle*/) {
  if (&warp == &inspector_.focused() && (goal_ == Goal::kInstructions || goal_ == Goal::kLine)) {
    stops_.push_back({"The warp exits", inspector_.focus});
  }
}

// Warps that meet breakpoints in one cycle are shown in turn, for as long as the user continues.
void Debugger::reached(trace::Cycle cycle) {
  if (goal_ == Goal::kDetached) return;
  if (stops_.empty() && (interrupted != 0 || (goal_ == Goal::kCycle && cycle >= target_))) {
    stops_.push_back({interrupted != 0 ? "Interrupted" : "Stopped", inspector_.focus});
  }
  while (!stops_.empty()) {
    const Stop why = stops_.front();
    stops_.pop_front();
    if (why.breakpoint != 0) {
      const auto entry = breakpoints_.find(why.breakpoint);
      if (entry == breakpoints_.end()) continue;
      if (entry->second.is_temporary) breakpoints_.erase(entry);
    }
    stop(why);
    if (goal_ != Goal::kNone) stops_.clear();
  }
}

void Debugger::failed(const std::string& message) {
  if (goal_ == Goal::kDetached || is_stopped_) return;
  inspector_.failure = message;
  Focus focus = inspector_.focus;
  for (const trace::Track* warp : inspector_.resident_warps()) {
    for (const unsigned lane : isa::each_bit(warp->warp->flow().live())) {
      if (message.find(warp->warp->who(lane)) == std::string::npos) continue;
      focus = {warp->sm, warp->slot, lane};
    }
  }
  clear_progress_line();
  fmt::print("{}\n", message);
  stops_.clear();
  try {
    stop({"The chip has failed, and stops", focus});
  } catch (const Error& error) {
    fmt::print(stderr, "warpglass: {}\n", error.what());
    goal_ = Goal::kDetached;
  }
  inspector_.failure.clear();
}

void Debugger::stop(const Stop& why) {
  clear_progress_line();
  inspector_.focus = why.focus;
  if (why.retirement) inspector_.note_issue(inspector_.focused(), *why.retirement, false);
  fmt::print("{} at cycle {}\n", why.reason, inspector_.cycle());
  if (goal_ == Goal::kFirstWarp) {
    fmt::print("  (on the chip's clock, which also runs between kernels)\n");
  } else if (const std::uint64_t reset = tracker_.origin() * config_.sm.hot_clocks_per_cycle;
             reset != 0) {
    fmt::print("  (cycle {} since the device was reset, as messages and clock64() count)\n",
               inspector_.cycle() - reset);
  }
  if (inspector_.focused().is_resident) inspector_.where();
  if (goal_ == Goal::kFirstWarp && script_.is_interactive()) {
    fmt::print("`help` lists the commands.\n");
  }
  for (is_stopped_ = true; is_stopped_;) converse();
  interrupted = 0;
  std::fflush(stdout);
}

// A script that runs out lets the program finish. A user who leaves does not wait for that.
void Debugger::converse() {
  const std::optional<Words> words = script_.next(repeatable_);
  if (!words) return script_.is_interactive() ? quit({}) : detach({});
  if (!script_.is_interactive()) fmt::print("(warpglass) {}\n", fmt::join(*words, " "));
  try {
    execute(*words);
    repeatable_ = is_stopped_ ? Words() : *words;
  } catch (const InputError& error) {
    if (!script_.is_interactive()) throw InputError("{}: {}", script_.place(), error.what());
    fmt::print("{}\n", error.what());
  }
}

void Debugger::resume(Goal goal) {
  if (!inspector_.failure.empty() && goal != Goal::kNone && goal != Goal::kDetached) {
    throw InputError("the chip has failed and cannot step; `continue` lets the host go on");
  }
  goal_ = goal;
  is_stopped_ = false;
}

void Debugger::finish() {
  if (is_stopped_ || goal_ == Goal::kDetached) return;
  fmt::print("The program has ended{}.\n",
             goal_ == Goal::kFirstWarp ? " without running a kernel" : "");
  goal_ = Goal::kDetached;
  for (const auto& [number, breakpoint] : breakpoints_) {
    if (breakpoint.hits != 0) continue;
    fmt::print("  Breakpoint {}, at {}, was never reached.\n", number, breakpoint.description);
  }
  if (script_.is_file() && script_.next()) {
    fmt::print("  The script was not run from {} on.\n", script_.place());
  }
  std::fflush(stdout);
}

}  // namespace warpglass::debug
