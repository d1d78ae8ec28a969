// An octet is lanes 4o to 4o + 3 (its low quad) and the same plus 16 (its high quad), and owns one
// 8x8x4 problem. The low quad holds rows 0-3 of A and C and columns 0-3 of B; the high quad, 4-7.
#include "tb/pins/tensor_routing.h"

namespace warpglass::units {
namespace {

// The 4x4 block of an octet's result that one product makes.
class Block {
 public:
  Block(isa::Operation operation, unsigned n)
      : f16_(operation.mods.type == isa::Type::kF16),
        step_(operation.mods.mode & isa::kMmaStepMask),
        octet_(f16_ ? n / 2 : n),
        quad_(n % 2) {}

  bool f16() const { return f16_; }

  // An FP16 product takes a quad's four rows; an FP32 product takes two from each quad.
  unsigned row(unsigned i) const {
    return f16_ ? 4 * quad_ + i : 4 * (i / 2) + 2 * (step_ % 2) + i % 2;
  }
  unsigned column(unsigned j) const { return 4 * (f16_ ? step_ % 2 : step_ / 2) + j; }

  // The octet's lanes, numbered 0 to 7.
  unsigned lane(unsigned member) const { return 16 * (member / 4) + 4 * octet_ + member % 4; }

  // FP16: a lane holds a whole row of the block. FP32: it holds half a row, in register j % 2.
  unsigned accumulator_lane(unsigned i, unsigned j) const {
    return lane(f16_ ? row(i) : 4 * (i / 2) + 2 * (j / 2) + i % 2);
  }

 private:
  bool f16_;
  unsigned step_, octet_, quad_;
};

std::uint32_t half_at(const isa::RowPair& fragment, unsigned lane, unsigned index) {
  return fragment[index / 2][lane] >> (16 * (index % 2)) & 0xffff;
}

// Copies row `index` of A, or column `index` of B, to two words. One lane holds it, unless the
// fragment is transposed: then each lane of that quad holds one element.
void gather_vector(const isa::RowPair& fragment, bool transposed, const Block& block,
                   unsigned index, std::uint32_t* words) {
  for (unsigned word = 0; word < 2; ++word) {
    if (transposed) {
      const unsigned lane = block.lane(4 * (index / 4)) + 2 * word;
      words[word] = half_at(fragment, lane, index % 4) | half_at(fragment, lane + 1, index % 4)
                                                             << 16;
    } else {
      words[word] = fragment[word][block.lane(index)];
    }
  }
}

}  // namespace

void gather_tensor_product(isa::Operation operation, unsigned n, const isa::Operands& in,
                           std::uint32_t* a, std::uint32_t* b, std::uint32_t* c) {
  const Block block(operation, n);
  const bool a_transposed = (operation.mods.mode & isa::kMmaAColumnMajor) != 0;
  const bool b_transposed = (operation.mods.mode & isa::kMmaBRowMajor) != 0;
  const isa::RowPair& accumulator = in.sources[2];
  for (unsigned i = 0; i < 4; ++i) {
    gather_vector(in.sources[0], a_transposed, block, block.row(i), a + 2 * i);
    gather_vector(in.sources[1], b_transposed, block, block.column(i), b + 2 * i);
    for (unsigned j = 0; j < 4; ++j) {
      const unsigned lane = block.accumulator_lane(i, j);
      c[4 * i + j] = block.f16() ? half_at(accumulator, lane, j) : accumulator[j % 2][lane];
    }
  }
}

void scatter_tensor_product(isa::Operation operation, unsigned n, const std::uint32_t* d,
                            isa::Results& out) {
  const Block block(operation, n);
  for (unsigned i = 0; i < 4; ++i) {
    for (unsigned j = 0; j < 4; j += 2) {
      const unsigned lane = block.accumulator_lane(i, j);
      const std::uint32_t left = d[4 * i + j], right = d[4 * i + j + 1];
      if (block.f16()) {
        out.d[j / 2][lane] = (left & 0xffff) | right << 16;
      } else {
        out.d[0][lane] = left;
        out.d[1][lane] = right;
      }
    }
  }
}

}  // namespace warpglass::units
