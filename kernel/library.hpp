#pragma once

#include "files.hpp"

#include <orrery/abi/module.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string_view>

namespace orrery {

/// A module's descriptor, and the library that holds it or has made it.
class Library {
public:
    /// Throws unless the file is a module for this ABI that leaves the floating-point mode alone.
    explicit Library(const std::filesystem::path& file);

    /// Loads a private copy of the file as it is now, so that the file may be overwritten, and
    /// loaded again. Also throws if it is being written.
    static Library copy_of(const std::filesystem::path& file);

    /// The module that the maker of another makes of a file. See `orr_module_maker`.
    static Library made_by(const Library& maker, const std::filesystem::path& file,
                           const std::filesystem::path& folder);

    /// A module that is part of the program. The descriptor must outlive this.
    explicit Library(const orr_module& descriptor);

    /// A copy, in which the members that are newer than the module are zero.
    [[nodiscard]] const orr_module& descriptor() const { return descriptor_; }

    /// Whether both are from one file, or are one module of the program.
    [[nodiscard]] bool is_same_as(const Library& other) const;

    /// Whether its files may be overwritten while it lives. A made module's may.
    [[nodiscard]] bool is_copy() const { return content_hash_.has_value(); }

    /// Whether both are private copies, of the same bytes.
    [[nodiscard]] bool has_content_of(const Library& other) const {
        return content_hash_ && content_hash_ == other.content_hash_;
    }

    /// Its file as it was loaded and, for a made module, its linked files of the same type.
    [[nodiscard]] const std::map<std::filesystem::path, FileStamp>& sources() const {
        return sources_;
    }

    /// Null unless it was made. `folder` is the one that its maker was given.
    [[nodiscard]] const Library* maker() const { return maker_.get(); }
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    /// Whether both are one build, loaded once.
    [[nodiscard]] bool shares_code_with(const Library& other) const {
        return original_ == other.original_;
    }

    [[nodiscard]] std::string_view name() const {
        return {descriptor_.name.data, descriptor_.name.size};
    }

    /// Empty for a module that is part of the program.
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

private:
    Library(const std::filesystem::path& file, const std::filesystem::path& loaded,
            FileStamp stamp);
    Library() = default;

    void note_sources();

    std::filesystem::path file_;
    std::filesystem::path folder_;
    std::map<std::filesystem::path, FileStamp> sources_;
    std::shared_ptr<const Library> maker_;
    std::optional<std::size_t> content_hash_;
    std::shared_ptr<const void> handle_;
    const orr_module* original_ = nullptr;
    orr_module descriptor_{};
};

/// Whether the module makes others of files like this one.
bool makes_modules_of(const orr_module& module, const std::filesystem::path& file);

} // namespace orrery
