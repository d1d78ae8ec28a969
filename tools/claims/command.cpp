#include "tools/claims/command.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/support/errors.h"
#include "tools/claims/meter.h"

namespace warpglass::claims {
namespace {

using Json = nlohmann::ordered_json;

constexpr auto kRow = "    {:<48} {:>10} {:>13} {:>9}  {}\n";
constexpr std::size_t kColumns = 100;

std::vector<Claim> chosen_claims(const Request& request) {
  std::vector<Claim> claims = read_table(request.table);
  std::vector<std::string> known;
  for (const Claim& claim : claims) {
    if (known.empty() || known.back() != claim.id) known.push_back(claim.id);
  }
  for (const std::string& id : request.ids) {
    if (std::ranges::count(known, id) == 0) {
      throw InputError("there is no {}; there are {}", id, fmt::join(known, " "));
    }
  }
  std::erase_if(claims, [&](const Claim& claim) {
    return !request.ids.empty() && std::ranges::count(request.ids, claim.id) == 0;
  });
  return claims;
}

void print_paragraph(const std::string& label, const std::string& text) {
  if (text.empty()) return;
  std::istringstream words(label + text);
  std::string line = "   ";
  for (std::string word; words >> word; line += ' ' + word) {
    if (line.size() + word.size() >= kColumns) fmt::print("{}\n", std::exchange(line, "   "));
  }
  fmt::print("{}\n", line);
}

void print_claim(const Claim& claim, const std::vector<Value>& measured, bool shows_commands) {
  fmt::print("\n{:<3} {}\n", claim.id, claim.title);
  for (std::size_t i = 0; i < measured.size(); ++i) {
    const Figure& figure = claim.figures[i];
    const char* verdict = figure.is_met_by(measured[i]) ? "ok"
                          : figure.is_checked           ? "MISSED"
                                                        : "differs";
    fmt::print(kRow, figure.what, figure.published.empty() ? "-" : figure.published,
               figure.expectation(), to_text(measured[i]), verdict);
    if (!shows_commands) continue;
    fmt::print("        {}\n", figure.measure);
    if (!figure.over.empty()) fmt::print("        over {}\n", figure.over);
    if (figure.scale != 1) fmt::print("        times {}\n", figure.scale);
  }
  print_paragraph("Size: ", claim.size);
  print_paragraph("Erratum: ", claim.erratum);
  print_paragraph("", claim.note);
  std::fflush(stdout);
}

Json describe_claim(const Claim& claim, const std::vector<Value>& measured) {
  Json figures = Json::array();
  for (std::size_t i = 0; i < measured.size(); ++i) {
    const Figure& figure = claim.figures[i];
    figures.push_back({{"what", figure.what},
                       {"published", figure.published},
                       {"expected", figure.expectation()},
                       {"measured", std::visit([](const auto& v) { return Json(v); }, measured[i])},
                       {"met", figure.is_met_by(measured[i])},
                       {"checked", figure.is_checked},
                       {"measure", figure.measure},
                       {"over", figure.over},
                       {"scale", figure.scale}});
  }
  return {{"id", claim.id},           {"title", claim.title}, {"size", claim.size},
          {"erratum", claim.erratum}, {"note", claim.note},   {"figures", std::move(figures)}};
}

}  // namespace

std::filesystem::path table_file(const std::string& name) {
  return share_dir() / "microbenchmarks" / (name + ".toml");
}

int measure_table(const Request& request) {
  const std::vector<Claim> claims = chosen_claims(request);
  Meter meter(absolute(request.table).parent_path(), request.settings);
  if (!request.json) fmt::print(kRow, "", "published", "expected", "measured", "");
  Json described = Json::array();
  unsigned checked = 0, missed = 0;
  for (const Claim& claim : claims) {
    std::vector<Value> measured;
    for (const Figure& figure : claim.figures) {
      measured.push_back(meter.measure(figure));
      checked += figure.is_checked ? 1 : 0;
      missed += figure.is_checked && !figure.is_met_by(measured.back()) ? 1 : 0;
    }
    if (!request.json) print_claim(claim, measured, request.shows_commands);
    described.push_back(describe_claim(claim, measured));
  }
  if (request.json) {
    const Json document = {
        {"format", 1}, {"checked", checked}, {"missed", missed}, {"claims", described}};
    fmt::print("{}\n", document.dump(2));
  } else {
    fmt::print("\n{} of {} figures are met.\n", checked - missed, checked);
  }
  return missed == 0 ? 0 : 1;
}

}  // namespace warpglass::claims
