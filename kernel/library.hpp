// Shared libraries, and the other things that the kernel asks of the platform.
#pragma once

#include <orrery/abi/module.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

namespace orrery {

/// A module's descriptor, and the library that holds it.
class Library {
public:
    /// Throws unless the file is a module for this ABI that leaves the floating-point mode alone.
    explicit Library(const std::filesystem::path& file);

    /// A module that is part of the program. The descriptor must outlive this.
    explicit Library(const orr_module& descriptor);

    /// A copy, in which the members that are newer than the module are zero.
    [[nodiscard]] const orr_module& descriptor() const { return descriptor_; }

    [[nodiscard]] bool is_same_as(const Library& other) const {
        return original_ == other.original_;
    }
    [[nodiscard]] std::string_view name() const {
        return {descriptor_.name.data, descriptor_.name.size};
    }

    /// Empty for a module that is part of the program.
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

private:
    std::filesystem::path file_;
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
