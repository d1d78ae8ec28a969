// The picture of a sweep.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <set>

#include "tools/sweep/table.h"

namespace warpglass::sweep {
namespace {

// Okabe and Ito's, which colour-blind readers can tell apart. Their vermilion marks a failure.
constexpr std::array kColours = {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#000000"};
constexpr std::array kDashes = {"none", "7 4", "2 3"};
constexpr const char* kFailureColour = "#d55e00";
constexpr double kLetter = 7.5, kLine = 20, kMargin = 20, kTop = 50, kWide = 560, kHigh = 320;

std::string svg_text(double x, double y, std::string_view text, const char* anchor = "start",
                     const char* colour = "#222") {
  std::string escaped;
  for (const char letter : text) {
    const bool is_markup = letter == '<' || letter == '>' || letter == '&';
    if (is_markup) escaped += fmt::format("&#{};", int{letter});
    if (!is_markup) escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)", x,
                     y + 4, anchor, colour, escaped) +
         '\n';
}

std::string svg_picture(double width, double height, const std::string& title,
                        const std::string& body) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{:.0f}" height="{:.0f}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<g font-size="15" font-weight="bold">{}</g>
{}</svg>
)",
      width, height, svg_text(kMargin, kMargin, title), body);
}

std::size_t place_in(std::vector<std::string>& list, const std::string& item) {
  const std::size_t place = std::ranges::find(list, item) - list.begin();
  if (place == list.size()) list.push_back(item);
  return place;
}

double width_of(const std::vector<std::string>& texts) {
  return kLetter * double(std::ranges::max(texts, {}, &std::string::size).size());
}

class Plot {
 public:
  Plot(const std::vector<Row>& rows, const std::string& metric) : rows_(rows), metric_(metric) {
    double most = 0;
    for (const Row& row : rows) {
      most = std::max(most, value_of(row));
      for (const auto& [name, text] : row.labels) {
        if (text != rows.front()[name]) varied_.insert(name);
      }
    }
    // The axis runs from zero, in at most five steps of 1, 2 or 5 times a power of ten.
    step_ = most > 0 ? std::pow(10, std::floor(std::log10(most / 5))) : 1;
    step_ *= most <= 5 * step_ ? 1 : most <= 10 * step_ ? 2 : most <= 25 * step_ ? 5 : 10;
    steps_ = std::max(1, int(std::ceil(most / step_)));
  }

  // Empty if there would be too many to tell apart.
  std::string lines(const std::string& axis) const {
    std::vector<std::string> places, names;
    for (const Row& row : rows_) place_in(places, row[axis]), place_in(names, name_of(row, axis));
    if (names.size() > kColours.size() * kDashes.size()) return "";

    constexpr double kLeft = 80, kBottom = kTop + kHigh, kLegend = kLeft + kWide + kMargin;
    const auto x_of = [&](std::size_t place) {
      return kLeft + kWide * (double(place) + 0.5) / double(places.size());
    };
    std::string body = svg_text(kLeft + kWide / 2, kBottom + 2 * kLine, axis, "middle");
    for (int step = 0; step <= steps_; ++step) {
      const double y = kBottom - kHigh * step / steps_;
      body += fmt::format(R"(<path d="M{} {:.1f}h{}" stroke="#ddd"/>)", kLeft, y, kWide);
      body += svg_text(kLeft - 8, y, fmt::format("{:.9g}", step * step_), "end");
    }
    const auto every =
        std::size_t((width_of(places) + kLetter) * double(places.size()) / kWide) + 1;
    for (std::size_t place = 0; place < places.size(); place += every) {
      body += svg_text(x_of(place), kBottom + kLine - 4, places[place], "middle");
    }

    std::vector<std::string> paths(names.size());
    std::vector<bool> joins(names.size());
    for (const Row& row : rows_) {
      const std::size_t line = place_in(names, name_of(row, axis));
      const double x = x_of(place_in(places, row[axis])), y = kBottom - kHigh * share_of(row);
      if (is_ok(row)) {
        paths[line] += fmt::format("{}{:.1f} {:.1f}", joins[line] ? 'L' : 'M', x, y);
        body += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5" fill="{}"/>)", x, y,
                            kColours[line % kColours.size()]);
      } else {
        body += svg_text(x, kBottom - 8 - 12 * double(line), "× " + row["outcome"], "middle",
                         kColours[line % kColours.size()]);
      }
      joins[line] = is_ok(row);
    }
    for (std::size_t line = 0; line < names.size(); ++line) {
      const double y = kTop + kLine * double(line);
      body += fmt::format(
          R"(<path d="M{} {}h24{}" fill="none" stroke-width="2" stroke="{}" stroke-dasharray="{}"/>)",
          kLegend, y, paths[line], kColours[line % kColours.size()],
          kDashes[line / kColours.size()]);
      body += svg_text(kLegend + 30, y, names[line]);
    }
    return svg_picture(kLegend + 30 + width_of(names) + kMargin, kBottom + 3 * kLine,
                       metric_ + " against " + axis, body);
  }

  std::string bars() const {
    std::vector<std::string> names;
    for (const Row& row : rows_) names.push_back(name_of(row, ""));
    const double left = kMargin + width_of(names);
    std::string body;
    double y = kTop;
    for (const Row& row : rows_) {
      const char* const colour = is_ok(row) ? kColours[0] : kFailureColour;
      const double length = kWide * share_of(row);
      body += svg_text(left - 8, y, name_of(row, ""), "end");
      body += fmt::format(R"(<path d="M{:.1f} {}h{:.1f}" stroke-width="14" stroke="{}"/>)", left, y,
                          length, colour);
      body += svg_text(left + length + 6, y,
                       row[metric_] + (is_ok(row) ? "" : " " + row["outcome"]), "start", colour);
      y += kLine;
    }
    return svg_picture(left + kWide + 28 * kLetter, y + kMargin / 2, metric_, body);
  }

 private:
  static bool is_ok(const Row& row) { return row["outcome"] == "ok"; }
  double value_of(const Row& row) const { return std::strtod(row[metric_].c_str(), nullptr); }
  double share_of(const Row& row) const { return value_of(row) / (step_ * steps_); }

  // The first label, and those that differ from row to row.
  std::string name_of(const Row& row, const std::string& except) const {
    std::string name = row.labels.front().second;
    for (const auto& [label, text] : row.labels) {
      if (label == except || label == row.labels.front().first || !varied_.contains(label))
        continue;
      name += label == "gpu" || label == "rtl" ? ", " + text : fmt::format(", {}={}", label, text);
    }
    return name;
  }

  const std::vector<Row>& rows_;
  const std::string& metric_;
  std::set<std::string> varied_;
  double step_;
  int steps_;
};

}  // namespace

std::string to_plot(const std::vector<Row>& rows, const std::string& metric,
                    const std::string& axis) {
  const Plot plot(rows, metric);
  const std::string lines = axis.empty() ? "" : plot.lines(axis);
  return lines.empty() ? plot.bars() : lines;
}

}  // namespace warpglass::sweep
