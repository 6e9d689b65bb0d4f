// Shared libraries, and the other things that the kernel asks of the platform.
#pragma once

#include "files.hpp"

#include <orrery/abi/module.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

namespace orrery {

/// A module's descriptor, and the library that holds it.
class Library {
public:
    /// Throws unless the file is a module for this ABI that leaves the floating-point mode alone.
    explicit Library(const std::filesystem::path& file);

    /// Loads a private copy of the file as it is now, so that the file may be overwritten, and
    /// loaded again. Also throws if it is being written.
    static Library copy_of(const std::filesystem::path& file);

    /// A module that is part of the program. The descriptor must outlive this.
    explicit Library(const orr_module& descriptor);

    /// A copy, in which the members that are newer than the module are zero.
    [[nodiscard]] const orr_module& descriptor() const { return descriptor_; }

    /// Whether both are from one file, or are one module of the program.
    [[nodiscard]] bool is_same_as(const Library& other) const;

    [[nodiscard]] bool is_copy() const { return content_hash_.has_value(); }

    /// Whether both are private copies, of the same bytes.
    [[nodiscard]] bool has_content_of(const Library& other) const {
        return content_hash_ && content_hash_ == other.content_hash_;
    }

    /// That of its file, just before it was loaded.
    [[nodiscard]] FileStamp stamp() const { return stamp_; }

    [[nodiscard]] std::string_view name() const {
        return {descriptor_.name.data, descriptor_.name.size};
    }

    /// Empty for a module that is part of the program.
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

private:
    Library(const std::filesystem::path& file, const std::filesystem::path& loaded,
            FileStamp stamp);

    std::filesystem::path file_;
    FileStamp stamp_;
    std::optional<std::size_t> content_hash_;
    std::shared_ptr<const void> handle_;
    const orr_module* original_ = nullptr;
    orr_module descriptor_{};
};

std::filesystem::path program_file();

/// Remembers this thread's rounding, flush-to-zero and trap settings.
class FloatMode {
public:
    FloatMode();

    /// If the mode has changed, puts it back and throws an error that names `culprit`.
    void check(std::string_view culprit) const;

private:
    std::uint64_t bits_;
};

} // namespace orrery
