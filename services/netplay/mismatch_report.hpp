// The file that a host writes when a guest's world differs from its own. See docs/formats.md.
#pragma once

#include "timeline/save.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace orrery {

struct MismatchReport {
    Save host;
    Save guest;
    stored::Mismatch facts;
};

std::string encode_mismatch(const MismatchReport& report);

/// Throws for a damaged file, or one that does not fit the room.
MismatchReport decode_mismatch(std::string_view bytes, RecordRoom room = RecordRoom());

/// Errors start with the file's name.
MismatchReport read_mismatch(const std::filesystem::path& file);

/// Writes it under a new name in `folder`, or among the temporary files if it cannot, and returns
/// the path.
std::filesystem::path write_mismatch(const MismatchReport& report,
                                     const std::filesystem::path& folder);

/// "player 2", or "a spectator".
std::string name_of(const stored::Mismatch::Peer& peer);

} // namespace orrery
