// Which of a user's RTL files took part in a run. The list belongs to the process, since a program
// that resets its device has several chips in turn.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace warpglass::units {

// The file is part of an instance that has been made.
void note_used_file(const std::string& path);

// In name order.
std::vector<std::string> used_files();

// For the end of a run: throws InputError if `rtl_dir` is given, and none of its files took part.
// A dispatch unit is made with its chip, so it counts only if the chip has run for some `cycles`.
void require_users_rtl(const std::filesystem::path& rtl_dir, std::uint64_t cycles);

}  // namespace warpglass::units
