#include "tools/cli/sweep_grid.h"

#include <algorithm>
#include <ranges>

#include "base/support/errors.h"
#include "base/support/outputs.h"
#include "base/support/text.h"
#include "sc_models/chip/chip_file.h"
#include "sc_models/memory/plugin.h"
#include "tb/loader/sources.h"
#include "tools/cli/plugins.h"
#include "tools/cli/program_cache.h"
#include "tools/cli/testbed.h"

namespace warpglass::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxSweepJobs = 1'000'000;
constexpr std::size_t kMaxRtlFolderBytes = 64 << 20;

// One value of one dimension, or one of each of several.
struct GridPoint {
  sweep::Cells labels;
  Strings arguments;
  std::string inputs;  // changes with the files that it reads in place; a copy's name does itself
  sweep::Cells copies;
  std::string refusal;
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
      std::ranges::copy(second.copies, std::back_inserter(both.copies));
      both.inputs += second.inputs;
      both.refusal += second.refusal;
    }
  }
  return product;
}

// Returns the path of the copy, which messages will call `original`.
std::string keep_copy(const fs::path& file, const std::string& original, bool is_program,
                      GridPoint& point, sweep::Inputs& inputs) {
  const fs::path name = file.filename();
  std::string copy = inputs.keep({{name, {read_file(file), is_program}}}) / name;
  point.copies.emplace_back(copy, original);
  return copy;
}

// What the user built stays where it is, since it may find other files from its own place.
std::string binary_for(const std::string& given, const fs::path& built, GridPoint& point,
                       sweep::Inputs& inputs) {
  if (built == fs::absolute(given)) {
    point.inputs += inputs.watch_binary(given);
    return given;
  }
  point.inputs += inputs.watch_libraries(built);
  return keep_copy(built, given, true, point, inputs);
}

// It loads the plug-ins, so that the chips' keys take their policies.
GridPoint common_to_programs(const SweepRequest& request, sweep::Inputs& inputs) {
  GridPoint point{{}, request.run_options, inputs.watch_arguments(request.arguments)};
  std::vector<fs::path> libraries;
  for (const std::string& plugin : request.plugins) {
    libraries.push_back(plugin_library(plugin));
    point.arguments.push_back("--plugin=" + binary_for(plugin, libraries.back(), point, inputs));
  }
  memory::load_plugins(libraries);
  point.arguments.emplace_back("--");
  std::ranges::copy(request.arguments, std::back_inserter(point.arguments));
  return point;
}

Dimension program_points(const SweepRequest& request, sweep::Inputs& inputs) {
  const Flags flags = Flags::preprocessor(request.include_dirs, request.definitions);
  Dimension points;
  for (const std::string& program : request.programs) {
    GridPoint& point = points.emplace_back(GridPoint{{{"program", program}}});
    const fs::path built =
        is_source(program) ? cached_executable({program}, flags) : fs::absolute(program);
    point.arguments = {"run", binary_for(program, built, point, inputs)};
    for (const std::string& dir : request.include_dirs) point.arguments.push_back("-I" + dir);
    for (const std::string& macro : request.definitions) point.arguments.push_back("-D" + macro);
  }
  return points;
}

Dimension unit_points(const SweepRequest& request) {
  Dimension points;
  for (const std::string& unit : request.units) {
    points.push_back({{{"program", "verify " + unit}}, {"verify"}});
    if (unit != "all") points.back().arguments.push_back(named_benches({unit}).front());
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

// The files of RTL, and if one fills a memory from a file, whatever else lies inside the folder.
sweep::Copies copies_of_rtl(const fs::path& folder, const std::vector<fs::path>& files,
                            const sweep::Inputs& inputs) {
  sweep::Copies copies;
  std::size_t bytes = 0;
  const auto copy = [&](const fs::path& file) -> const std::string& {
    const auto [entry, is_new] = copies.try_emplace(file.lexically_relative(folder));
    if (is_new) bytes += (entry->second.bytes = read_file(file, kMaxRtlFolderBytes)).size();
    if (bytes <= kMaxRtlFolderBytes) return entry->second.bytes;
    throw InputError("{}: the folder is over the limit of {} bytes", folder.string(),
                     kMaxRtlFolderBytes);
  };
  bool reads_files = false;
  for (const fs::path& file : files)
    reads_files |= copy(file).find("$readmem") != std::string::npos;
  if (!reads_files) return copies;
  for (const fs::path& file : inputs.files_in(folder)) {
    if (*canonical(file).lexically_relative(canonical(folder)).begin() != "..") copy(file);
  }
  return copies;
}

// A folder that cannot be used is a student's result, and so a row like any other.
GridPoint rtl_point(const std::string& folder, sweep::Inputs& inputs) {
  GridPoint point{{{"rtl", folder}}, {"--rtl=" + folder}};
  std::vector<fs::path> files;
  try {
    files = units::rtl_files_in(folder);
  } catch (const InputError& error) {
    point.refusal = error.what();
    return point;
  }
  std::ranges::for_each(files, note_input);  // which stops the sweep, if one is also its output
  try {
    const std::string copy = inputs.keep(copies_of_rtl(folder, files, inputs));
    point.arguments = {"--rtl=" + copy};
    point.copies = {{copy, folder}};
  } catch (const InputError& error) {
    point.refusal = error.what();
  }
  return point;
}

// A key or value that no chip has is refused here. One that only some others rule out is a row.
Dimension key_points(const std::string& setting, sweep::Inputs& inputs) {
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
    GridPoint& point = points.emplace_back(GridPoint{{{key, shown}}});
    if (!config.sfu_tables.empty()) value = keep_copy(value, value, false, point, inputs);
    point.arguments = {fmt::format("--set={}={}", key, value)};
  }
  return points;
}

// The runs get one file with every key, in place of the chip's and those that it extends.
GridPoint chip_point(const std::string& gpu, sweep::Inputs& inputs) {
  GridPoint point{{{"gpu", gpu}}};
  chip::load_config(gpu);  // for its checks
  chip::Config config = chip::read_chip_file(gpu);
  config.description.clear();
  if (std::string& tables = config.sfu_tables; !tables.empty()) {
    const fs::path copy = inputs.keep({{"tables", {read_file(tables)}}}) / "tables";
    tables = ".." / copy.lexically_relative(inputs.store());
  }
  const Settings keys = keys_of(config);
  std::string text;
  for (const Settings::Key& key : keys.keys())
    text += fmt::format("{:?} = {:?}\n", key.name, key.get());
  const std::string name = config.name + ".toml", copy = inputs.keep({{name, {text}}}) / name;
  point.arguments = {"--gpu=" + copy};
  point.copies.emplace_back(copy, gpu);
  return point;
}

// It does not depend on where the records lie, so that they can be moved.
std::string record_name(const GridPoint& point, const std::string& product,
                        const std::string& store) {
  Strings words = {product, point.inputs, point.refusal};
  for (std::string word : point.arguments) {
    if (const std::size_t at = word.find(store); at != word.npos) word.erase(at, store.size());
    words.push_back(word);
  }
  for (const auto& [copy, original] : point.copies) words.push_back(original);
  return digest(shell_command(words)) + ".json";
}

}  // namespace

SweepGrid sweep_grid(const SweepRequest& request, sweep::Inputs& inputs) {
  const std::string product = inputs.watch_product(), store = inputs.store();
  const GridPoint common = common_to_programs(request, inputs);
  SweepGrid grid;
  Dimension folders;
  for (const std::string& folder : request.rtl_dirs) folders.push_back(rtl_point(folder, inputs));
  Dimension variations = Dimension(1) * folders;
  for (const std::string& setting : request.settings) {
    const Dimension values = key_points(setting, inputs);
    if (grid.axis.empty() && values.size() > 1) grid.axis = values.front().labels.front().first;
    variations = variations * values;
  }
  const auto on_chips = [&](const Dimension& subjects, const std::string& usual_gpu) {
    if (subjects.empty()) return subjects;
    Dimension chips;
    for (const std::string& gpu : request.gpus.empty() ? Strings{usual_gpu} : request.gpus) {
      chips.push_back(chip_point(gpu, inputs));
    }
    return subjects * chips * variations;
  };
  const Dimension verifications = on_chips(unit_points(request), "gv100") *
                                  seed_points(request.seeds) *
                                  Dimension{{{}, request.verify_options}};
  const Dimension runs = on_chips(program_points(request, inputs), "gf100") * Dimension{common};

  for (const Dimension* points : {&runs, &verifications}) {
    for (const GridPoint& point : *points) {
      grid.jobs.push_back({point.labels, point.arguments, record_name(point, product, store),
                           point.copies, point.refusal});
    }
  }
  return grid;
}

}  // namespace warpglass::cli
