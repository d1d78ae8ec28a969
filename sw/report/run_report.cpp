#include "sw/report/run_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <tuple>

#include "sw/report/standing.h"

namespace warpglass::report {
namespace {

using chip::Activity;
using Json = nlohmann::ordered_json;

constexpr const char* kClockCounter = "chip.clock_cycles";

constexpr std::array<std::pair<const char*, std::uint64_t Activity::*>, 6> kActivityKeys = {{
    {"cycles", &Activity::cycles},
    {"warp_instructions", &Activity::warp_instructions},
    {"thread_instructions", &Activity::thread_instructions},
    {"lane_ops", &Activity::lane_ops},
    {"rtl_lane_ops", &Activity::rtl_lane_ops},
    {"checked_lane_ops", &Activity::checked_lane_ops},
}};

Json with_activity(Json object, const Activity& activity) {
  for (const auto& [key, field] : kActivityKeys) object[key] = activity.*field;
  return object;
}

Json with_counts(Json object, const trace::CacheCounts& counts) {
  object["hits"] = counts.hits;
  object["misses"] = counts.misses;
  object["evictions"] = counts.evictions;
  object["write_backs"] = counts.write_backs;
  return object;
}

Json with_caches(Json object, const trace::KernelCaches& caches) {
  trace::CacheCounts l2;
  Json slices = Json::array();
  for (const auto& [slice, counts] : caches.l2_slices) {
    l2 += counts;
    slices.push_back(with_counts({{"slice", slice}}, counts));
  }
  object["l1"] = with_counts({}, caches.l1);
  object["l2"] = with_counts({}, l2);
  object["l2"]["slices"] = std::move(slices);
  return object;
}

Json describe(const chip::KernelRecord& kernel) {
  return with_activity({{"name", kernel.name},
                        {"grid", {kernel.grid.x, kernel.grid.y, kernel.grid.z}},
                        {"block", {kernel.block.x, kernel.block.y, kernel.block.z}},
                        {"registers", kernel.registers},
                        {"shared_bytes", kernel.shared_bytes},
                        {"local_bytes", kernel.local_bytes},
                        {"blocks_per_sm", kernel.blocks_per_sm}},
                       kernel);
}

std::uint64_t counter_of(const Run& run, const char* key) {
  return run.counters.contains(key) ? run.counters.at(key) : 0;
}

Json totals_of(const Run& run) {
  Json totals = with_activity({}, run.totals);
  totals["rtl_sm_warp_instructions"] = counter_of(run, "rtl_sm.warp_instructions");
  totals["retired_checked"] = counter_of(run, "rtl_sm.retired_checked");
  return totals;
}

std::string_view engine_name(const Run& run) {
  return kEngineNames[static_cast<unsigned>(run.engine)];
}

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

void append_indented(std::string& text, std::string_view json, unsigned spaces) {
  for (const char letter : json) {
    text += letter;
    if (letter == '\n') text.append(spaces, ' ');
  }
}

// All launches of one kernel.
struct Row : Activity {
  std::string name;
  std::uint64_t launches = 0;
};

std::vector<Row> busiest_first(const std::vector<chip::KernelRecord>& kernels) {
  std::map<std::string, Row> by_name;
  for (const chip::KernelRecord& kernel : kernels) {
    Row& row = by_name[kernel.name];
    row.name = kernel.name;
    row.launches += kernel.launches;
    accumulate(row, kernel);
  }
  std::vector<Row> rows;
  rows.reserve(by_name.size());
  for (const auto& [name, row] : by_name) rows.push_back(row);
  std::ranges::sort(rows, std::greater(), [](const Row& row) {
    return std::tie(row.cycles, row.warp_instructions, row.name);
  });
  return rows;
}

std::string kernel_table(const Run& run) {
  constexpr std::size_t kMaxRows = 8,
                        kLongestName = 160;  // templates can have thousands of letters
  constexpr auto kLine = "  {:>8} {:>12} {:>12} {:>11}  {}\n";
  const std::vector<Row> rows = busiest_first(run.kernels);
  std::string table =
      fmt::format(kLine, "launches", "cycles", "warp instr.", "lanes used", "kernel");
  for (const Row& row : std::span(rows).first(std::min(rows.size(), kMaxRows))) {
    const double lanes =
        double(row.thread_instructions) / double(std::max<std::uint64_t>(row.warp_instructions, 1));
    table += fmt::format(kLine, grouped(row.launches), row.cycles != 0 ? grouped(row.cycles) : "-",
                         grouped(row.warp_instructions), fmt::format("{:.1f}/32", lanes),
                         row.name.size() <= kLongestName
                             ? row.name
                             : fmt::format("{:.{}}...", row.name, kLongestName));
  }
  if (rows.size() > kMaxRows) table += fmt::format("  and {} more\n", rows.size() - kMaxRows);
  return table;
}

}  // namespace

void accumulate(Activity& sum, const Activity& more) {
  for (const auto& [key, field] : kActivityKeys) sum.*field += more.*field;
}

void Run::add(const chip::Statistics& statistics, std::vector<chip::KernelRecord> finished) {
  accumulate(totals, statistics);
  for (const auto& [name, count] : statistics.counters) counters[name] += count;
  if (const auto clock = statistics.counters.find(kClockCounter);
      clock != statistics.counters.end() && clock->second != 0) {
    last_clock = clock->second;
  }
  finished.insert(finished.end(), statistics.running.begin(), statistics.running.end());
  std::ranges::sort(finished, {}, &chip::KernelRecord::id);
  kernels.insert(kernels.end(), finished.begin(), finished.end());
}

std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string json_string(std::string_view text) { return dump(text); }

// Launches may be very many, so they become text one at a time.
std::string to_json(const Run& run, std::string_view profile) {
  std::string text =
      dump({{"format", 1},
            {"gpu", run.gpu},
            {"engine", engine_name(run)},
            {"outcome", run.outcome},
            {"program_status", run.program_status ? Json(*run.program_status) : Json()},
            {"totals", totals_of(run)},
            {"counters", run.counters}});
  text.resize(text.rfind('\n'));
  text += ",\n  \"kernels\": [";
  for (const chip::KernelRecord& kernel : run.kernels) {
    Json launch = with_caches(describe(kernel), kernel.caches);
    if (kernel.fast_forwarded) launch["fast_forwarded"] = true;
    if (kernel.launches > 1) launch["launches"] = kernel.launches;
    text += &kernel == run.kernels.data() ? "\n    " : ",\n    ";
    append_indented(text, dump(launch), 4);
  }
  text += run.kernels.empty() ? "]" : "\n  ]";
  if (!profile.empty()) {
    text += ",\n  \"profile\": ";
    append_indented(text, profile, 2);
  }
  return text += "\n}\n";
}

// They may be too large to parse. No string in them holds a line break.
void set_program_status(std::string& statistics, int status) {
  constexpr std::string_view kKey = "\n  \"program_status\": ";
  const std::size_t key = statistics.find(kKey);
  if (key == std::string::npos) return;
  const std::size_t value = key + kKey.size();
  statistics.replace(value, statistics.find(',', value) - value, std::to_string(status));
}

std::string summary(const Run& run, unsigned hot_mhz) {
  const Activity& totals = run.totals;
  std::string text = fmt::format("warpglass: {}, {} engine: {}\n", run.gpu, engine_name(run),
                                 standing_of(run).text);
  if (!run.kernels.empty()) text += kernel_table(run);
  const auto count = [&](const char* key) { return counter_of(run, key); };
  const std::uint64_t skipped = count("fast_forward.warp_instructions");
  if (totals.cycles != 0) {
    text += fmt::format("  {} cycles ({:.1f} us at {} MHz), {:.2f} warp instructions a cycle\n",
                        grouped(totals.cycles), double(totals.cycles) / hot_mhz, hot_mhz,
                        double(totals.warp_instructions - skipped) / double(totals.cycles));
  }
  if (const std::uint64_t clock = count(kClockCounter); clock > totals.cycles) {
    text += fmt::format("  the chip's clock, which also runs between kernels, reached cycle {}{}\n",
                        grouped(run.last_clock), run.last_clock != clock ? " after a reset" : "");
  }
  if (skipped != 0) {
    text += fmt::format("  {} warp instructions were fast-forwarded, and took no cycles\n",
                        grouped(skipped));
  }
  if (count("unified.page_moves") + count("unified.remote_accesses") != 0) {
    text += fmt::format("  {} page moves and {} remote accesses over the host link\n",
                        grouped(count("unified.page_moves")),
                        grouped(count("unified.remote_accesses")));
  }
  if (const std::uint64_t retired = count("rtl_sm.warp_instructions"); retired != 0) {
    const std::uint64_t checked = count("rtl_sm.retired_checked");
    text += fmt::format(
        "  {} warp instructions retired on whole RTL SMs, {} compared with the golden simulator\n",
        grouped(retired), checked != 0 ? grouped(checked) : "none");
  }
  return text + describe_checks(run);
}

}  // namespace warpglass::report
