#include "sw/report/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/support/files.h"
#include "sw/report/listing.h"
#include "sw/report/standing.h"

namespace warpglass::report {
namespace {

using Json = nlohmann::ordered_json;

// What keeps a page small, however long the run. The timeline and the series have their own limits.
constexpr std::size_t kMaxKernels = 200, kMaxLaunches = 500, kListingBytes = 3'000'000;
constexpr std::size_t kMaxNameBytes = 400, kMaxChartedKernels = 7;

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json triple(simt::Dim3 size) { return {size.x, size.y, size.z}; }

Json with_figures(Json object, const Figures& figures, unsigned hot) {
  for (const auto& [key, count] : kCounts) object[key] = figures.*count;
  object["warp_cycles"] = figures.warp_cycles() * hot;
  object["issue_cycles"] = figures.issue_cycles * hot;
  object["awaited_cycles"] = figures.awaited_cycles * hot;
  for (unsigned i = 0; i < figures.stalls.size(); ++i) {
    object["stalls"][std::string(trace::kStalls[i].key)] = figures.stalls[i] * hot;
  }
  return object;
}

Json occupancy_json(const Analysis& analysis) {
  Json result = {{"achieved_warps", rounded(analysis.achieved_warps)},
                 {"sms_used", rounded(analysis.sms_used)}};
  if (!analysis.kernel.largest) return result;
  const auto& [grid, block, fit] = *analysis.kernel.largest;
  result.update({{"limiter", analysis.occupancy_limiter},
                 {"warps", fit.blocks * fit.block.warps},
                 {"grid", triple(grid)},
                 {"block", triple(block)},
                 {"shared_bytes", fit.block.shared_bytes},
                 {"blocks_allowed_by",
                  {{"blocks", fit.room.blocks},
                   {"warps", fit.room.warps},
                   {"registers", fit.room.registers}}}});
  if (fit.room.shared_bytes != 0) {
    result["blocks_allowed_by"]["shared_memory"] = fit.room.shared_bytes;
  }
  return result;
}

Json findings_json(const Analysis& analysis, const std::vector<Analysis::Finding>& findings) {
  Json result = Json::array();
  for (const auto& [key, text, line, bar] : findings) {
    result.push_back({{"key", key}, {"text", text}});
    if (!bar.empty()) result.back()["bar"] = bar;
    if (line == nullptr) continue;
    result.back().update({{"file", analysis.kernel.code->files[line->file]}, {"line", line->line}});
  }
  return result;
}

Json kernel_json(const chip::Config& config, const Analysis& analysis) {
  Json uses = Json::object();
  for (const Analysis::Use& use : analysis.uses) uses[use.name] = use.share;
  return with_figures({{"name", analysis.kernel.code->name},
                       {"launches", analysis.kernel.launches},
                       {"cycles", analysis.cycles},
                       {"running_cycles", analysis.running_cycles},
                       {"limiter", analysis.limits.front().key},
                       {"running_limiter", analysis.limits.back().key},
                       {"verdict", analysis.limits.front().text},
                       {"limits", findings_json(analysis, analysis.limits)},
                       {"findings", findings_json(analysis, analysis.findings)},
                       {"registers", analysis.kernel.code->registers},
                       {"occupancy", occupancy_json(analysis)},
                       {"utilisation", std::move(uses)},
                       {"roofline",
                        {{"arithmetic", analysis.arithmetic.kind},
                         {"operations", std::uint64_t(analysis.arithmetic.operations)},
                         {"peak_operations_per_cycle", analysis.arithmetic.peak_per_cycle},
                         {"dram_bytes", analysis.dram_bytes},
                         {"peak_bytes_per_cycle", rounded(dram_bytes_per_cycle(config))}}},
                       {"traffic", analysis.kernel.traffic}},
                      analysis.total, config.sm.hot_clocks_per_cycle);
}

// An instruction is a row of the page's `columns`, without the zeros at its end.
Json listing_json(const KernelProfile& kernel, const Listing& listing, unsigned hot) {
  Json rows = Json::array();
  for (const std::uint32_t pc : listing.pcs) {
    const isa::Kernel::Line& line = kernel.code->lines[pc];
    const Figures& figures = kernel.instructions[pc];
    Json row = {pc,
                isa::to_string(isa::decode(kernel.code->code[pc])),
                line.file,
                line.line,
                line.ptx,
                figures.issue_cycles * hot,
                figures.awaited_cycles * hot};
    for (const std::uint64_t cycles : figures.stalls) row.push_back(cycles * hot);
    for (const auto& [key, count] : kCounts) row.push_back(figures.*count);
    while (row.back() == 0) row.erase(row.size() - 1);
    rows.push_back(std::move(row));
  }
  Json sources = Json::array();
  for (const auto& [file, lines] : listing.sources) {
    sources.push_back({{"file", file}, {"name", kernel.code->files[file]}, {"lines", lines}});
  }
  return {{"length", kernel.instructions.size()},
          {"instructions", std::move(rows)},
          {"sources", std::move(sources)},
          {"ptx", listing.ptx}};
}

Json columns_json() {
  Json columns = {"pc", "text", "file", "line", "ptx", "issue_cycles", "awaited_cycles"};
  for (const trace::StallInfo& stall : trace::kStalls) columns.push_back(stall.key);
  for (const auto& [key, count] : kCounts) columns.push_back(key);
  return columns;
}

// A span is four numbers. A wait: its reason, cycles, pc and cause. An issue: kIssue, or one more
// for the second of a pair; latency; pc; and the lanes that are not active.
Json timeline_json(const KernelTimeline& timeline) {
  std::vector<std::vector<std::uint32_t>> spans(timeline.lives.size());
  for (const KernelTimeline::Span& span : timeline.spans) {
    std::vector<std::uint32_t>& own = spans[span.life];
    if (span.kind == KernelTimeline::kIssue) {
      own.insert(own.end(), {span.kind + 1 - span.cycles, span.latency, span.pc, ~span.detail});
    } else {
      own.insert(own.end(), {span.kind, span.cycles, span.pc, span.detail});
    }
  }
  Json warps = Json::array();
  for (std::size_t i = 0; i < spans.size(); ++i) {
    if (spans[i].empty()) continue;
    const auto& [slot, launch, block, index, start] = timeline.lives[i];
    warps.push_back({slot, launch + 1, simt::to_string(block), index, start, spans[i]});
  }
  return {{"sm", timeline.sm}, {"is_cut", timeline.is_cut}, {"warps", std::move(warps)}};
}

Json series_json(const Series& series, const Analyses& kernels) {
  const auto cut = [&series](const auto& bins) {
    Json result = Json::array();
    for (std::size_t i = 0; i < series.bins(); ++i) result.push_back(std::round(bins[i] * 16) / 16);
    return result;
  };
  Json result = {{"bin_cycles", series.bin_cycles()},
                 {"cycles", series.cycles()},
                 {"starts", cut(series.starts())},
                 {"kernels", Json::array()},
                 {"counters", Json::object()}};
  for (const Series::Bins& bins : series.warp_cycles()) result["warp_cycles"].push_back(cut(bins));
  for (std::size_t i = 0; i < std::min(kernels.size(), kMaxChartedKernels); ++i) {
    const auto& all = series.warp_cycles_by_kernel();
    const auto found = all.find(kernels[i]->kernel.number);
    result["kernels"].push_back(cut(found != all.end() ? found->second : Series::Bins()));
  }
  for (const auto& [name, bins] : series.counters()) result["counters"][name] = cut(bins);
  return result;
}

Json kernels_json(const PageContents& contents) {
  const auto shown =
      std::span(contents.kernels).first(std::min(contents.kernels.size(), kMaxKernels));
  Lister lister(contents.watch.directory);
  Json result = Json::array();
  std::size_t room = kListingBytes;
  for (const auto& analysis : shown) {
    const KernelProfile& kernel = analysis->kernel;
    Json entry = kernel_json(contents.config, *analysis);
    entry["name"] = kernel.code->name.substr(0, kMaxNameBytes);
    // A busier kernel may take twice its share of what is left.
    const Listing listing =
        lister.list(kernel, std::min(room, 2 * room / (shown.size() - result.size() + 1)));
    entry["listing"] = listing_json(kernel, listing, contents.config.sm.hot_clocks_per_cycle);
    room -= std::min(room, dump(entry["listing"], -1).size());
    entry["timeline"] = timeline_json(contents.timeline.of(kernel.number));
    result.push_back(std::move(entry));
  }
  return result;
}

Json launches_json(const Run& run) {
  Json result = Json::array();
  for (const chip::KernelRecord& launch :
       std::span(run.kernels).first(std::min(run.kernels.size(), kMaxLaunches))) {
    result.push_back({{"name", launch.name.substr(0, kMaxNameBytes)},
                      {"grid", triple(launch.grid)},
                      {"block", triple(launch.block)},
                      {"fast_forwarded", launch.fast_forwarded},
                      {"cycles", launch.cycles},
                      {"warp_instructions", launch.warp_instructions}});
  }
  return result;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  unsigned bits = 0, count = 0;
  for (const unsigned char byte : bytes) {
    bits = bits << 8 | byte;
    for (count += 8; count >= 6;) text += kDigits[bits >> (count -= 6) & 63];
  }
  if (count != 0) text += kDigits[bits << (6 - count) & 63];
  return text.append((4 - text.size() % 4) % 4, '=');
}

Json frame_json(const Frame& frame) {
  Json result = {{"pictures", Json::array()}, {"steps", Json::array()}};
  for (const auto& [name, png] : frame.pictures) {
    result["pictures"].push_back({{"name", name}, {"png", base64(png)}});
  }
  for (const Frame::Step& step :
       std::span(frame.steps).first(std::min(frame.steps.size(), kMaxKernels))) {
    Json stages = Json::object();
    for (const auto& [name, share] : step.stages) stages[name] = rounded(share);
    result["steps"].push_back({{"name", step.name.substr(0, kMaxNameBytes)},
                               {"cycles", step.cycles},
                               {"stages", std::move(stages)},
                               {"counts", step.counts}});
  }
  return result;
}

Json page_json(const PageContents& contents) {
  const Run& run = contents.run;
  const chip::Config& config = contents.config;
  Json stalls = Json::array();
  for (const auto& [key, meaning] : trace::kStalls) {
    stalls.push_back({{"key", key}, {"meaning", meaning}});
  }
  std::uint64_t launches = 0;
  for (const chip::KernelRecord& launch : run.kernels) launches += launch.launches;
  const Standing standing = standing_of(run);
  return {{"title", contents.watch.title},
          {"engine", kEngineNames[static_cast<unsigned>(run.engine)]},
          {"outcome", standing.key},
          {"standing", standing.text},
          {"has_stopped", run.outcome != "ok"},
          {"program_status", run.program_status ? Json(*run.program_status) : Json()},
          {"message", contents.tracker.failure()},
          {"message_origin", contents.tracker.failure_origin() * config.sm.hot_clocks_per_cycle},
          {"checks", describe_checks(run)},
          {"replaced_files", contents.replaced_files},
          {"chip",
           {{"name", config.name},
            {"description", config.description},
            {"settings", contents.settings},
            {"sms", config.sms},
            {"warps", config.sm.warps},
            {"schedulers", config.sm.schedulers},
            {"hot_mhz", config.sm.hot_mhz},
            {"hot_clocks_per_cycle", config.sm.hot_clocks_per_cycle},
            {"dram_bytes_per_cycle", dram_bytes_per_cycle(config)}}},
          {"totals",
           {{"cycles", run.totals.cycles},
            {"warp_instructions", run.totals.warp_instructions},
            {"checked_lane_ops", run.totals.checked_lane_ops},
            {"differing_lane_ops", differing_results(run)},
            {"launches", launches},
            {"kernels", contents.kernels.size()}}},
          {"counters", run.counters},
          {"stalls", std::move(stalls)},
          {"columns", columns_json()},
          {"kernels", kernels_json(contents)},
          {"launches", launches_json(run)},
          {"series", series_json(contents.series, contents.kernels)},
          {"frame", frame_json(contents.frame)}};
}

// With no `<` in it, nothing in a name can end the script element that holds it.
std::string without_markup(const std::string& json) {
  std::string result;
  result.reserve(json.size());
  for (const char letter : json) {
    letter == '<' ? result += "\\u003c" : result += letter;
  }
  return result;
}

}  // namespace

// In page.html, {{NAME}} stands for the file of that name, and {{data}} for the run.
std::string make_page(const PageContents& contents) {
  const std::filesystem::path folder = share_dir() / "report";
  const std::string frame = read_file(folder / "page.html");
  std::string page;
  std::size_t copied = 0;
  for (std::size_t open = 0; (open = frame.find("{{", copied)) != std::string::npos;) {
    const std::size_t close = frame.find("}}", open);
    const std::string name = frame.substr(open + 2, close - open - 2);
    page += frame.substr(copied, open - copied);
    page +=
        name == "data" ? without_markup(dump(page_json(contents), -1)) : read_file(folder / name);
    copied = close + 2;
  }
  return page + frame.substr(copied);
}

void set_program_ending(std::string& page, int status, int signal) {
  const std::size_t element = page.find("<script id=\"data\"");
  if (element == std::string::npos) return;
  const std::size_t begin = page.find('>', element) + 1, size = page.find('<', begin) - begin;
  Json data = Json::parse(std::string_view(page).substr(begin, size));
  data["program_status"] = status;
  if (signal != 0) data["signal"] = fmt::format("signal {} ({})", signal, strsignal(signal));
  if (status != 0 && data["has_stopped"] == false) {
    const Standing standing = failed_with(status);
    data["outcome"] = standing.key;
    data["standing"] = standing.text;
  }
  page.replace(begin, size, without_markup(dump(data, -1)));
}

std::string profile_json(const chip::Config& config, const Analyses& kernels) {
  const unsigned hot = config.sm.hot_clocks_per_cycle;
  Figures total;
  Json list = Json::array();
  for (const auto& analysis : kernels) {
    total += analysis->total;
    Json entry = kernel_json(config, *analysis);
    Json& lines = entry["lines"] = Json::array();
    for (const LineFigures& line : analysis->lines) {
      if (line.warp_cycles() + line.warp_instructions == 0) continue;
      lines.push_back(with_figures(
          {{"file", analysis->kernel.code->files[line.file]}, {"line", line.line}}, line, hot));
    }
    list.push_back(std::move(entry));
  }
  return dump({{"totals", with_figures(Json::object(), total, hot)}, {"kernels", std::move(list)}},
              2);
}

}  // namespace warpglass::report
