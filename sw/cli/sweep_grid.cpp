#include "sw/cli/sweep_grid.h"

#include <algorithm>
#include <ranges>

#include "sc_models/chip/config.h"
#include "sc_models/units/loader/sources.h"
#include "sw/cli/program_cache.h"
#include "sw/cli/testbed.h"
#include "sw/support/errors.h"
#include "sw/support/text.h"

namespace warpglass::cli {
namespace {

constexpr std::size_t kMaxSweepJobs = 1'000'000;

// One value of one dimension, or one of each of several.
struct GridPoint {
  sweep::Cells labels;
  Strings arguments;
  std::string inputs;  // changes with the files that it reads
};
using Dimension = std::vector<GridPoint>;

void check_size(std::uint64_t jobs) {
  if (jobs > kMaxSweepJobs) throw InputError("a sweep has at most {} runs", kMaxSweepJobs);
}

// An empty dimension changes nothing.
Dimension operator*(const Dimension& outer, const Dimension& inner) {
  if (inner.empty()) return outer;
  check_size(outer.size() * inner.size());
  Dimension product;
  for (const GridPoint& first : outer) {
    for (const GridPoint& second : inner) {
      GridPoint& both = product.emplace_back(first);
      std::ranges::copy(second.labels, std::back_inserter(both.labels));
      std::ranges::copy(second.arguments, std::back_inserter(both.arguments));
      both.inputs += second.inputs;
    }
  }
  return product;
}

Dimension program_points(const SweepRequest& request) {
  const Flags flags = Flags::preprocessor(request.include_dirs, request.definitions);
  Dimension points;
  for (const std::string& program : request.programs) {
    GridPoint& point = points.emplace_back(GridPoint{{{"program", program}}, {"run", program}});
    point.inputs = digest(
        read_file(is_source(program) ? cached_executable({program}, flags).string() : program));
    for (const std::string& dir : request.include_dirs) point.arguments.push_back("-I" + dir);
    for (const std::string& macro : request.definitions) point.arguments.push_back("-D" + macro);
  }
  return points;
}

Dimension unit_points(const SweepRequest& request) {
  Dimension points;
  for (const std::string& unit : request.units) {
    points.push_back({{{"program", "verify " + unit}}, {"verify"}});
    if (unit != "all") points.back().arguments.push_back(named_units({unit}).front());
  }
  return points;
}

Dimension seed_points(const Strings& items) {
  Dimension points;
  for (const std::string& item : items) {
    const std::optional<NumberRange> range = parse_range(item);
    if (!range) throw InputError("--seeds {}: expected a number, or a range such as 1-100", item);
    check_size(range->last - range->first);
    for (std::uint64_t i = 0; i <= range->last - range->first; ++i) {
      const std::string seed = std::to_string(range->first + i);
      points.push_back({{{"seed", seed}}, {"--seed=" + seed}});
    }
  }
  return points;
}

// A folder that cannot be used is a student's result, and so a row like any other.
Dimension rtl_points(const Strings& folders) {
  Dimension points;
  for (const std::string& folder : folders) {
    std::string contents;
    try {
      for (const std::filesystem::path& file : units::rtl_files_in(folder)) {
        contents += file.string() + digest(read_file(file));
      }
    } catch (const InputError& error) {
      contents = error.what();
    }
    points.push_back({{{"rtl", folder}}, {"--rtl=" + folder}, digest(contents)});
  }
  return points;
}

// A key or value that no chip has is refused here. One that only some others rule out is a row.
Dimension key_points(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos || equals + 1 == setting.size()) {
    throw InputError("--set {}: expected KEY=VALUE[,VALUE...]", setting);
  }
  const std::string key = setting.substr(0, equals), values = setting.substr(equals + 1);
  chip::Config config;
  const Settings keys = keys_of(config);
  Dimension points;
  for (const auto& part : std::views::split(values, ',')) {
    const std::string shown(part.begin(), part.end());
    std::string value = shown;
    std::ranges::replace(value, ':', ',');  // in a value that is itself a list
    keys.set(key, value);
    points.push_back({{{key, shown}}, {"--set=" + key + '=' + value}});
    if (!config.sfu_tables.empty()) points.back().inputs = digest(read_file(config.sfu_tables));
  }
  return points;
}

Dimension chip_points(const Strings& gpus) {
  Dimension points;
  for (const std::string& gpu : gpus) {
    chip::Config config = chip::load_config(gpu);
    const Settings keys = keys_of(config);
    std::string values;
    for (const Settings::Key& key : keys.keys()) values += key.get() + '\n';
    points.push_back({{{"gpu", gpu}}, {"--gpu=" + gpu}, digest(values)});
  }
  return points;
}

}  // namespace

SweepGrid sweep_grid(const SweepRequest& request) {
  SweepGrid grid;
  Dimension variations = Dimension(1) * rtl_points(request.rtl_dirs);
  for (const std::string& setting : request.settings) {
    const Dimension values = key_points(setting);
    if (grid.axis.empty() && values.size() > 1) grid.axis = values.front().labels.front().first;
    variations = variations * values;
  }
  const auto on_chips = [&](const Dimension& subjects, const std::string& usual_gpu) {
    return subjects * chip_points(request.gpus.empty() ? Strings{usual_gpu} : request.gpus) *
           variations;
  };
  Strings program_arguments = {"--"};
  std::ranges::copy(request.arguments, std::back_inserter(program_arguments));
  const Dimension verifications = on_chips(unit_points(request), "gv100") *
                                  seed_points(request.seeds) *
                                  Dimension{{{}, request.verify_options}};
  const Dimension runs = on_chips(program_points(request), "gf100") *
                         Dimension{{{}, request.run_options}} * Dimension{{{}, program_arguments}};

  for (const Dimension* points : {&runs, &verifications}) {
    for (const GridPoint& point : *points) {
      grid.jobs.push_back({point.labels, point.arguments,
                           digest(point.inputs + shell_command(point.arguments)) + ".json"});
    }
  }
  return grid;
}

}  // namespace warpglass::cli
