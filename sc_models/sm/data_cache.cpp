// Hits, misses and fills of an SM's cache.
#include "sc_models/sm/data_cache.h"

namespace warpglass::memory {

SectorMask DataCache::Line::filling() const {
  SectorMask sectors = 0;
  for (unsigned i = 0; i < kSectorsPerLine; ++i) sectors |= SectorMask{fills[i] != nullptr} << i;
  return sectors;
}

void DataCache::Line::set_fill(SectorMask sectors, Packet* packet) {
  for (const unsigned sector : isa::each_bit(sectors)) fills[sector] = packet;
}

DataCache::DataCache(const Shape& shape, Packet::Client client, Link& link)
    : shape_(shape),
      client_(client),
      link_(link),
      tags_(shape.kb, shape.ways, shape.replacement),
      lines_(std::make_unique_for_overwrite<Line[]>(tags_.lines())) {}

void DataCache::resize(unsigned kb) {
  shape_.kb = kb;
  tags_ = TagArray(kb, shape_.ways, shape_.replacement);
  lines_ = std::make_unique_for_overwrite<Line[]>(tags_.lines());
}

bool DataCache::load(const LineRequest& request, Cycle now) {
  const TagArray::Slot slot = tags_.find(request.line);
  Line* line = line_at(slot);
  if (line != nullptr && line->valid.covers(request.bytes)) {
    tags_.touch(slot);
    request.part.load(line->data.data());
    ++counts_.hits;
    return true;
  }

  const ByteMask absent = line != nullptr ? ~line->valid : ~ByteMask{};
  const SectorMask filling = line != nullptr ? line->filling() : 0;
  const SectorMask missing = (request.bytes & absent).sectors();
  const bool merges = (missing & ~filling) == 0;
  if (!merges && (misses_in_flight_ >= shape_.misses || !link_.has_credit())) return false;

  if (line != nullptr) {
    tags_.touch(slot);
  } else {
    line = &allocate(slot.set, request.line, request.part.is_local, now);
  }
  if (merges) {
    ++counts_.merged_misses;
  } else {
    const SectorMask sectors = request.sectors & absent.sectors() & ~filling;
    // What is dirty goes first, so that the reply holds it.
    if ((line->dirty.sectors() & sectors) != 0) write_back(*line, request.line, now);
    line->set_fill(sectors, &link_.send(Packet::Kind::kRead, client_, request.line,
                                        ByteMask::of_sectors(sectors), now));
    ++misses_in_flight_;
    ++counts_.misses;
  }
  load_or_wait(request, *line, missing);
  return true;
}

// Sorts the lanes by where their sector will come from.
void DataCache::load_or_wait(const LineRequest& request, const Line& line, SectorMask missing) {
  const auto wait = [](Packet* packet, const Part& part) {
    packet->waiting.push_back(part);
    ++part.transaction->unfinished_parts;
  };
  Packet* const first = line.fills[std::countr_zero(missing)];
  bool one_source = missing == request.bytes.sectors();
  for (const unsigned sector : isa::each_bit(missing)) one_source &= line.fills[sector] == first;
  if (one_source) return wait(first, request.part);

  std::array<isa::LaneMask, kSectorsPerLine> lanes{};
  for (const unsigned lane : isa::each_bit(request.part.lanes)) {
    lanes[request.part.offset(lane) / kSectorBytes] |= isa::lane_bit(lane);
  }
  for (unsigned sector = 0; sector < kSectorsPerLine; ++sector) {
    Part part = request.part;
    part.lanes = lanes[sector];
    if (part.lanes == 0) continue;
    if ((missing >> sector & 1) != 0) {
      wait(line.fills[sector], part);
    } else {
      part.load(line.data.data());
    }
  }
}

void DataCache::fill(const Packet& packet) {
  --misses_in_flight_;
  if (kb() == 0) return;  // it was resized meanwhile
  Line* line = line_at(tags_.find(packet.line));
  if (line == nullptr) return;
  SectorMask attached = 0;
  for (unsigned i = 0; i < kSectorsPerLine; ++i)
    attached |= SectorMask{line->fills[i] == &packet} << i;
  const ByteMask bytes = ByteMask::of_sectors(attached);
  bytes.copy(line->data.data(), packet.data.data());
  line->valid |= bytes;
  line->set_fill(attached, nullptr);
}

bool DataCache::store_local(const LineRequest& request, Cycle now) {
  const TagArray::Slot slot = tags_.find(request.line);
  Line* line = line_at(slot);
  if (line != nullptr) {
    tags_.touch(slot);
  } else if (link_.has_credit()) {  // for the victim
    line = &allocate(slot.set, request.line, true, now);
  } else {
    return false;
  }
  const LineData before = line->data;
  request.part.store(line->data.data());
  if (!line->valid.covers(request.bytes) ||
      request.bytes.differ(before.data(), line->data.data())) {
    ++counts_.changes;
  }
  line->is_local = true;
  line->valid |= request.bytes;
  line->dirty |= request.bytes;
  line->set_fill(request.bytes.sectors(), nullptr);
  return true;
}

void DataCache::store_global(const Packet& write, L1Stores& policy, Cycle now) {
  const TagArray::Slot slot = tags_.find(write.line);
  Line* line = line_at(slot);
  switch (policy.on_store({write.line, write.bytes, line != nullptr})) {
    case L1Stores::Action::kDropLine: return drop(write.line, kAllSectors);
    case L1Stores::Action::kDropSectors: return drop(write.line, write.bytes.sectors());
    case L1Stores::Action::kUpdateIfPresent: break;
    case L1Stores::Action::kAllocate:
      if (line != nullptr) tags_.touch(slot);
      if (line == nullptr) line = &allocate(slot.set, write.line, false, now);
  }
  if (line == nullptr) return;
  write.bytes.copy(line->data.data(), write.data.data());
  line->valid |= write.bytes;
  line->set_fill(write.bytes.sectors(), nullptr);
}

void DataCache::drop(std::uint64_t line, SectorMask sectors) {
  const TagArray::Slot slot = tags_.find(line);
  if (!slot) return;
  Line& held = lines_[slot.index];
  held.valid &= ~ByteMask::of_sectors(sectors);
  held.set_fill(sectors, nullptr);
  if (!held.valid.any() && held.filling() == 0) tags_.erase(slot);
}

bool DataCache::evict(std::uint64_t start, std::uint64_t bytes, Cycle now) {
  bool was_dirty = false;
  for (unsigned index = 0; kb() != 0 && index < tags_.lines(); ++index) {
    const TagArray::Slot slot = {.index = index};
    if (!tags_.occupied(slot) || tags_.line_in(slot) - start >= bytes) continue;
    const std::uint64_t address = tags_.line_in(slot);
    if (Line& line = *line_at(slot); line.dirty.any()) {
      write_back(line, address, now);
      was_dirty = true;
    }
    tags_.erase(tags_.find(address));
  }
  return was_dirty;
}

void DataCache::overlay_dirty(std::uint64_t line, LineData& data) const {
  if (kb() == 0) return;
  if (const TagArray::Slot slot = tags_.find(line)) {
    lines_[slot.index].dirty.copy(data.data(), lines_[slot.index].data.data());
  }
}

// Invalidation takes effect here, when a line is next looked at.
DataCache::Line* DataCache::line_at(TagArray::Slot slot) {
  if (!slot) return nullptr;
  Line& line = lines_[slot.index];
  prefetch(line.data);
  if (line.epoch != epoch_ && !line.is_local) reset(line, false);
  return &line;
}

DataCache::Line& DataCache::allocate(unsigned set, std::uint64_t address, bool is_local,
                                     Cycle now) {
  const TagArray::Slot slot = tags_.make_room(set);
  Line& line = lines_[slot.index];
  if (tags_.occupied(slot) && (line.epoch == epoch_ || line.is_local)) {
    ++counts_.evictions;
    if (line.dirty.any()) write_back(line, tags_.line_in(slot), now);
  }
  tags_.insert(slot, address);
  reset(line, is_local);
  return line;
}

void DataCache::reset(Line& line, bool is_local) const {
  line.valid = line.dirty = ByteMask{};
  line.fills = {};
  line.epoch = epoch_;
  line.is_local = is_local;
}

void DataCache::write_back(Line& line, std::uint64_t address, Cycle now) {
  link_.send(Packet::Kind::kWrite, Packet::Client::kUncached, address, line.dirty, now).data =
      line.data;
  line.dirty = ByteMask{};
  ++counts_.write_backs;
}

}  // namespace warpglass::memory
