#include "tools/eval/stages.h"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "base/support/errors.h"
#include "tb/loader/tokens.h"

namespace warpglass::eval {
namespace {

using Signals = std::vector<units::Signal>;
using Lines = std::vector<std::string>;
constexpr std::size_t kNone = std::string::npos;

// ---- What the RTL's text says about a stage and its signals ----

// "s2_add.aligned" is the variable `aligned` of a block; "s2_finish_q.ftz" is part of a register.
bool is_register(const std::string& name) { return (name + ".").find("_q.") != kNone; }
std::string own_name(const std::string& name) {
  return is_register(name) ? name : name.substr(name.find('.') + 1);
}
std::string variable(const std::string& name) {
  const std::string own = own_name(name);
  return own.substr(0, own.find_first_of(".["));
}

// From the first text that has all of these signals.
Lines source_of(const Signals& signals, const std::vector<std::string>& texts) {
  const auto text = std::ranges::find_if(texts, [&](const std::string& candidate) {
    return std::ranges::all_of(signals, [&](const units::Signal& signal) {
      return candidate.find(variable(signal.name)) != kNone;
    });
  });
  std::istringstream stream(text != texts.end() ? *text : "");
  Lines lines;
  for (std::string line; std::getline(stream >> std::ws, line);) lines.push_back(line);
  return lines;
}

// The module's opening comment has a line such as "//   S2 add:   what it does".
std::string description(const Lines& source, unsigned stage) {
  for (const std::string& line : source) {
    std::istringstream words(line);
    std::string slashes, number, text;
    words >> slashes >> number;
    if (slashes != "//" || number != fmt::format("S{}", stage)) continue;
    for (std::string word; words >> word;) text += ' ' + word;
    return text;
  }
  return "";
}

// The statement of the stage's block that first names the signal, and so sets it.
std::size_t assignment(const Lines& source, unsigned stage, const std::string& name) {
  auto line = std::ranges::find_if(source, [&](const std::string& text) {
    return text.find(fmt::format(": s{}_", stage)) != kNone;
  });
  line = std::find_if(line, source.end(), [&](const std::string& text) {
    const std::vector<units::Token> words = units::tokenize(text);
    return text.find_first_of("=(") < text.find("//") &&
           std::ranges::count(words, variable(name), &units::Token::text) != 0;
  });
  return line - source.begin();
}

// The comment on a line that declares nothing else.
std::string remark(const Lines& source, const std::string& name) {
  for (const std::string& line : source) {
    const std::size_t at = line.find(' ' + own_name(name) + ';'), comment = line.find("// ");
    if (at != kNone && comment != kNone && line.find_first_of(",=") > at) {
      return "  " + line.substr(comment + 3);
    }
  }
  return "";
}

// ---- Which signals to show ----

// Whether every index in the name is 0, but for the last, which may reach `values` - 1.
bool is_first_lane(const std::string& instance, unsigned values) {
  for (std::size_t at = instance.find('['); at != kNone; at = instance.find('[', at + 1)) {
    if (std::stoul(instance.substr(at + 1)) >= (at == instance.rfind('[') ? values : 1)) {
      return false;
    }
  }
  return true;
}

// The instances, each with a final dot, whose valid_i never rose: the operation took another path.
std::set<std::string> idle_instances(const std::vector<Signals>& snapshots) {
  constexpr std::string_view kValid = "valid_i";
  std::set<std::string> idle;
  for (std::size_t i = 0; i < snapshots.front().size(); ++i) {
    const std::string& name = snapshots.front()[i].name;
    const auto is_high = [i](const Signals& signals) { return signals[i].value == "1"; };
    if (name.ends_with(kValid) && std::ranges::none_of(snapshots, is_high)) {
      idle.insert(name.substr(0, name.size() - kValid.size()));
    }
  }
  return idle;
}

std::map<std::string, Signals> signals_by_instance(const Signals& signals, unsigned stage,
                                                   const std::set<std::string>& idle,
                                                   unsigned values) {
  std::map<std::string, Signals> found;
  for (const auto& [name, value] : signals) {
    const std::size_t start = ('.' + name).find(fmt::format(".s{}_", stage));
    if (start == kNone || name.find("unnamedblk") != kNone || name.ends_with("_valid_q")) continue;
    const std::string instance = name.substr(0, start);
    const auto holds_it = [&](const std::string& outer) { return instance.starts_with(outer); };
    if (is_first_lane(instance, values) && std::ranges::none_of(idle, holds_it)) {
      found[instance].push_back({name.substr(start), value});
    }
  }
  // Whatever surrounds a lane only steers.
  for (auto outer = found.begin(); outer != found.end();) {
    const auto next = std::next(outer);
    if (next != found.end() && next->first.starts_with(outer->first)) found.erase(outer);
    outer = next;
  }
  return found;
}

// ---- The text ----

std::string hexadecimal(std::string_view binary) {
  std::string digits;
  unsigned digit = 0;
  for (std::size_t left = binary.size(); left > 0; --left) {
    digit = 2 * digit + (binary[binary.size() - left] == '1' ? 1 : 0);
    if (left % 4 == 1) digits += "0123456789abcdef"[std::exchange(digit, 0)];
  }
  return digits;
}

std::string instance_text(const std::string& instance, const Signals& signals, unsigned stage,
                          const Lines& source) {
  const auto order = [&](const units::Signal& signal) {
    return std::pair(is_register(signal.name), assignment(source, stage, signal.name));
  };
  std::multimap<std::pair<bool, std::size_t>, std::string> rows;
  for (const units::Signal& signal : signals) {
    const std::string value =
        fmt::format("{:>3}'h{}", signal.value.size(), hexadecimal(signal.value));
    const std::string note = remark(source, signal.name);
    rows.emplace(order(signal), fmt::format("  {:<26}{:<{}}{}\n", own_name(signal.name), value,
                                            note.empty() ? 0 : 18, note));
  }
  std::string text =
      fmt::format("\nS{}{}\n  in {}\n", stage, description(source, stage),
                  instance.empty() ? "the unit" : instance.substr(0, instance.size() - 1));
  for (const auto& [place, row] : rows) text += row;
  return text;
}

}  // namespace

std::string stages_text(benches::Driver& driver, const units::Job& job, unsigned values,
                        const units::SourceList& sources) {
  std::vector<Signals> snapshots;
  driver.after_clock = [&] { snapshots.push_back(driver.unit().module()->probe()); };
  units::Job first_beat = job;
  first_beat.beat_limit = 1;
  driver.issue(first_beat);
  driver.drain();
  driver.after_clock = nullptr;

  std::vector<std::string> rtl;
  for (const units::Source* source : sources) rtl.push_back(source->text);
  const std::set<std::string> idle = idle_instances(snapshots);
  std::string text;
  for (unsigned stage = 1; stage <= snapshots.size(); ++stage) {
    for (const auto& [instance, signals] :
         signals_by_instance(snapshots[stage - 1], stage, idle, values)) {
      text += instance_text(instance, signals, stage, source_of(signals, rtl));
    }
  }
  return text + '\n';
}

}  // namespace warpglass::eval
