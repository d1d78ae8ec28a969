#include "tools/synthesis/by_block.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

namespace warpglass::synthesis {
namespace {

// Those that the options did not ask for are in no report.
constexpr std::array kSums = {"/gates",     "/flip_flops", "/memory_bits", "/area_um2",
                              "/fpga/luts", "/fpga/dsps",  "/fpga/brams"};
constexpr std::array kMaxima = {"/depth", "/ns"};

class BlockSummer {
 public:
  BlockSummer(const units::Design& top,
              const std::function<Report(const units::Design&)>& measure_own) {
    const auto part_of = [&](const units::Design& design) -> const Part& {
      if (!parts_.contains(design)) take_apart(design, measure_own(design));
      return parts_.at(design);
    };
    for (const auto& [design, path] : deepest_paths(top, part_of)) {
      owns_[design].update({{"depth", path.depth}, {"deepest_path", path.steps}});
    }
  }

  const Report& sum(const units::Design& design) {
    if (const auto known = sums_.find(design); known != sums_.end()) return known->second;
    const Report& own = owns_.at(design);
    Report total = {{"module", design.top}, {"parameters", design.parameters}};
    for_each_figure(own, kSums, [&](const Pointer& at) { total[at] = own[at]; });
    for_each_figure(own, kMaxima, [&](const Pointer& at) { total[at] = own[at]; });
    Report parts = Report::array();
    total["deepest_path"] = own.at("deepest_path");
    std::map<units::Design, unsigned> counts;
    for (const auto& [name, inner] : parts_.at(design).instances) ++counts[inner];
    for (const auto& [inner, count] : counts) {
      Report part = sum(inner);
      part["count"] = count;
      if (part.at("depth") > total.at("depth")) total["deepest_path"] = part.at("deepest_path");
      add(part, total);
      parts.push_back(part);
    }
    total["own"] = own;
    total["parts"] = parts;
    return sums_[design] = total;
  }

 private:
  using Pointer = Report::json_pointer;

  void take_apart(const units::Design& design, Report report) {
    Part& part = parts_[design] = {nlohmann::json(report.at("graph")).get<PathGraph>()};
    for (const auto& [name, inner] : report.at("instances").items())
      part.instances[name] = {inner.at("module"), inner.at("parameters")};
    report.erase("graph");
    report.erase("instances");
    owns_[design] = std::move(report);
  }

  static void for_each_figure(const Report& report, const auto& keys, const auto& visit) {
    for (const char* key : keys) {
      if (report.contains(Pointer(key))) visit(Pointer(key));
    }
  }

  static void add(const Report& part, Report& total) {
    const std::uint64_t count = part.at("count");
    for_each_figure(part, kSums, [&](const Pointer& at) {
      total[at] =
          part[at].is_number_float()
              ? Report(total[at].get<double>() + part[at].get<double>() * double(count))
              : Report(total[at].get<std::uint64_t>() + part[at].get<std::uint64_t>() * count);
    });
    for_each_figure(part, kMaxima,
                    [&](const Pointer& at) { total[at] = std::max(total[at], part[at]); });
  }

  std::map<units::Design, Part> parts_;
  std::map<units::Design, Report> owns_, sums_;
};

struct Column {
  const char *title, *key;
  bool is_sum;
  int decimals;
};
constexpr Column kColumns[] = {{"gates", "/gates", true, 0},
                               {"flip-flops", "/flip_flops", true, 0},
                               {"bits of RAM", "/memory_bits", true, 0},
                               {"depth", "/depth", false, 0},
                               {"ns", "/ns", false, 2},
                               {"µm²", "/area_um2", true, 0},
                               {"LUTs", "/fpga/luts", true, 0}};

std::string rows_of(const Report& block, unsigned level, std::uint64_t count) {
  std::string text = fmt::format(
      "  {:<26} {:>5}", std::string(2 * level, ' ') + std::string(block.at("module")), count);
  for (const auto& [title, key, is_sum, decimals] : kColumns) {
    const Report::json_pointer at(key);
    if (!block.contains(at)) continue;
    text +=
        fmt::format(" {:>11.{}f}", block[at].get<double>() * double(is_sum ? count : 1), decimals);
  }
  text += '\n';
  for (const Report& part : block.at("parts")) {
    text += rows_of(part, level + 1, count * part.at("count").get<std::uint64_t>());
  }
  return text;
}

}  // namespace

std::vector<std::string> sm_parts() {
  return {// The blocks
          "block_manager", "front_end", "dispatch_unit", "operand_stage", "execute_stage",
          "execution_pipe", "service_buses", "control_stage", "branch_unit", "barrier_unit",
          "shuffle_unit", "special_unit", "load_store_unit", "l1_cache",
          // The datapaths, and their lanes
          "int32_unit", "fp32_unit", "fp64_unit", "fp16_unit", "convert_unit", "sfu_unit",
          "int32_lane", "fp_fma", "fp_compare", "convert_lane", "sfu_lane"};
}

Report report_by_block(const units::Design& top,
                       const std::function<Report(const units::Design&)>& measure_own) {
  return BlockSummer(top, measure_own).sum(top);
}

std::string as_table_of_blocks(const Report& report) {
  std::string text = fmt::format("  {:<26} {:>5}", "block", "count");
  for (const Column& column : kColumns) {
    if (!report.contains(Report::json_pointer(column.key))) continue;
    text += fmt::format(" {:>11}", column.title);
  }
  text += '\n' + rows_of(report, 0, 1) +
          "  A row counts all its instances, and the rows that are indented below it. Its depth\n"
          "  is that of the paths that end in it, wherever they start; its ns stops at its ports.\n"
          "  The area is without the RAMs.\n\n  the deepest path, with the gates so far:\n";
  for (const Report& step : report.at("deepest_path"))
    text += fmt::format("    {}\n", step.get<std::string>());
  return text;
}

}  // namespace warpglass::synthesis
