// Reading presets and chip files.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "base/support/errors.h"
#include "base/support/files.h"
#include "base/support/text.h"
#include "base/support/toml_file.h"
#include "sc_models/chip/chip_file.h"

namespace warpglass::chip {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxChipFileBytes = 1 << 20;
constexpr unsigned kMaxExtends = 16;

fs::path preset_file(std::string_view name) {
  return share_dir() / "presets" / fmt::format("{}.toml", name);
}

// A name without .toml or a slash is a preset's.
fs::path find_chip(const std::string& gpu, const fs::path& relative_to) {
  if (gpu.ends_with(".toml") || gpu.find('/') != std::string::npos) return relative_to / gpu;
  const std::vector<std::string> presets = preset_names();
  if (std::ranges::find(presets, gpu) != presets.end()) return preset_file(gpu);
  throw InputError("unknown chip {}; the nearest preset is {} (there are {}, or give a FILE.toml)",
                   gpu, nearest(gpu, presets), fmt::join(presets, ", "));
}

// As --set would spell it.
std::string value_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  if (const auto* list = node.as_array()) {
    std::vector<std::string> items;
    for (const toml::node& item : *list) items.push_back(value_text(item));
    return fmt::format("{}", fmt::join(items, ","));
  }
  std::ostringstream text;
  node.visit([&text](const auto& value) { text << value; });
  return text.str();
}

// Runs `action`, and puts the node's place before any error.
template <typename Action>
auto at(const fs::path& file, const toml::node& node, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError("{}:{}: {}", file.string(), node.source().begin.line, error.what());
  }
}

void apply_table(const fs::path& file, const toml::table& table, const std::string& prefix,
                 const Settings& keys) {
  for (const auto& entry : table) {
    const toml::node& node = entry.second;
    const std::string name = prefix + std::string(entry.first.str());
    if (const auto* inner = node.as_table()) {
      apply_table(file, *inner, name + ".", keys);
    } else if (name != "extends") {
      std::string value = value_text(node);
      if (name == "sfu.tables" && !value.empty()) value = file.parent_path() / value;
      at(file, node, [&] { keys.set(name, value); });
    }
  }
}

void apply_file(const fs::path& file, const Settings& keys, unsigned depth) {
  const toml::table table = read_toml(file, kMaxChipFileBytes);
  if (const toml::node* base = table.get("extends")) {
    const fs::path base_file = at(file, *base, [&] {
      if (depth == kMaxExtends) throw InputError("over {} files extend each other", kMaxExtends);
      fs::path found = find_chip(value_text(*base), file.parent_path());
      if (!fs::exists(found)) throw InputError("there is no file {}", found.string());
      return found;
    });
    apply_file(base_file, keys, depth + 1);
  }
  apply_table(file, table, "", keys);
}

void validate(const Config& config) {
  sm::validate(config.sm);
  memory::validate(config.memory);
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(share_dir() / "presets")) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

Config read_chip_file(const std::string& gpu) {
  Config config;
  const fs::path file = find_chip(gpu, {});
  config.name = file.stem();
  const Settings keys = keys_of(config);
  keys.set_defaults();
  apply_file(file, keys, 0);
  return config;
}

Config load_config(const std::string& gpu, const std::vector<std::string>& settings) {
  Config config = read_chip_file(gpu);
  const Settings keys = settings.empty() ? Settings() : keys_of(config);
  for (const std::string& setting : settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw InputError("--set {}: expected KEY=VALUE", setting);
    keys.set(setting.substr(0, equals), setting.substr(equals + 1));
  }
  if (config.core_is_hot) config.memory.core_mhz = config.sm.hot_mhz;
  try {
    validate(config);
  } catch (const InputError& error) {
    throw InputError("{}: {}", gpu, error.what());
  }
  return config;
}

}  // namespace warpglass::chip
