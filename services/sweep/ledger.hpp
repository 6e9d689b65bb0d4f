#pragma once

#include "findings.hpp"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

namespace orrery::sweep {

/// The file that lets a sweep resume: its identity, and then each finding as it came, one a line.
/// It exists only while a sweep is unfinished, and its lock keeps a second one out of the folder.
class Ledger {
public:
    /// Makes the folder. Throws if that cannot be written, or is in use.
    explicit Ledger(const std::filesystem::path& folder);
    Ledger(const Ledger&) = delete;
    Ledger& operator=(const Ledger&) = delete;

    /// A ledger with no results is removed, and so is a folder that was made only for it.
    ~Ledger();

    /// Gives each finding of an earlier sweep. The first line that cannot be read, such as one
    /// that a kill cut short, is dropped with all that follow.
    void read(const std::function<void(const Finding&)>& take);

    /// The line reaches the operating system at once.
    void add(std::string_view line);

    void clear();

    /// Whether it holds more than an identity.
    [[nodiscard]] bool has_results() const { return lines_ > 1; }

private:
    void cut_to(std::uint64_t bytes);
    [[noreturn]] void fail() const;

    std::filesystem::path file_;
    bool made_folder_ = false;
    int descriptor_ = -1;
    std::uint64_t lines_ = 0;
};

} // namespace orrery::sweep
