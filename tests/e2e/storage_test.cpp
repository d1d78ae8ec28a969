// Outputs and the cache, when the disk fills, a run is killed, or runs share them.
#include <chrono>
#include <future>

#include "tests/e2e/warpglass.h"

namespace warpglass::testing {
namespace {

namespace fs = std::filesystem;

// A user with an empty cache, and one small program.
struct Home : TemporaryDir {
  Home() {
    write_file(path() / "one.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n");
  }

  // `before` is shell text, which ends where the command should stand.
  ProcessResult run(const std::string& before, const std::string& options = "") const {
    return run_process({{"sh", "-c", before + " \"$0\" run --engine model one.cu " + options,
                         install_dir() / "bin" / "warpglass"},
                        {"XDG_CACHE_HOME=" + path().string()},
                        path()});
  }
};

// Writing past this size fails, as it does on a full disk. The unit is 512 bytes.
std::string disk_of(unsigned blocks) {
  return "trap '' XFSZ; ulimit -f " + std::to_string(blocks) + "; exec";
}

TEST_CASE("neither a full disk nor a kill spoils the cache, and two runs may fill it at once") {
  const Home home;
  CHECK(home.run(disk_of(8)).status == 2);
  CHECK(home.run("timeout -s KILL 0.1").status == 128 + 9);
  auto other = std::async(std::launch::async, [&] { return home.run(""); });
  CHECK(home.run("").status == 0);
  CHECK(other.get().status == 0);

  SECTION("an output that does not fit leaves the old one as it was") {
    write_file(home.path() / "page.html", "old");
    CHECK(home.run(disk_of(8), "--report page.html").status == 2);
    CHECK(read_file(home.path() / "page.html") == "old");
    for (const fs::path& file : fs::directory_iterator(home.path()))
      CHECK(file.extension() != ".part");
  }
}

TEST_CASE("the cache drops what has gone unused the longest") {
  const Home home;
  const fs::path units = home.path() / "warpglass" / "units";
  create_directories(units);
  for (const int days : {1, 2, 3}) {
    const fs::path file = units / std::to_string(days);
    write_file(file, std::string(1 << 20, 'x'));
    last_write_time(file, fs::file_time_type::clock::now() - std::chrono::days(days));
  }
  CHECK(home.run("WARPGLASS_CACHE_MB=2").status == 0);
  CHECK(exists(units / "1"));
  CHECK(!exists(units / "2"));
  CHECK(!exists(units / "3"));
}

}  // namespace
}  // namespace warpglass::testing
