#include "tools/cli/gpus.h"

#include <fmt/core.h>

#include <algorithm>

#include "sc_models/chip/config.h"

namespace warpglass::cli {
namespace {

void list_presets() {
  for (const std::string& name : chip::preset_names()) {
    fmt::print("{:<8}{}\n", name, chip::load_config(name).description);
  }
}

void list_keys(chip::Config config) {
  const Settings settings = keys_of(config);
  std::size_t width = 0;
  for (const Settings::Key& key : settings.keys()) width = std::max(width, key.name.size());
  for (const Settings::Key& key : settings.keys()) {
    fmt::print("{:<{}}  {:<12} {:<14} {}\n", key.name, width, key.get(), key.unit, key.meaning);
  }
}

}  // namespace

int gpus(const GpusRequest& request) {
  request.gpu.empty() ? list_presets()
                      : list_keys(chip::load_config(request.gpu, request.settings));
  return 0;
}

}  // namespace warpglass::cli
