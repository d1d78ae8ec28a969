#include "tools/synthesis/report.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace warpglass::synthesis {
namespace {

double rounded(double value, double parts) { return std::round(value * parts) / parts; }

Report report_of(const GateCost& cost) {
  Report stages = Report::array();
  const auto add = [&](const std::string& name, const Stage& stage) {
    stages.push_back({{"name", name},
                      {"flip_flops", stage.flip_flops},
                      {"depth", stage.depth},
                      {"ends_in", stage.deepest}});
  };
  for (const Stage& stage : cost.stages) add(fmt::format("S{}", stages.size() + 1), stage);
  if (cost.outputs.depth != 0) add("outputs", cost.outputs);
  return {{"gates", cost.gates},
          {"flip_flops", cost.flip_flops},
          {"memory_bits", cost.memory_bits},
          {"depth", cost.depth},
          {"stages", stages}};
}

std::string text_at(const Report& report, const char* key) {
  const Report& value = report.at(key);
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string gates_as_text(const char* goal, const Report& cost) {
  constexpr auto kRow = "    {:<8} {:>10} {:>6}  {}\n";
  std::string text = fmt::format("  mapped for {}: {} gates, {} flip-flops", goal,
                                 text_at(cost, "gates"), text_at(cost, "flip_flops"));
  if (cost.at("memory_bits") != 0)
    text += fmt::format(", {} bits of RAM", text_at(cost, "memory_bits"));
  text += '\n' + fmt::format(kRow, "stage", "flip-flops", "depth", "the longest path ends in");
  for (const Report& stage : cost.at("stages")) {
    text += fmt::format(kRow, text_at(stage, "name"),
                        stage.at("name") == "outputs" ? "" : text_at(stage, "flip_flops"),
                        text_at(stage, "depth"), text_at(stage, "ends_in"));
  }
  return text;
}

std::string cells_as_text(const Report& report) {
  const std::string library = std::filesystem::path(text_at(report, "liberty")).stem();
  const char* const caveat = report.at("memory_bits") != 0 ? ", without the RAMs" : "";
  if (report.at("ns") == 0) {
    return fmt::format("  {}: no timed path, {:.0f} µm²{}\n", library,
                       report.at("area_um2").get<double>(), caveat);
  }
  std::string text =
      fmt::format("  {}: {:.2f} ns, {:.0f} µm², {:.2f} pJ for each {}{}\n    critical path, ns\n",
                  library, report.at("ns").get<double>(), report.at("area_um2").get<double>(),
                  report.at("energy_pj").get<double>(), text_at(report, "energy_of"), caveat);
  for (const Report& step : report.at("critical_path")) {
    const std::string place = text_at(step, "source"), name = text_at(step, "net");
    text += fmt::format(
        "    {:>8}  {}{}{}\n",
        step.at("ns").is_null() ? "" : fmt::format("{:.3f}", step.at("ns").get<double>()), place,
        place.empty() || name.empty() ? "" : "  ", name);
  }
  return text;
}

std::string fpga_as_text(const Report& fpga) {
  std::string text =
      fmt::format("  {}: {} LUTs, {} DSPs, {} block RAMs\n", text_at(fpga, "family"),
                  text_at(fpga, "luts"), text_at(fpga, "dsps"), text_at(fpga, "brams"));
  if (fpga.contains("error")) return text + "    NOT ROUTED\n";
  if (!fpga.contains("mhz")) return text;
  return text + fmt::format("    {} MHz, routed on an {}\n    from {}\n    to   {}\n",
                            text_at(fpga, "mhz"), text_at(fpga, "device"),
                            text_at(fpga, "path_from"), text_at(fpga, "path_to"));
}

std::string check_as_text(const Report& check) {
  const double compared = check.at("compared");
  if (compared == 0) return "  NOT CHECKED against the source, which has no output\n";
  std::string text = fmt::format(
      "  equal to the source for {} clocks of random inputs{}\n", text_at(check, "clocks"),
      compared == 1
          ? ""
          : fmt::format(", in the {:.4g}% of output bits that are known", 100 * compared));
  for (const Report& port : check.at("unchecked")) {
    text += fmt::format("  NOT CHECKED: {}, which is never known\n", port.get<std::string>());
  }
  return text;
}

std::string resets_as_text(const Report& resets) {
  std::string text;
  for (const auto& reset : resets.items()) {
    text += fmt::format("  reset: {}, active {}\n", reset.key(), reset.value().get<std::string>());
  }
  return text;
}

std::string side_by_side(const Report& ours, const Report& theirs) {
  constexpr auto kRow = "  {:<16} {:>12} {:>12} {:>8}\n";
  std::string text = fmt::format(kRow, "", "ours", "yours", "change");
  for (const auto& [title, key] : {std::pair("gates", "/gates"),
                                   {"flip-flops", "/flip_flops"},
                                   {"bits of RAM", "/memory_bits"},
                                   {"stages", "/pipeline_stages"},
                                   {"depth", "/depth"},
                                   {"ns", "/ns"},
                                   {"µm²", "/area_um2"},
                                   {"pJ", "/energy_pj"},
                                   {"LUTs", "/fpga/luts"},
                                   {"DSPs", "/fpga/dsps"},
                                   {"block RAMs", "/fpga/brams"},
                                   {"MHz", "/fpga/mhz"}}) {
    const Report::json_pointer pointer(key);
    if (!ours.contains(pointer) || !theirs.contains(pointer)) continue;
    if (ours[pointer] == 0 && theirs[pointer] == 0) continue;
    const bool needs_path = pointer.back() == "ns" || pointer.back() == "energy_pj";
    if (needs_path && (ours.at("ns") == 0 || theirs.at("ns") == 0)) continue;
    const double before = ours[pointer], after = theirs.at(pointer);
    text += fmt::format(kRow, title, fmt::format("{:.9g}", before), fmt::format("{:.9g}", after),
                        before == 0 ? "" : fmt::format("{:+.1f}%", 100 * (after / before - 1)));
  }
  return text;
}

}  // namespace

Report report_of(const Figures& figures, const Options& options) {
  Report report = report_of(figures.fast);
  report["pipeline_stages"] = figures.fast.stages.size();
  if (figures.small) report["for_area"] = report_of(*figures.small);
  report["resets"] = Report::object();
  for (const auto& [port, is_high] : figures.resets)
    report["resets"][port] = is_high ? "high" : "low";
  if (figures.cells) {
    report.update({{"liberty", options.liberty.string()},
                   {"ns", rounded(figures.cells->ns, 1000)},
                   {"area_um2", rounded(figures.cells->area_um2, 100)},
                   {"energy_pj", rounded(figures.cells->picojoules, 1000)},
                   {"energy_of", figures.cells->is_per_operation ? "operation" : "clock"},
                   {"critical_path", Report::array()}});
    for (const auto& [ns, place, name] : figures.cells->critical_path) {
      report["critical_path"].push_back(
          {{"ns", ns ? Report(rounded(*ns, 1000)) : Report()}, {"source", place}, {"net", name}});
    }
  }
  if (figures.fpga) {
    report["fpga"] = {{"family", options.fpga->name},
                      {"luts", figures.fpga->luts},
                      {"dsps", figures.fpga->dsps},
                      {"brams", figures.fpga->brams}};
  }
  if (figures.routing) {
    report["fpga"].update({{"mhz", rounded(figures.routing->mhz, 10)},
                           {"device", options.fpga->device},
                           {"path_from", figures.routing->from},
                           {"path_to", figures.routing->to}});
  }
  if (!figures.routing_error.empty()) report["fpga"]["error"] = figures.routing_error;
  if (figures.part) {
    report["graph"] = nlohmann::json(figures.part->graph);
    report["instances"] = Report::object();
    for (const auto& [name, part] : figures.part->instances)
      report["instances"][name] = {{"module", part.top}, {"parameters", part.parameters}};
  }
  if (figures.agreement) {
    // Rounded so that 0 means none, and 1 all.
    const double share = figures.agreement->compared;
    report["check"] = {{"clocks", figures.agreement->clocks},
                       {"compared", share < 0.001 ? share : std::floor(share * 1000) / 1000},
                       {"unchecked", figures.agreement->unchecked}};
  }
  return report;
}

std::string as_text(const Report& report) {
  std::string text = resets_as_text(report.at("resets")) +
                     gates_as_text("area", report.at("for_area")) + gates_as_text("speed", report);
  if (report.contains("ns")) text += cells_as_text(report);
  if (report.contains("fpga")) text += fpga_as_text(report["fpga"]);
  if (report.contains("check")) text += check_as_text(report["check"]);
  if (report.contains("ours")) text += side_by_side(report["ours"], report);
  return text;
}

}  // namespace warpglass::synthesis
