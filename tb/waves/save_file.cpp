#include "tb/waves/save_file.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdio>

namespace warpglass::units {
namespace {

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

// N for a name with a part that starts with "sN_", or else 0.
unsigned stage_of(const std::string& name) {
  const std::string dotted = '.' + name;
  for (auto at = dotted.find(".s"); at != std::string::npos; at = dotted.find(".s", at + 1)) {
    unsigned stage = 0;
    char next = 0;
    if (std::sscanf(&dotted[at], ".s%3u%c", &stage, &next) == 2 && next == '_') return stage;
  }
  return 0;
}

bool is_in_a_later_copy(const std::string& name) {
  for (auto at = name.find('['); at != std::string::npos; at = name.find('[', at + 1)) {
    if (name.compare(at, 3, "[0]") != 0) return true;
  }
  return false;
}

bool is_register(const std::string& name) {
  return name.ends_with("_q") || name.find("_q.") != std::string::npos ||
         name.find("_q[") != std::string::npos;
}

// Signals that are shown together, in a group for each scope below the instance's.
class Section {
 public:
  void add(const WaveSignal& signal, const std::string& name) {
    const std::size_t dot = name.rfind('.');
    std::string& entries = scopes_[dot == std::string::npos ? "" : name.substr(0, dot)];
    entries.insert(signal.bits == 0 || name == "clk_i" ? 0 : entries.size(), entry(signal));
  }

  // A submodule's signals are in view; the members of a struct or a block are folded away.
  std::string entries() const {
    std::string all;
    for (const auto& [scope, entries] : scopes_) {
      const std::string title = scope.substr(scope.rfind('.') + 1);
      all += scope.empty() ? entries : group(title, entries, title.starts_with("u_"));
    }
    return all;
  }

 private:
  std::map<std::string, std::string> scopes_;
};

std::string instance_entries(const std::vector<WaveSignal>& signals, const std::string& instance,
                             bool open) {
  std::string instruction;
  Section inputs, outputs, registers;
  std::map<unsigned, Section> stages;
  for (const WaveSignal& signal : signals) {
    if (!signal.name.starts_with(instance + '.')) continue;
    const std::string name = signal.name.substr(instance.size() + 1);
    if (is_in_a_later_copy(name)) continue;
    const std::string outermost = name.substr(0, name.find_first_of(".["));
    if (const unsigned stage = stage_of(name); stage != 0) {
      stages[stage].add(signal, name);
    } else if (signal.bits == 0) {
      instruction += entry(signal);
    } else if (outermost.ends_with("_i") || outermost.ends_with("_ni")) {
      inputs.add(signal, name);
    } else if (outermost.ends_with("_o")) {
      outputs.add(signal, name);
    } else if (is_register(name)) {
      registers.add(signal, name);
    }
  }
  std::string all = group("inputs", inputs.entries(), true);
  for (const auto& [number, stage] : stages) {
    all += group(fmt::format("s{}", number), stage.entries(), true);
  }
  all += group("outputs", outputs.entries(), true);
  all += group("other registers", registers.entries(), false);
  // A folded instance still shows what enters it.
  return open ? group(instance, instruction + all, true)
              : group(instance, all, false) + instruction;
}

}  // namespace

std::string gtkwave_save_file(const std::filesystem::path& fst,
                              const std::vector<WaveSignal>& signals,
                              const std::vector<std::string>& instances, std::uint64_t start_ps,
                              unsigned cycle_ps) {
  // GTKWave draws 2^-zoom time units in 200 pixels: this gives each cycle room for an instruction.
  const double zoom = -std::log2(cycle_ps);
  std::string text = fmt::format("[dumpfile] \"{}\"\n[timestart] {}\n*{:.2f} {}\n{}\ncycle[63:0]\n",
                                 fst.filename().string(), start_ps, zoom, start_ps, kDecimal);
  for (const std::string& instance : instances) {
    text += instance_entries(signals, instance, instances.size() == 1);
  }
  return text;
}

}  // namespace warpglass::units
