#include "base/isa/operation.h"

namespace warpglass::isa {
namespace {

// c holds the level, the bias or the gradients. Those of a third coordinate follow the handle in b.
Widths texture_widths(const Modifiers& mods) {
  const unsigned coordinates = coordinates_of(mods.geometry());
  const unsigned a = std::bit_ceil(coordinates + (is_layered(mods.geometry()) ? 1 : 0));
  const auto how = mods.mode_as<TextureMode>();
  if (how == TextureMode::kGradient)
    return {words_of(mods.type), {a, coordinates > 2 ? 4U : 2U, 4}};
  const bool has_level = how != TextureMode::kBase && how < TextureMode::kGatherR;
  return {words_of(mods.type), {a, 2, has_level ? 1U : 0U}};
}

// As if every operand were in use.
Widths full_widths(const Operation& operation) {
  const Modifiers& mods = operation.mods;
  const unsigned data = words_of(mods.type);
  const unsigned address = mods.space == Space::kGeneric || mods.space == Space::kGlobal ? 2 : 1;
  switch (operation.opcode) {
    case Opcode::IMAD:
      if (mods.mode_as<MultiplyMode>() == MultiplyMode::kWide) return {2, {1, 1, 2}};
      break;
    case Opcode::IPA: return {1, {2, 2, 1}};
    case Opcode::LD:
    case Opcode::ST:
    case Opcode::ATOM:
    case Opcode::RED:
      return {data, {address, data, mods.mode_as<AtomicMode>() == AtomicMode::kCas ? data : 0}};
    case Opcode::TEX: return texture_widths(mods);
    case Opcode::MATCH: return {1, {data, 0, 1}};
    case Opcode::S2R: return {data, {}};
    default: break;
  }
  switch (info(operation.opcode).unit()) {
    case Unit::kFp64:
    case Unit::kTensor: return {2, {2, 2, 2}};
    case Unit::kConvert: return {data, {words_of(mods.from), 0, 0}};
    default: return {1, {1, 1, 1}};
  }
}

}  // namespace

Widths widths(const Operation& operation) {
  const OpcodeInfo& row = info(operation.opcode);
  Widths result = full_widths(operation);
  if (!row.uses('d')) result.d = 0;
  for (unsigned i = 0; i < 3; ++i) {
    if (!row.uses("abc"[i])) result.sources[i] = 0;
  }
  return result;
}

}  // namespace warpglass::isa
