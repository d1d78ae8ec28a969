// Views of where warps are, which lanes run, and what they wait for.
#include <fmt/format.h>

#include <algorithm>

#include "sw/debug/inspector.h"
#include "sw/debug/values.h"

namespace warpglass::debug {
namespace {

const isa::Kernel& kernel_of(const trace::Track& warp) { return *warp.grid->program.kernel; }

std::string short_place(const trace::Track& warp, std::uint32_t pc) {
  return std::filesystem::path(kernel_of(warp).place(pc)).filename();
}

const char* verb_of(const trace::Track& warp) { return warp.is_rtl ? "retires" : "issues"; }

// Lane 0 is on the left.
std::string picture_of(isa::LaneMask lanes) {
  std::string text = fmt::format("{:08x} ", lanes);
  for (unsigned lane = 0; lane < isa::kWarpSize; ++lane) {
    if (lane % 8 == 0) text += ' ';
    text += isa::has_lane(lanes, lane) ? '#' : '.';
  }
  return text;
}

std::string results_of(const isa::Footprint& footprint) {
  std::vector<std::string> names;
  const auto [first, count] = footprint.write;
  if (count == 1) names.push_back(fmt::format("R{}", first));
  if (count > 1) names.push_back(fmt::format("R{}-R{}", first, first + count - 1));
  for (const unsigned index : isa::each_bit(footprint.predicates_written)) {
    names.push_back(fmt::format("P{}", index));
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

std::string describe(const trace::Track& warp, const simt::Decoded& instruction) {
  return fmt::format("{:04x}  {}", warp.pc_of(instruction), isa::to_string(instruction));
}

Inspector::Inspector(const chip::Config& config, const trace::Tracker& tracker,
                     const std::filesystem::path& directory)
    : config_(config),
      tracker_(tracker),
      sources_(directory),
      issues_(config.sms * config.sm.warps) {}

void Inspector::note_issue(const trace::Track& warp, const trace::Event& issue, bool is_paired) {
  Issue& last = issues_[warp.sm * config_.sm.warps + warp.slot];
  if (is_paired) {
    last.second = issue.instruction;
  } else {
    last = {issue.cycle + 1, issue.lanes, issue.instruction};
  }
}

std::uint64_t Inspector::cycle() const {
  return (tracker_.now() - 1) * config_.sm.hot_clocks_per_cycle;
}

const trace::Track& Inspector::warp() const {
  if (focused().is_resident) return focused();
  throw InputError("SM {} has no warp {} now; `warps all` lists those there are", focus.sm,
                   focus.slot);
}

std::vector<const trace::Track*> Inspector::resident_warps() const {
  std::vector<const trace::Track*> result;
  for (unsigned sm = 0; sm < config_.sms; ++sm) {
    for (unsigned slot = 0; slot < config_.sm.warps; ++slot) {
      if (tracker_.track(sm, slot).is_resident) result.push_back(&tracker_.track(sm, slot));
    }
  }
  return result;
}

Inspector::Position Inspector::position_of(const trace::Track& track) const {
  const Issue& last = issues_[track.sm * config_.sm.warps + track.slot];
  // An instruction fails after it has issued, when its warp has moved on.
  const bool has_failed = &track == &focused() && track.last != nullptr && !track.is_rtl &&
                          failure.starts_with(track.grid->program.place(*track.last) + ':');
  if (last.end == tracker_.now() || has_failed) {
    return {track.pc_of(*last.first), last.lanes, &last};
  }
  return {track.pc_of(*tracker_.waiting(track.sm, track.slot).at),
          track.next == nullptr || (track.is_rtl && track.last != nullptr)
              ? track.lanes
              : track.warp->flow().active(),
          nullptr};
}

void Inspector::where(Arguments /*none*/) {
  const trace::Track& track = warp();
  const isa::Kernel& kernel = kernel_of(track);
  const auto [at, lanes, issue] = position_of(track);
  fmt::print("  SM {}, warp {}, lane {} {}\n", focus.sm, focus.slot, focus.lane,
             track.warp->who(focus.lane));
  const auto& source = sources_.lines(kernel.files[kernel.lines[at].file]);
  std::string_view text =
      kernel.lines[at].line - 1 < source.size() ? source[kernel.lines[at].line - 1] : "";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  fmt::print("  {}: {}\n  {}\n", short_place(track, at), text, describe(track, track.code[at]));
  if (issue != nullptr) {
    if (issue->second != nullptr) fmt::print("  {}\n", describe(track, *issue->second));
    return fmt::print("  {} in lanes {}\n",
                      issue->end == tracker_.now() ? verb_of(track) : "issued", picture_of(lanes));
  }
  const trace::Wait wait = tracker_.waiting(focus.sm, focus.slot);
  fmt::print("  the warp {}\n",
             wait.stall == trace::Stall::kNotSelected ? "is ready" : info(wait.stall).meaning);
  if (wait.cause != nullptr) fmt::print("  from {}\n", describe(track, *wait.cause));
}

void Inspector::warps(Arguments words) {
  if (!words.empty() && words[0] != "all") throw InputError("expected `warps` or `warps all`");
  constexpr auto kRow = "{} {:>3} {:>4}  {:<14} {:>4}  {:<8}  {:<13}  {}\n";
  fmt::print(kRow, ' ', "SM", "warp", "block", "pc", "lanes", "state", "line");
  for (const trace::Track* track : resident_warps()) {
    if (words.empty() && track->sm != focus.sm) continue;
    const auto [at, lanes, issue] = position_of(*track);
    const trace::Stall stall = tracker_.waiting(track->sm, track->slot).stall;
    const std::string_view state = stall == trace::Stall::kNotSelected ? "ready" : info(stall).key;
    fmt::print(kRow, track == &focused() ? '*' : ' ', track->sm, track->slot,
               simt::to_string(track->block), fmt::format("{:04x}", at),
               fmt::format("{:08x}", lanes), issue != nullptr ? verb_of(*track) : state,
               short_place(*track, at));
  }
}

void Inspector::list(Arguments words) {
  constexpr std::uint64_t kAround = 5;
  const isa::Kernel& kernel = kernel_of(warp());
  const isa::Kernel::Line here = kernel.lines[pc()];
  const auto& source = sources_.lines(kernel.files[here.file]);
  if (source.empty()) throw InputError("{}: cannot read this source", kernel.files[here.file]);
  const std::uint64_t centre =
      words.empty() ? here.line : parse_number(words[0], "a line", 1, source.size());
  for (std::uint64_t line = centre - std::min(centre - 1, kAround);
       line <= std::min<std::uint64_t>(centre + kAround, source.size()); ++line) {
    fmt::print("{} {:>4}  {}\n", line == here.line ? '*' : ' ', line, source[line - 1]);
  }
}

void Inspector::disassemble(Arguments words) {
  if (!words.empty() && words[0] != "all") throw InputError("expected `disasm` or `disasm all`");
  const trace::Track& track = warp();
  const std::size_t here = pc(), length = kernel_of(track).code.size();
  const std::size_t around = words.empty() ? 6 : length;
  for (std::size_t at = here - std::min(here, around); at < std::min(here + around + 1, length);
       ++at) {
    fmt::print("{} {:<48}  {}\n", at == here ? '*' : ' ', describe(track, track.code[at]),
               short_place(track, at));
  }
}

void Inspector::mask(Arguments /*none*/) {
  const trace::Track& track = warp();
  const auto [at, lanes, issue] = position_of(track);
  fmt::print("  live    {}\n  active  {}\n", picture_of(track.warp->flow().live()),
             picture_of(lanes));
  const isa::Predicate guard = track.code[at].guard;
  if (guard == isa::Predicate{}) return;
  fmt::print("  {:<6}  {}\n", fmt::format("@{}P{}", guard.negated ? "!" : "", guard.index),
             picture_of(lanes & track.warp->predicate(guard)));
  mention_writer({.predicates_read = std::uint8_t(1U << guard.index)});
}

void Inspector::stack(Arguments /*none*/) {
  const trace::Track& track = warp();
  if (track.is_rtl) throw InputError("SM {} is RTL, and only --waves shows its stack", track.sm);
  const simt::Reconvergence& flow = track.warp->flow();
  const auto show = [&](std::string_view what, isa::LaneMask lanes,
                        std::optional<std::uint32_t> pc) {
    const bool has_line = pc && *pc < kernel_of(track).code.size();
    fmt::print("  {:<10}  {}{}\n", what, picture_of(lanes),
               has_line ? fmt::format("  {:04x}  {}", *pc, short_place(track, *pc)) : "");
  };
  bool is_first = true;
  for (const auto [pc, lanes, state] : flow.paths()) {
    constexpr std::array kStates = {"ready", "at join", "waiting"};
    const bool runs = std::exchange(is_first, false) && state == simt::Path::State::kReady;
    show(runs ? "running" : kStates[unsigned(state)], lanes, runs ? position_of(track).pc : pc);
  }
  fmt::print("  {}\n", flow.lanes_wait_alone() ? "The barrier registers in use:"
                                               : "The stack of tokens, from its top:");
  for (const auto& [name, lanes, pc] : flow.entries()) show(name, lanes, pc);
}

void Inspector::scoreboard(Arguments /*none*/) {
  const trace::Track& track = warp();
  if (track.scoreboard.empty()) fmt::print("  No result is pending.\n");
  for (const simt::Decoded* pending : track.scoreboard) {
    const bool blocks = track.next != nullptr && trace::depends_on(*track.next, *pending);
    fmt::print("  {:<9} from {}{}\n", results_of(pending->footprint), describe(track, *pending),
               blocks ? fmt::format("  (holds up {:04x})", track.pc_of(*track.next)) : "");
  }
}

void Inspector::counters(Arguments words) {
  bool any = false;
  for (const auto& [name, count] : tracker_.counters()) {
    if (!words.empty() && !name.starts_with(words[0])) continue;
    fmt::print("  {:<32} {}{}\n", name, count,
               name.ends_with("_cycles") ? " scheduler clocks" : "");
    any = true;
  }
  if (!any) throw InputError("no counter's name starts with '{}'", words[0]);
}

}  // namespace warpglass::debug
