#pragma once

#include "contents.hpp"

#include <filesystem>

namespace orrery::pack {

/// The folder that a pack is written to. It keeps a list of what was written, and replaces nothing
/// else.
class PackFolder {
public:
    /// Throws unless the folder is new, is empty, or holds only an earlier pack as it was written.
    explicit PackFolder(std::filesystem::path folder);
    PackFolder(const PackFolder&) = delete;
    PackFolder& operator=(const PackFolder&) = delete;

    /// Removes a draft that was not kept.
    ~PackFolder();

    /// Leaves the earlier pack alone, and returns the folder that holds the new one.
    std::filesystem::path write_draft(const Contents& contents);

    /// Puts the draft in the place of the earlier pack.
    void keep_draft();

private:
    std::filesystem::path folder_;
    bool existed_;
};

} // namespace orrery::pack
