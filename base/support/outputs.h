// The check that a command's outputs overwrite neither what it reads nor each other.
//
// A command claims each output before it does any work. Whichever comes second, the claim or the
// read, throws InputError. Devices and pipes hold nothing to lose, and are left out.
#pragma once

#include <filesystem>
#include <string_view>

namespace warpglass {

// `option` is how the user named the file. It must be writable too, so that a long run does not end
// by finding that it cannot keep its result.
void claim_output(const std::filesystem::path& file, std::string_view option);

// read_file() does this itself; it is for the files that another program reads for the command.
void note_input(const std::filesystem::path& file);

}  // namespace warpglass
