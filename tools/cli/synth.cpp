#include "tools/cli/synth.h"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <map>
#include <optional>
#include <set>

#include "base/support/cache.h"
#include "base/support/outputs.h"
#include "base/support/text.h"
#include "tb/benches/operations.h"
#include "tb/benches/sm/sm_runner.h"
#include "tb/loader/module_factory.h"
#include "tb/loader/named_modules.h"
#include "tb/loader/recipe.h"
#include "tb/pins/blocks.h"
#include "tb/pins/rtl_dispatch.h"
#include "tools/cli/testbed.h"
#include "tools/synthesis/by_block.h"
#include "tools/synthesis/report.h"

namespace warpglass::cli {
namespace {

// Any other name is a module's, which keeps the defaults of its parameters.
units::Design design_named(const std::string& name, const Testbed& testbed, unsigned lanes,
                           const units::SourceTree& tree) {
  if (name == kDispatch) return units::dispatch_design(testbed.dispatch);
  if (const auto* const bench = benches::sm_bench_named(name)) return bench->design(testbed.sm());
  const units::ArithmeticBlock* const block = units::block_named(name);
  if (block != nullptr && !tree.is_users(name)) return {block->module};
  const isa::Unit unit = benches::unit_named(name);
  return unit == isa::Unit::kNone ? units::Design{name} : units::unit_design(unit, lanes);
}

synthesis::Options options_of(const SynthRequest& request) {
  const std::string family = !request.fpga.empty() ? request.fpga : request.route ? "ecp5" : "xc7";
  synthesis::Options options = {request.liberty, synthesis::fpga_family(family), request.route,
                                !request.no_check};
  if (request.route && (options.fpga == nullptr || options.fpga->router.empty())) {
    throw InputError("--route needs --fpga ecp5 or ice40: there is no router here for {}", family);
  }
  if (request.liberty.empty()) options.liberty = synthesis::default_liberty();
  if (request.liberty == "none") options.liberty.clear();
  return options;
}

// Of a design that is all the project's. It is kept in the cache, under all that went into it.
synthesis::Report kept_report(units::Library& library, const units::Design& design,
                              const synthesis::Options& options, const std::string& label) {
  std::string key = synthesis::Report(tool_versions(options)).dump() + options.liberty.string();
  if (!options.liberty.empty()) key += read_file(options.liberty);
  const std::filesystem::directory_iterator scripts(share_dir() / "synthesis");
  for (const auto& script : std::set<std::filesystem::path>(begin(scripts), end(scripts)))
    key += read_file(script);
  key += units::Recipe{design, false, library.rtl().sources().used_by(design.top)}.file_name();
  key += fmt::format(" {} {} {} {} {}", options.fpga != nullptr ? options.fpga->name : "",
                     options.route, options.check, options.cut_at.size(),
                     std::filesystem::last_write_time("/proc/self/exe").time_since_epoch().count());
  const std::filesystem::path kept = cache_dir() / "synthesis" / (digest(key) + ".json");
  synthesis::Report report;
  if (exists(kept)) report = synthesis::Report::parse(read_file(kept), nullptr, false);
  if (!report.is_object()) {
    report = report_of(measure(library.rtl(), design, options, label), options);
    create_directories(kept.parent_path());
    write_file(kept, report.dump());
  }
  note_cache_use(kept);
  return report;
}

// The project's own version of the design, if it has one and that is not the user's.
std::optional<synthesis::Report> ours(const units::Design& design, const Testbed& testbed,
                                      const units::SourceList& theirs,
                                      synthesis::Options options) try {
  const auto is_top = [&](const units::Token& role) { return role.text == design.top; };
  if (std::ranges::none_of(theirs, &units::Source::is_users) ||
      std::ranges::none_of(theirs.back()->roles, is_top)) {
    return std::nullopt;
  }
  units::Library library({.sfu_tables = testbed.options.sfu_tables});
  options.check = false;
  return kept_report(library, design, options, "our " + design.top);
} catch (const InputError& error) {
  fmt::print(stderr, "warpglass: there are no figures of ours to compare with: {}\n", error.what());
  return std::nullopt;
}

// A user who has changed one block waits only for that, and for the blocks around it.
synthesis::Report sm_by_block(units::Library& library, const units::Design& sm,
                              synthesis::Options options) {
  options.cut_at = synthesis::sm_parts();
  return synthesis::report_by_block(sm, [&](const units::Design& part) {
    if (std::ranges::none_of(library.rtl().sources().used_by(part.top), &units::Source::is_users)) {
      return kept_report(library, part, options, part.top);
    }
    return report_of(measure(library.rtl(), part, options, part.top), options);
  });
}

// It has its source's name, so it may replace only another netlist.
void claim_netlist(const std::filesystem::path& file) {
  claim_output(file, "--netlist");
  std::string first_line;
  if (!std::getline(std::ifstream(file), first_line)) return;
  if (first_line.starts_with("/* Generated by Yosys")) return;
  throw InputError("--netlist {}: this would overwrite a source file; choose another folder",
                   file.string());
}

// With the parameters that it was made for, so that it can stand in for its source under --rtl.
void write_netlist(std::string text, const units::Design& design,
                   const std::filesystem::path& folder) {
  std::string parameters;
  for (const auto& [name, value] : design.parameters) {
    parameters +=
        fmt::format("{}parameter int {} = {}", parameters.empty() ? "" : ", ", name, value);
  }
  const std::string header = "module " + design.top;
  text.insert(text.find(header) + header.size(), " #(" + parameters + ") ");
  write_file(folder / (design.top + ".sv"), text);
}

}  // namespace

int synth(const SynthRequest& request) {
  const synthesis::Options options = options_of(request);
  if (!options.liberty.empty()) read_file(options.liberty);  // refuses a missing one at once
  units::named_modules().insert(request.names.begin(), request.names.end());
  const Testbed testbed =
      load_testbed(request.gpu, request.settings, request.rtl_dir, request.names);
  units::Library library(testbed.options);
  units::SourceTree& tree = library.rtl().sources();

  const std::vector<std::string> names =
      request.names.empty() ? named_units({}, testbed) : request.names;
  std::vector<units::Design> designs;
  for (const std::string& name : names) {
    designs.push_back(design_named(name, testbed, request.lanes, tree));
    tree.used_by(designs.back().top);  // refuses an unknown name before any long work
    if (name == kWholeSm && (request.route || !request.netlist_dir.empty())) {
      throw InputError("sm is synthesized by block: name one of those for --route or --netlist");
    }
    if (request.netlist_dir.empty()) continue;
    std::filesystem::create_directories(request.netlist_dir);
    claim_netlist(request.netlist_dir / (designs.back().top + ".sv"));
  }
  announce_users_files(library, designs);

  const std::map<std::string, std::string> versions = tool_versions(options);
  std::string tools;
  for (const auto& [tool, version] : versions) tools += fmt::format(", {} {}", tool, version);
  if (!request.json) fmt::print("with{}\n", tools.substr(1));

  std::string unrouted;
  synthesis::Report all = {{"format", 1}, {"tools", versions}};
  for (std::size_t at = 0; at < designs.size(); ++at) {
    std::fflush(stdout);
    const units::Design& design = designs[at];
    synthesis::Report report = {
        {"name", names[at]}, {"module", design.top}, {"parameters", design.parameters}};
    if (names[at] == kWholeSm) {
      report.update(sm_by_block(library, design, options));
      if (!request.json) fmt::print("sm\n{}", synthesis::as_table_of_blocks(report));
      all["designs"].push_back(report);
      continue;
    }
    const synthesis::Figures figures = measure(library.rtl(), design, options, design.top);
    report.update(report_of(figures, options));
    if (!request.netlist_dir.empty()) write_netlist(figures.verilog, design, request.netlist_dir);
    if (const auto other = ours(design, testbed, tree.used_by(design.top), options)) {
      report["ours"] = *other;
    }
    if (!request.json) {
      fmt::print("{}\n{}", units::Recipe{design}.describe(), synthesis::as_text(report));
    }
    all["designs"].push_back(report);
    if (!figures.routing_error.empty()) unrouted += '\n' + figures.routing_error;
  }
  if (request.json) {
    fmt::print("{}\n", all.dump(2, ' ', false, synthesis::Report::error_handler_t::replace));
  }
  std::fflush(stdout);
  if (!unrouted.empty()) throw InputError("{}", unrouted.substr(1));
  return 0;
}

}  // namespace warpglass::cli
