// The code of one rising edge: the flip-flops, with each wire computed as late as it can be.
#pragma once

#include <deque>
#include <limits>
#include <string>
#include <vector>

#include "tb/schedule/code.h"

namespace warpglass::schedule {

// A statement of combinational logic.
struct Gate {
  std::string scope, text;
  Variables writes;  // and what it reads of a variable that a later gate assigns again
  Variables mentions;
  std::string enable;       // of an `if`: a condition on registers, without which it does nothing
  bool is_watched = false;  // it prints, or is a latch, so each evaluation matters
  bool settles = false;     // it runs after each edge, since something outside can see it
};

class Edge {
 public:
  Edge(const std::vector<Logic>& flip_flops, const Variables& resets);

  // Takes the gates last first, so that all the readers of each are in place. It leaves out one
  // that nothing reads or watches.
  void place(const Gate& gate);

  std::vector<Run> runs() const;

 private:
  using Moment = std::pair<std::size_t, int>;  // a stretch, and a time in it
  using Enables = std::set<std::string>;       // conditions, as text

  static constexpr Moment kNever{std::numeric_limits<std::size_t>::max(), 0};

  // A statement of flip-flops, with the gates that have been put into it; or gates alone.
  struct Block {
    std::size_t stretch;
    int time;
    std::string text;
    Enables enables;  // it does nothing unless one holds; none if it always may

    Moment moment() const { return {stretch, time}; }
  };

  // Blocks of one instance that follow each other.
  struct Stretch {
    std::string scope;
    std::deque<Block> blocks;
  };

  bool is_enable(const Statement& statement) const;
  void note_needs(const Statement& flip_flop, const Variables& resets, Moment moment);
  void note_needs(const Variables& reads, const Enables& enables);
  Enables need_of(const Gate& gate) const;
  std::string with_enable_known(const Block& block) const;
  Moment deadline_of(const Variables& reads) const;
  Block* move_to_readers(const Gate& gate, const std::set<Block*>& readers);
  Block& put_before(Moment deadline, std::size_t stretch, const Enables& enables,
                    const std::string& text);

  std::deque<Stretch> stretches_;
  std::map<Variable, std::set<Block*>> readers_;
  std::map<Variable, Enables> needs_;        // a wire matters only if one of these holds
  std::map<Variable, Moment> first_change_;  // of each register
  Variables needed_early_;
  std::vector<const Gate*> early_gates_;  // they run before any flip-flop; last first
};

// Adds a statement to the last run, or to a new one if that is of another instance.
void append(std::vector<Run>& runs, const std::string& scope, const std::string& text);

}  // namespace warpglass::schedule
