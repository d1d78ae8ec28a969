#include "sw/cudart/handover.h"

#include <sys/wait.h>

#include <cstdlib>
#include <iomanip>
#include <sstream>

#include "base/support/files.h"
#include "base/support/process.h"
#include "sw/report/page.h"

namespace warpglass::cudart {
namespace {

std::ostream& operator<<(std::ostream& out, const report::Watch& watch) {
  out << watch.profile << ' ' << watch.statistics << watch.page_file << watch.trace_file
      << watch.debug << watch.script << watch.directory << std::quoted(watch.title) << watch.from
      << ' ' << watch.cycles << ' ' << watch.sms.size();
  for (const unsigned sm : watch.sms) out << ' ' << sm;
  return out;
}

std::istream& operator>>(std::istream& in, report::Watch& watch) {
  std::size_t sms = 0;
  in >> watch.profile >> watch.statistics >> watch.page_file >> watch.trace_file >> watch.debug >>
      watch.script >> watch.directory >> std::quoted(watch.title) >> watch.from >> watch.cycles >>
      sms;
  while (in && watch.sms.size() < sms) in >> watch.sms.emplace_back();
  return in;
}

std::ostream& operator<<(std::ostream& out, const std::vector<std::string>& words) {
  out << ' ' << words.size();
  for (const std::string& word : words) out << std::quoted(word);
  return out;
}

std::istream& operator>>(std::istream& in, std::vector<std::string>& words) {
  std::size_t count = 0;
  for (in >> count; in && words.size() < count;) in >> std::quoted(words.emplace_back());
  return in;
}

}  // namespace

std::string Handover::encode() const {
  std::ostringstream out;
  out << std::quoted(options.gpu) << static_cast<int>(options.engine) << ' ' << options.check << ' '
      << options.threads << ' ' << options.max_cycles << options.rtl_dir << verdict_file << watch
      << options.waves.file << options.waves.from << ' ' << options.waves.cycles << ' '
      << options.waves_sm << ' ' << options.approximate_units << ' ' << options.checks.races << ' '
      << options.checks.uninitialised << ' ' << options.check_retirement << ' ' << options.rtl_sms;
  out << options.l2_trace << options.plugins.size();
  for (const std::filesystem::path& plugin : options.plugins) out << plugin;
  out << options.settings << options.launches.fast_forward << options.launches.detail;
  return out.str();
}

Handover Handover::from_environment() {
  Handover handover;
  const char* text = std::getenv(kHandoverVariable);
  if (text == nullptr) return handover;

  std::istringstream in(text);
  chip::Options& options = handover.options;
  int engine = 0;
  in >> std::quoted(options.gpu) >> engine >> options.check >> options.threads >>
      options.max_cycles >> options.rtl_dir >> handover.verdict_file >> handover.watch >>
      options.waves.file >> options.waves.from >> options.waves.cycles >> options.waves_sm >>
      options.approximate_units >> options.checks.races >> options.checks.uninitialised >>
      options.check_retirement >> options.rtl_sms;
  std::size_t plugins = 0;
  in >> options.l2_trace >> plugins;
  while (in && plugins-- > 0) in >> options.plugins.emplace_back();
  in >> options.settings >> options.launches.fast_forward >> options.launches.detail;
  if (!in) throw InputError("{} is for `warpglass run` to set", kHandoverVariable);
  options.engine = static_cast<chip::Engine>(engine);
  return handover;
}

void Verdict::add_ending(int wait_status) {
  const int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
  if (signal == 0 && status != ExitStatus::kOk) return;  // the runtime has exited with its own
  const int own = shell_status(wait_status);
  report::set_program_status(statistics, own);
  report::set_program_ending(page, own, signal);
}

// One digit, the wave options to the end of that line, the statistics, a zero byte and the page.
void Verdict::write(const std::filesystem::path& file) const {
  write_file(file, std::to_string(static_cast<int>(status)) + wave_options + '\n' + statistics +
                       '\0' + page);
}

Verdict Verdict::read(const std::filesystem::path& file) {
  const std::string text = read_file(file);
  if (text.empty()) return {};
  const std::size_t end = text.find('\n'), zero = text.find('\0');
  return {static_cast<ExitStatus>(text[0] - '0'), text.substr(end + 1, zero - end - 1),
          text.substr(1, end - 1), text.substr(zero + 1), true};
}

}  // namespace warpglass::cudart
