#include "tools/eval/stages.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>

namespace warpglass::eval {
namespace {

using SignalKind = units::SignalRole::Kind;
constexpr std::size_t kNone = std::string::npos;

struct Shown {
  std::string name, value;
  units::SignalRole role;
};

// ---- Which signals to show ----

// With the same beat in every stage and at the inputs, each wire and register holds what it does
// as that beat passes, however the RTL is written.
std::vector<units::Signal> fill_pipeline(benches::Driver& driver, const units::Job& job) {
  units::Job beat = job;
  beat.beat_limit = 1;
  for (unsigned stage = 0; stage < driver.unit().depth(); ++stage) driver.issue(beat);
  std::vector<units::Signal> signals = driver.unit().module()->probe();
  driver.drain();
  return signals;
}

// Whether every index in the name is 0, but for the last, which may reach `values` - 1.
bool is_first_lane(const std::string& instance, unsigned values) {
  for (std::size_t at = instance.find('['); at != kNone; at = instance.find('[', at + 1)) {
    if (std::stoul(instance.substr(at + 1)) >= (at == instance.rfind('[') ? values : 1)) {
      return false;
    }
  }
  return true;
}

// The instances, each with a final dot, that are not enabled: the operation takes another path.
std::vector<std::string> idle_instances(const std::vector<units::Signal>& signals) {
  std::vector<std::string> idle;
  for (const auto& [name, value] : signals) {
    if (value == "0" && (name.ends_with(".valid_i") || name.ends_with(".enable_i"))) {
      idle.push_back(name.substr(0, name.rfind('.') + 1));
    }
  }
  return idle;
}

// Of a stage's submodules, only the single wires: their arrays and their own submodules are the
// rows and trees of a circuit, which the waves have.
bool is_worth_a_row(const std::string& name, const units::SignalRole& role) {
  if (role.stage == 0 || name.ends_with("valid_q")) return false;
  if (role.kind != SignalKind::kRegister && role.kind != SignalKind::kWire) return false;
  return role.nesting == 0 || (role.nesting == 1 && name.find('[', role.instance_end) == kNone);
}

// By stage, and then by the instance that has the stage.
using Stages = std::map<std::pair<unsigned, std::string>, std::vector<Shown>>;

Stages sort_into_stages(const std::vector<units::Signal>& signals, const units::Outline& outline,
                        unsigned values) {
  const std::vector<std::string> idle = idle_instances(signals);
  Stages stages;
  for (const units::Signal& signal : signals) {
    const std::string& name = signal.name;
    const units::SignalRole role = outline.role_of(name);
    const std::string pipeline = name.substr(0, role.pipeline_end);
    const auto holds_it = [&](const std::string& outer) { return name.starts_with(outer); };
    if (is_worth_a_row(name, role) && is_first_lane(pipeline, values) &&
        std::ranges::none_of(idle, holds_it)) {
      stages[{role.stage, pipeline}].push_back({name, signal.value, role});
    }
  }
  // Whatever surrounds a lane only steers.
  for (auto outer = stages.begin(); outer != stages.end();) {
    const auto next = std::next(outer);
    if (next != stages.end() && next->first.first == outer->first.first &&
        next->first.second.starts_with(outer->first.second)) {
      stages.erase(outer);
    }
    outer = next;
  }
  return stages;
}

// ---- The text ----

constexpr std::size_t kNameColumns = 28, kValueColumns = 20, kRemarkColumns = 52;

std::string row(const std::string& name, const std::string& value, const std::string& remark) {
  const std::string start = fmt::format("{:<{}} {}", name, kNameColumns - 1, value);
  if (remark.empty()) return start + '\n';
  return fmt::format("{:<{}}  {}\n", start, kNameColumns + kValueColumns - 2, remark);
}

std::string number_text(const std::string& binary) {
  return fmt::format("{:>3}'h{}", binary.size(), units::hexadecimal(binary));
}

// Of "g_term[2].product", "product[2]": a block's name says nothing new, but its index does.
std::string without_blocks(const std::string& path) {
  const std::size_t start = path.rfind('.') + 1;
  const std::size_t index = path.substr(0, start).rfind('[');
  const std::size_t length = path.find(']', index) + 1 - index;
  return path.substr(start) + (index != kNone ? path.substr(index, length) : "");
}

// The first signal, and those after it that are members of the same struct, whose name this is.
std::span<const Shown> take(std::span<const Shown>& signals, const std::string& name) {
  std::size_t size = 1;
  while (size < signals.size() && signals[size].name.starts_with(name + '.')) ++size;
  return std::exchange(signals, signals.subspan(size)).first(size);
}

class StageWriter {
 public:
  // Wires come in the order in which they are driven, and then the registers.
  std::string rows(std::vector<Shown> signals) {
    std::ranges::stable_sort(signals, {}, [](const Shown& signal) {
      return std::tuple(signal.role.kind == SignalKind::kRegister, signal.role.order);
    });
    std::string text, heading;
    for (std::span<const Shown> rest = signals; !rest.empty();) {
      const auto& [name, value, role] = rest.front();
      const std::string variable = name.substr(0, role.variable_end);
      const std::string submodule =
          name.substr(role.pipeline_end, role.instance_end - role.pipeline_end);
      if (std::exchange(heading, submodule) != submodule && !submodule.empty()) {
        text += fmt::format("  {}:\n", submodule.substr(0, submodule.size() - 1));
      }
      const std::string title =
          (submodule.empty() ? "  " : "    ") + without_blocks(variable.substr(role.instance_end));
      text += variable_rows(take(rest, variable), title, variable.size());
    }
    return text;
  }

 private:
  // The rows of one variable, or of that member of one whose name ends at `end`.
  std::string variable_rows(std::span<const Shown> signals, const std::string& title,
                            std::size_t end) {
    const auto& [name, value, role] = signals.front();
    if (end >= name.size()) {
      return row(
          title,
          role.names != nullptr ? "    " + units::name_of(value, *role.names) : number_text(value),
          said_.insert(role.remark).second ? role.remark : "");
    }
    if (const std::string members = members_in_a_row(signals, end); !members.empty()) {
      std::string bits;
      for (const Shown& member : signals) bits += member.value;
      return row(title, number_text(bits), members);
    }
    std::string text;
    while (!signals.empty()) {
      const std::string& first = signals.front().name;
      const std::string member = first.substr(0, first.find('.', end + 1));
      text += variable_rows(take(signals, member), title + member.substr(end), member.size());
    }
    return text;
  }

  // As "sign 0, exponent 7f"; nothing if they need rows of their own.
  std::string members_in_a_row(std::span<const Shown> members, std::size_t end) const {
    std::string text;
    for (const auto& [name, value, role] : members) {
      const bool is_in_order = role.order.back() != 0;  // its declaration was found
      if (!is_in_order || !said_.contains(role.remark) || name.find('[', end) != kNone) return "";
      text += fmt::format(
          "{}{} {}", text.empty() ? "" : ", ", name.substr(name.rfind('.') + 1),
          role.names != nullptr ? units::name_of(value, *role.names) : units::hexadecimal(value));
    }
    return text.size() <= kRemarkColumns ? text : "";
  }

  std::set<std::string> said_ = {""};  // each remark is given once
};

}  // namespace

std::string stages_text(benches::Driver& driver, const units::Job& job, unsigned values,
                        const units::Outline& outline) {
  StageWriter writer;
  std::string text;
  for (const auto& [place, signals] :
       sort_into_stages(fill_pipeline(driver, job), outline, values)) {
    const auto& [stage, instance] = place;
    text += fmt::format("\nS{}{}\n  in {}\n{}", stage, signals.front().role.stage_description,
                        instance.empty() ? "the unit" : instance.substr(0, instance.size() - 1),
                        writer.rows(signals));
  }
  return text + '\n';
}

}  // namespace warpglass::eval
