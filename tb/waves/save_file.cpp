#include "tb/waves/save_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace warpglass::units {
namespace {

using Kind = SignalRole::Kind;

// GTKWave's flags for the lines that follow them.
constexpr std::string_view kHex = "@22", kDecimal = "@24", kText = "@20", kBit = "@28";
constexpr std::string_view kOpenGroup = "@800200", kOpenGroupEnd = "@1000200";
constexpr std::string_view kClosedGroup = "@c00200", kClosedGroupEnd = "@1401200";

std::string entry(const WaveSignal& signal) {
  const std::string_view flags = signal.bits == 0 ? kText : signal.bits == 1 ? kBit : kHex;
  return fmt::format("{}\n{}\n", flags, signal.display_name());
}

std::string group(std::string_view title, const std::string& entries, bool open) {
  if (entries.empty()) return "";
  return fmt::format("{0}\n-{1}\n{2}{3}\n-{1}\n", open ? kOpenGroup : kClosedGroup, title, entries,
                     open ? kOpenGroupEnd : kClosedGroupEnd);
}

// A signal, and its name within the recorded instance.
struct Trace {
  const WaveSignal* signal;
  std::string name;
  SignalRole role;
};

// Lanes, and the elements of a port, are all alike, so only the first is shown. Within a stage, so
// are those of a long array; a short one, such as a sum's terms, is shown whole.
bool is_a_later_copy(const Trace& trace, const std::set<std::string>& long_arrays) {
  const std::string& name = trace.name;
  for (auto at = name.find('['); at != std::string::npos; at = name.find('[', at + 1)) {
    const bool is_whole = trace.role.stage != 0 && at >= trace.role.pipeline_end &&
                          !long_arrays.contains(name.substr(0, at));
    if (!is_whole && name.compare(at, 3, "[0]") != 0) return true;
  }
  return false;
}

std::vector<Trace> traces_of(const std::vector<WaveSignal>& signals,
                             const RecordedInstance& instance) {
  std::vector<Trace> traces;
  std::set<std::string> long_arrays;
  for (const WaveSignal& signal : signals) {
    if (!signal.name.starts_with(instance.name + '.')) continue;
    const std::string name = signal.name.substr(instance.name.size() + 1);
    for (auto at = name.find("[8]"); at != std::string::npos; at = name.find("[8]", at + 1)) {
      long_arrays.insert(name.substr(0, at));
    }
    traces.push_back({&signal, name, instance.outline.role_of(name)});
  }
  std::erase_if(traces, [&](const Trace& trace) { return is_a_later_copy(trace, long_arrays); });
  std::ranges::stable_sort(traces, {}, [](const Trace& trace) { return trace.role.order; });
  return traces;
}

// Signals that are shown together, in the order of the RTL's text. Those of a submodule or a struct
// make a group, which is folded away unless it is the struct of a stage's registers.
class Section {
 public:
  void add(const Trace& trace) {
    const auto& [signal, name, role] = trace;
    const std::size_t start = role.stage != 0 ? role.pipeline_end : 0;
    const std::size_t end = role.instance_end > start         ? role.instance_end - 1
                            : role.variable_end < name.size() ? role.variable_end
                                                              : 0;
    const std::string title = end != 0 ? name.substr(start, end - start) : "";
    if (groups_.empty() || groups_.back().title != title) {
      const bool is_open = role.stage != 0 && role.nesting == 0 && role.kind == Kind::kRegister;
      groups_.push_back({title, "", is_open});
    }
    groups_.back().entries += entry(*signal);
  }

  std::string entries() const {
    std::string all;
    for (const auto& [title, entries, is_open] : groups_) {
      all += title.empty() ? entries : group(title, entries, is_open);
    }
    return all;
  }

 private:
  struct Group {
    std::string title, entries;
    bool is_open;
  };

  std::vector<Group> groups_;
};

struct Stage {
  std::string instruction;
  std::map<std::string, std::pair<Section, Section>> pipelines;  // the wires and registers of each

  std::string entries() const {
    std::string all = instruction;
    for (const auto& [pipeline, sections] : pipelines) {
      const std::string entries =
          group("wires", sections.first.entries(), false) + sections.second.entries();
      const bool is_titled = pipelines.size() > 1 && !pipeline.empty();
      all += is_titled ? group(pipeline.substr(0, pipeline.size() - 1), entries, true) : entries;
    }
    return all;
  }
};

std::string instance_entries(const std::vector<WaveSignal>& signals,
                             const RecordedInstance& instance, bool open) {
  std::string instruction;
  Section inputs, outputs, registers;
  std::map<unsigned, Stage> stages;
  for (const Trace& trace : traces_of(signals, instance)) {
    const auto& [signal, name, role] = trace;
    const std::string outermost = name.substr(0, name.find_first_of(".["));
    if (signal->bits == 0 && role.names == nullptr) {
      (role.stage != 0 ? stages[role.stage].instruction : instruction) += entry(*signal);
    } else if (outermost.ends_with("_i") || outermost.ends_with("_ni")) {
      inputs.add(trace);
    } else if (outermost.ends_with("_o")) {
      outputs.add(trace);
    } else if (role.stage == 0) {
      if (role.kind == Kind::kRegister) registers.add(trace);
    } else if (role.kind == Kind::kRegister || (role.kind == Kind::kWire && role.nesting <= 1)) {
      auto& [wires, flip_flops] = stages[role.stage].pipelines[name.substr(0, role.pipeline_end)];
      (role.kind == Kind::kWire ? wires : flip_flops).add(trace);
    }
  }
  std::string all = group("inputs", inputs.entries(), true);
  for (const auto& [number, stage] : stages) {
    all += group(fmt::format("s{}", number), stage.entries(), true);
  }
  all += group("outputs", outputs.entries(), true);
  all += group("other registers", registers.entries(), false);
  // A folded instance still shows what enters it.
  return open ? group(instance.name, instruction + all, true)
              : group(instance.name, all, false) + instruction;
}

}  // namespace

std::string gtkwave_save_file(const std::filesystem::path& fst,
                              const std::vector<WaveSignal>& signals,
                              const std::vector<RecordedInstance>& instances,
                              std::uint64_t start_ps, unsigned cycle_ps) {
  // GTKWave draws 2^-zoom time units in 200 pixels: this gives each cycle room for an instruction.
  const double zoom = -std::log2(cycle_ps);
  std::string text = fmt::format("[dumpfile] \"{}\"\n[timestart] {}\n*{:.2f} {}\n{}\ncycle[63:0]\n",
                                 fst.filename().string(), start_ps, zoom, start_ps, kDecimal);
  for (const RecordedInstance& instance : instances) {
    text += instance_entries(signals, instance, instances.size() == 1);
  }
  return text;
}

}  // namespace warpglass::units
