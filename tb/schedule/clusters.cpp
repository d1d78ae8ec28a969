#include "tb/schedule/clusters.h"

#include <algorithm>
#include <map>
#include <utility>

#include "tb/schedule/wires.h"

namespace warpglass::schedule {
namespace {

using Graph = std::vector<std::vector<std::size_t>>;

// What each statement needs. Those that assign one variable need each other, and so do a statement
// that reads it half-way and the one that assigns it next.
Graph needs_of(const std::vector<Statement>& logic) {
  Graph needs(logic.size());
  std::map<Variable, std::size_t> last_writer;
  std::map<Variable, std::vector<std::size_t>> readers;  // since then
  for (std::size_t i = 0; i < logic.size(); ++i) {
    for (const Variable read : mentions_in(logic[i].text())) {
      if (const auto writer = last_writer.find(read); writer != last_writer.end())
        needs[i].push_back(writer->second);
      readers[read].push_back(i);
    }
    for (const Variable wire : written_by(logic[i])) {
      for (const std::size_t earlier : std::exchange(readers[wire], {i})) {
        needs[i].push_back(earlier);
        needs[earlier].push_back(i);
      }
      last_writer[wire] = i;
    }
  }
  return needs;
}

// Tarjan's strongly connected components, which it finds in the order wanted here.
class Components {
 public:
  explicit Components(const Graph& graph) : graph_(graph), lowest_(graph.size(), kUnseen) {
    for (std::size_t node = 0; node < graph.size(); ++node) visit(node);
  }

  Graph found;

 private:
  static constexpr std::size_t kUnseen = 0, kDone = ~std::size_t{0};

  void visit(std::size_t node) {
    if (lowest_[node] != kUnseen) return;
    stack_.push_back(node);
    const std::size_t depth = lowest_[node] = stack_.size();
    for (const std::size_t next : graph_[node]) {
      visit(next);
      lowest_[node] = std::min(lowest_[node], lowest_[next]);
    }
    if (lowest_[node] != depth) return;
    std::vector<std::size_t>& members =
        found.emplace_back(stack_.begin() + std::ptrdiff_t(depth - 1), stack_.end());
    stack_.resize(depth - 1);
    for (const std::size_t member : members) lowest_[member] = kDone;
    std::ranges::sort(members);
  }

  const Graph& graph_;
  std::vector<std::size_t> lowest_, stack_;
};

}  // namespace

std::vector<Cluster> clusters_of(std::vector<Statement> logic) {
  const Graph needs = needs_of(logic);
  const Components components(needs);
  std::vector<Cluster> clusters;
  for (const std::vector<std::size_t>& members : components.found) {
    Cluster& cluster = clusters.emplace_back();
    for (const std::size_t member : members) {
      cluster.writes.merge(written_by(logic[member]));
      cluster.reads.merge(mentions_in(logic[member].text()));
      cluster.statements.push_back(std::move(logic[member]));
    }
    std::erase_if(cluster.reads, [&](Variable read) { return cluster.writes.contains(read); });
  }
  return clusters;
}

}  // namespace warpglass::schedule
