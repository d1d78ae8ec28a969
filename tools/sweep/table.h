// A sweep's results, as CSV and as a picture.
#pragma once

#include "tools/sweep/job.h"

namespace warpglass::sweep {

struct Row {
  Cells labels, results;

  // Empty if it has no such column.
  std::string operator[](const std::string& column) const;
};

// A column for everything that any row has.
std::string to_csv(const std::vector<Row>& rows);

// An SVG picture of the column `metric`. Along the label `axis` it is a line for each set of the
// other labels; with no axis, or too many lines, it is a bar for each row.
std::string to_plot(const std::vector<Row>& rows, const std::string& metric,
                    const std::string& axis);

}  // namespace warpglass::sweep
