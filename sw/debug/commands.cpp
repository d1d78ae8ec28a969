// The debugger's commands: their table, and those that steer the run.
#include <fmt/format.h>

#include <algorithm>

#include "base/support/text.h"
#include "sw/debug/debugger.h"
#include "sw/debug/values.h"

namespace warpglass::debug {

struct Debugger::Command {
  std::string_view name, alias, usage, meaning;
  unsigned least, most;  // arguments
  void (Debugger::*steer)(Arguments);
  void (Inspector::*show)(Arguments);
};

std::span<const Debugger::Command> Debugger::commands() {
  using D = Debugger;
  using I = Inspector;
  // clang-format off
  static constexpr Command kCommands[] = {
      {"break", "b", "[PLACE [block XYZ] [thread XYZ]]", "Stop at [FILE:]LINE, KERNEL or *PC; or list",
       0, 5, &D::set_breakpoint},
      {"tbreak", "", "PLACE [block XYZ] [thread XYZ]", "The same, once",
       1, 5, &D::set_temporary_breakpoint},
      {"delete", "d", "[N]", "Remove that breakpoint, or all", 0, 1, &D::remove_breakpoint},
      {"continue", "c", "", "Run to a breakpoint, a fault or the end", 0, 0, &D::go_on},
      {"cycle", "", "[N]", "Run a scheduler clock, or N cycles", 0, 1, &D::run_cycles},
      {"until", "", "CYCLE", "Run to that cycle", 1, 1, &D::run_until},
      {"step", "s", "[N]", "Run until the warp issues, N times", 0, 1, &D::step_instructions},
      {"next", "n", "", "Run until the warp issues from another line", 0, 0, &D::step_line},
      {"warp", "", "SLOT [sm N]", "Focus on that warp", 1, 3, &D::focus_warp},
      {"lane", "", "N", "Focus on that lane", 1, 1, &D::focus_lane},
      {"thread", "", "XYZ [block XYZ]", "Focus on that thread", 1, 3, &D::focus_thread},
      {"where", "w", "", "Where the warp is, and what it waits for", 0, 0, nullptr, &I::where},
      {"warps", "", "[all]", "The warps of this SM, or of all", 0, 1, nullptr, &I::warps},
      {"list", "l", "[LINE]", "The source", 0, 1, nullptr, &I::list},
      {"disasm", "", "[all]", "The machine code", 0, 1, nullptr, &I::disassemble},
      {"print", "p", "REGISTER [TYPE]", "R4 or P0 in every lane, as x32, s32, f32...",
       1, 2, nullptr, &I::print},
      {"registers", "r", "", "Every register of the lane", 0, 0, nullptr, &I::registers},
      {"mask", "", "", "The live, active and guarded lanes", 0, 0, nullptr, &I::mask},
      {"stack", "", "", "Where each lane is; the tokens or barrier registers", 0, 0, nullptr, &I::stack},
      {"scoreboard", "sb", "", "The results that are on their way", 0, 0, nullptr, &I::scoreboard},
      {"args", "", "", "The kernel's arguments", 0, 0, nullptr, &I::arguments},
      {"memory", "x", "[SPACE] ADDRESS [COUNT] [TYPE]", "As in `x arg0+16 8 f32` or `x shared R2`",
       1, 4, nullptr, &I::memory},
      {"counters", "", "[PREFIX]", "The chip's counters so far", 0, 1, nullptr, &I::counters},
      {"detach", "", "", "Run to the end without stopping", 0, 0, &D::detach},
      {"quit", "q", "", "End the program now", 0, 0, &D::quit},
      {"help", "h", "", "This list", 0, 0, &D::help},
  };
  // clang-format on
  return kCommands;
}

namespace {

const Debugger::Command& command_for(const Words& words) {
  std::vector<std::string> names;
  for (const Debugger::Command& command : Debugger::commands()) {
    names.emplace_back(command.name);
    if (words[0] != command.name && (words[0] != command.alias || words[0].empty())) continue;
    if (words.size() - 1 >= command.least && words.size() - 1 <= command.most) return command;
    throw InputError("expected `{}{}{}`", command.name, command.usage.empty() ? "" : " ",
                     command.usage);
  }
  throw InputError("there is no command '{}'; did you mean `{}`? `help` lists them", words[0],
                   nearest(words[0], names));
}

// The value in `... KEYWORD VALUE`, after a command's first argument.
const std::string* value_of(Arguments words, const char* keyword) {
  if (words.size() == 1) return nullptr;
  if (words.size() == 3 && words[1] == keyword) return &words[2];
  throw InputError("only `{}` and its value may follow '{}'", keyword, words[0]);
}

}  // namespace

void check_script(const std::filesystem::path& file) {
  Script script(file);
  while (const std::optional<Words> words = script.next()) {
    try {
      command_for(*words);
    } catch (const InputError& error) {
      throw InputError("{}: {}", script.place(), error.what());
    }
  }
}

void Debugger::execute(const Words& words) {
  const Command& command = command_for(words);
  const Arguments arguments = Arguments(words).subspan(1);
  command.steer != nullptr ? (this->*command.steer)(arguments)
                           : (inspector_.*command.show)(arguments);
}

void Debugger::add_breakpoint(Arguments words, bool is_temporary) {
  if (words.empty()) {
    if (breakpoints_.empty()) fmt::print("  There are no breakpoints.\n");
    for (const auto& [number, breakpoint] : breakpoints_) {
      fmt::print("  {}: {}; hits: {}\n", number, breakpoint.description, breakpoint.hits);
    }
    return;
  }
  const trace::Track& warp = inspector_.focused();
  Breakpoint breakpoint(words, &warp);
  breakpoint.is_temporary = is_temporary;
  fmt::print("  Breakpoint {} is at {}\n{}", ++last_number_, breakpoint.description,
             warp.is_resident ? breakpoint.doubt(warp) : "");
  breakpoints_.emplace(last_number_, std::move(breakpoint));
}

void Debugger::remove_breakpoint(Arguments words) {
  if (words.empty()) return breakpoints_.clear();
  if (breakpoints_.erase(parse_number(words[0], "a breakpoint", 0, UINT32_MAX)) == 0) {
    throw InputError("there is no breakpoint {}", words[0]);
  }
}

void Debugger::go_on(Arguments /*none*/) { resume(Goal::kNone); }

void Debugger::run_cycles(Arguments words) {
  const unsigned hot = config_.sm.hot_clocks_per_cycle;
  const std::uint64_t cycles = words.empty() ? 1 : parse_number(words[0], "a count", 1, INT64_MAX);
  target_ = tracker_.now() + (cycles + hot - 1) / hot;
  resume(Goal::kCycle);
}

void Debugger::run_until(Arguments words) {
  const std::uint64_t cycle = parse_number(words[0], "a cycle", 0, INT64_MAX);
  target_ = cycle / config_.sm.hot_clocks_per_cycle + 1;
  if (target_ <= tracker_.now()) {
    throw InputError("cycle {} has passed: this is {}", cycle, inspector_.cycle());
  }
  resume(Goal::kCycle);
}

void Debugger::step_instructions(Arguments words) {
  inspector_.warp();
  target_ = words.empty() ? 1 : parse_number(words[0], "a count", 1, INT64_MAX);
  resume(Goal::kInstructions);
}

void Debugger::step_line(Arguments /*none*/) {
  target_ = inspector_.pc();
  resume(Goal::kLine);
}

void Debugger::detach(Arguments /*none*/) { resume(Goal::kDetached); }

// After a fault the run's status is already settled.
void Debugger::quit(Arguments none) {
  if (!inspector_.failure.empty()) return detach(none);
  throw Error(ExitStatus::kOk, "the debugger ended the program");
}

void Debugger::focus_warp(Arguments words) {
  const std::string* sm = value_of(words, "sm");
  const Focus wanted = {sm != nullptr ? unsigned(parse_number(*sm, "an SM", 0, config_.sms - 1))
                                      : inspector_.focus.sm,
                        unsigned(parse_number(words[0], "a warp's slot", 0, config_.sm.warps - 1))};
  if (!tracker_.track(wanted.sm, wanted.slot).is_resident) {
    throw InputError("SM {} has no warp {} now; `warps all` lists those there are", wanted.sm,
                     wanted.slot);
  }
  inspector_.focus = wanted;
  inspector_.where();
}

void Debugger::focus_lane(Arguments words) {
  const trace::Track& warp = inspector_.warp();
  const std::uint64_t threads = warp.grid->threads.count() - warp.index * isa::kWarpSize;
  inspector_.focus.lane = parse_number(words[0], "a lane of this warp", 0,
                                       std::min<std::uint64_t>(threads, isa::kWarpSize) - 1);
  inspector_.where();
}

void Debugger::focus_thread(Arguments words) {
  const std::string* given = value_of(words, "block");
  const simt::Dim3 thread = parse_coordinates(words[0]), block = given != nullptr
                                                                     ? parse_coordinates(*given)
                                                                     : inspector_.focused().block;
  std::vector<const trace::Track*> warps = inspector_.resident_warps();
  // Where several kernels run, the one in focus comes first.
  std::ranges::sort(warps, {}, [this](const trace::Track* warp) {
    return std::tuple(warp->grid != inspector_.focused().grid, warp->sm, warp->slot);
  });
  for (const trace::Track* warp : warps) {
    for (unsigned lane = 0; lane < isa::kWarpSize && same(warp->block, block); ++lane) {
      if (!same(warp->warp->thread(lane), thread) || thread.z >= warp->grid->threads.z) continue;
      inspector_.focus = {warp->sm, warp->slot, lane};
      return inspector_.where();
    }
  }
  throw InputError("thread {} of block {} is not on the chip now", simt::to_string(thread),
                   simt::to_string(block));
}

void Debugger::help(Arguments /*none*/) {
  for (const Command& command : commands()) {
    fmt::print("  {:<2} {:<39} {}\n", command.alias,
               fmt::format("{} {}", command.name, command.usage), command.meaning);
  }
  fmt::print(
      "  XYZ is 3, or 3,1, or 3,1,0. An empty line steps again, and Ctrl-C stops the chip.\n");
}

}  // namespace warpglass::debug
