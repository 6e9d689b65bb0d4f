#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

namespace orrery::state {

/// Hands out cells of one size. Fresh cells are neighbours in memory, so a table that was filled in
/// order streams like one array.
class Pool {
public:
    explicit Pool(std::size_t cell_bytes);

    /// The cell's contents are unspecified.
    std::byte* take() {
        ++in_use_;
        if (free_.empty()) {
            return take_fresh();
        }
        std::byte* cell = free_.back();
        free_.pop_back();
        return cell;
    }

    void give_back(std::byte* cell) {
        --in_use_;
        free_.push_back(cell);
    }

    [[nodiscard]] std::size_t cells_in_use() const { return in_use_; }
    [[nodiscard]] std::size_t bytes_in_use() const { return in_use_ * cell_bytes_; }

private:
    struct FreeSlab {
        void operator()(std::byte* slab) const { std::free(slab); }
    };

    std::byte* take_fresh();

    std::size_t cell_bytes_;
    std::size_t in_use_ = 0;
    std::size_t slab_bytes_ = 0;
    std::size_t slab_used_ = 0;
    std::vector<std::unique_ptr<std::byte, FreeSlab>> slabs_;
    std::vector<std::byte*> free_;
};

} // namespace orrery::state
