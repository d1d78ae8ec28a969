// Reading a --report page: its data, and what a browser makes of it.
#pragma once

#include <unistd.h>

#include <nlohmann/json.hpp>
#include <string>

#include "tests/e2e/warpglass.h"

namespace warpglass::testing {

inline nlohmann::json data_of(const std::string& page) {
  const std::size_t start = page.find('>', page.find("<script id=\"data\"")) + 1;
  return nlohmann::json::parse(page.substr(start, page.find("</script>", start) - start));
}

inline bool has_browser() { return run_process({{"sh", "-c", "command -v chromium"}}).status == 0; }

// The document once its scripts have run, without them.
inline std::string as_drawn(const std::string& page) {
  const TemporaryDir dir;
  write_file(dir.path() / "page.html", page);
  Words browser = {"chromium",
                   "--headless",
                   "--disable-gpu",
                   "--disable-quic",
                   "--no-first-run",
                   "--disable-background-networking",
                   "--disable-component-update",
                   "--disable-sync",
                   "--user-data-dir=" + (dir.path() / "profile").string(),
                   "--dump-dom",
                   dir.path() / "page.html"};
  if (geteuid() == 0) browser.emplace_back("--no-sandbox");
  const std::string drawn = run_process({browser}).out;
  return drawn.substr(0, drawn.find("<script id=\"data\""));
}

}  // namespace warpglass::testing
