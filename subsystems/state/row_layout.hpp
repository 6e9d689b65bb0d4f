#pragma once

#include <orrery/abi/schema.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::state {

/// One element that lies in a row, however deep in structs and fixed arrays.
struct Leaf {
    std::uint32_t offset;
    const orr_field* field;
    std::string path; ///< Without the indices of arrays.
};

/// A checked copy of a module's layout, which outlives the module.
class RowLayout {
public:
    /// Throws if the layout breaks a rule of <orrery/abi/schema.h>.
    explicit RowLayout(const orr_layout& source);
    RowLayout(const RowLayout&) = delete;
    RowLayout& operator=(const RowLayout&) = delete;
    ~RowLayout() = default;

    [[nodiscard]] const orr_layout& abi() const { return *root_; }
    [[nodiscard]] const std::byte* defaults() const {
        return static_cast<const std::byte*>(root_->defaults);
    }

    [[nodiscard]] std::span<const Leaf> leaves() const { return leaves_; }

    /// The leaves that may name a blob.
    [[nodiscard]] std::span<const Leaf> blob_leaves() const { return blob_leaves_; }

    /// The blob that a leaf of `row` names; zero for none.
    static orr_blob blob_at(const Leaf& leaf, const std::byte* row);

    /// How this layout differs from `other`, in words; empty if rows of one are rows of the other.
    [[nodiscard]] std::string difference(const RowLayout& other) const;

private:
    const orr_layout* copy(const orr_layout& source, std::uint32_t depth);
    orr_str keep(std::string_view text);
    void flatten(const orr_layout& layout, std::uint32_t offset, const std::string& prefix);

    std::deque<std::string> texts_;
    std::deque<std::vector<orr_field>> fields_;
    std::deque<std::vector<std::uint64_t>> defaults_;
    std::deque<orr_layout> layouts_;
    const orr_layout* root_;
    std::vector<Leaf> leaves_;
    std::vector<Leaf> blob_leaves_;
};

/// Whether `name` is lower-case letters, digits and underscores, and starts with a letter.
bool is_identifier(std::string_view name);

} // namespace orrery::state
