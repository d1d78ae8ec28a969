// `warpglass debug`: stops the whole chip between two cycles, and takes commands there.
#pragma once

#include <deque>
#include <map>

#include "sw/debug/breakpoint.h"
#include "sw/debug/inspector.h"
#include "sw/debug/script.h"

namespace warpglass::debug {

// Throws InputError, naming the line, if the file has a command that no run could accept.
void check_script(const std::filesystem::path& file);

// A mistake in a script is thrown as InputError, and `quit` as an Error whose status is kOk.
class Debugger final : public trace::Observer {
 public:
  // Without a script, commands come from standard input.
  Debugger(const chip::Config& config, const trace::Tracker& tracker,
           const std::filesystem::path& script, const std::filesystem::path& directory);

  // The program is ending.
  void finish();

  void started(const trace::Track& warp, trace::Cycle cycle) override;
  void issued(const trace::Track& warp, const trace::Event& issue, bool is_paired) override;
  void executed(const trace::Track& warp, const trace::Event& event) override;
  void exited(const trace::Track& warp, trace::Cycle cycle) override;
  void reached(trace::Cycle cycle) override;
  bool single_steps() const override;
  void failed(const std::string& message) override;

  struct Command;
  static std::span<const Command> commands();

 private:
  // What, besides a breakpoint, stops the chip next.
  enum class Goal { kFirstWarp, kNone, kCycle, kInstructions, kLine, kDetached };
  struct Stop {
    std::string reason;
    Focus focus;
    unsigned breakpoint = 0;
    std::optional<trace::Event> retirement;  // an SM in RTL may retire several of a warp's at once
  };

  void arrive(const trace::Track& warp, const trace::Event& issue, bool is_paired);
  void stop(const Stop& why);
  void converse();
  void execute(const Words& words);
  void resume(Goal goal);

  void set_breakpoint(Arguments words) { add_breakpoint(words, false); }
  void set_temporary_breakpoint(Arguments words) { add_breakpoint(words, true); }
  void add_breakpoint(Arguments words, bool is_temporary);
  void remove_breakpoint(Arguments words);
  void go_on(Arguments none);
  void run_cycles(Arguments words);
  void run_until(Arguments words);
  void step_instructions(Arguments words);
  void step_line(Arguments none);
  void detach(Arguments none);
  void quit(Arguments none);
  void focus_warp(Arguments words);
  void focus_lane(Arguments words);
  void focus_thread(Arguments words);
  void help(Arguments none);

  const chip::Config& config_;
  const trace::Tracker& tracker_;
  Script script_;
  Inspector inspector_;

  std::map<unsigned, Breakpoint> breakpoints_;
  unsigned last_number_ = 0;
  Goal goal_ = Goal::kFirstWarp;
  std::uint64_t target_ = 0;  // a cycle, a count of instructions, or the pc whose line to leave
  std::deque<Stop> stops_;    // of this cycle
  bool is_stopped_ = false;
  Words repeatable_;
};

}  // namespace warpglass::debug
