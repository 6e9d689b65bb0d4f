// The rows of one table, in pages under a two-level directory. Pages, chunks and roots are counted
// and shared between the world and its snapshots, and copied on the first write.
#pragma once

#include "pool.hpp"

#include <orrery/abi/state.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_set>
#include <vector>

namespace orrery::state {

inline constexpr std::uint32_t block_rows = ORR_BLOCK_ROWS;
inline constexpr std::uint32_t chunk_pages = 64;
inline constexpr std::uint32_t no_page = UINT32_MAX;

constexpr std::uint64_t bit(std::uint32_t index) {
    return std::uint64_t{1} << (index % 64);
}

/// The bits from `begin` up to `end`, which is at most 64.
constexpr std::uint64_t bits(std::uint32_t begin, std::uint32_t end) {
    return begin >= end ? 0 : (UINT64_MAX >> (64 - (end - begin))) << begin;
}

template <class Visit> void each_bit(std::uint64_t mask, const Visit& visit) {
    for (; mask != 0; mask &= mask - 1) {
        visit(static_cast<std::uint32_t>(std::countr_zero(mask)));
    }
}

/// A page's header. In memory it is followed by a mask for each block, then a hash for each.
struct Page {
    std::uint32_t references;
    std::uint16_t stale_blocks;
    std::uint16_t row_count;
    std::byte* rows;

    std::uint64_t* masks() { return reinterpret_cast<std::uint64_t*>(this + 1); }
    [[nodiscard]] const std::uint64_t* masks() const {
        return reinterpret_cast<const std::uint64_t*>(this + 1);
    }
};

struct Chunk {
    std::uint32_t references = 1;
    std::uint64_t present_pages = 0;
    std::uint64_t stale_pages = 0;
    std::uint64_t hash = 0;
    std::array<Page*, chunk_pages> pages{};
    std::array<std::uint64_t, chunk_pages> page_hashes{};
};

struct Root {
    std::uint32_t references = 1;
    std::uint32_t row_count = 0;
    bool stale = false;
    std::uint64_t hash = 0;
    std::vector<Chunk*> chunks;
};

/// What all tables of a world count together.
struct Ledger {
    /// Goes up with each barrier. A page is stamped with the epoch of its last change.
    std::uint64_t epoch = 1;
    std::uint64_t pages_copied = 0;
    std::uint64_t blocks_hashed = 0;

    /// Those with open pages, so that a barrier need not look at every table.
    std::vector<class PageTree*> unsettled;
};

class PageTree {
public:
    /// A page has at most `most_blocks`.
    PageTree(std::uint32_t row_bytes, std::uint32_t most_blocks, std::uint64_t hash_seed,
             Ledger& ledger);
    PageTree(const PageTree&) = delete;
    PageTree& operator=(const PageTree&) = delete;
    ~PageTree();

    [[nodiscard]] std::uint32_t row_bytes() const { return row_bytes_; }
    [[nodiscard]] std::uint32_t page_shift() const { return page_shift_; }
    [[nodiscard]] std::uint32_t page_rows() const { return 1U << page_shift_; }
    [[nodiscard]] std::uint32_t page_blocks() const { return page_rows() / block_rows; }
    [[nodiscard]] std::size_t block_bytes() const { return std::size_t{row_bytes_} * block_rows; }
    [[nodiscard]] std::size_t page_bytes() const { return std::size_t{row_bytes_} << page_shift_; }
    [[nodiscard]] std::uint32_t row_count() const { return root_->row_count; }
    [[nodiscard]] const Root* root() const { return root_; }

    /// Null if the page is absent.
    [[nodiscard]] const Page* find(std::uint32_t index) const { return find(*root_, index); }
    static const Page* find(const Root& root, std::uint32_t index) {
        const std::uint32_t chunk = index / chunk_pages;
        return chunk < root.chunks.size() && root.chunks[chunk] != nullptr
                   ? root.chunks[chunk]->pages[index % chunk_pages]
                   : nullptr;
    }

    /// The first page from `index` on that is present, or `no_page`.
    [[nodiscard]] std::uint32_t next_present(std::uint32_t index) const;

    /// Makes the page present and this world's own, and notes that `blocks` of it will change. Its
    /// rows stay where they are: a snapshot that shared them gets the copy. So a pointer taken
    /// earlier sees what is written later, whether or not anyone took a snapshot.
    Page& open(std::uint32_t index, std::uint32_t blocks);

    /// After `open`, when masks changed.
    void count_rows(Page& page, std::int32_t added) {
        page.row_count = static_cast<std::uint16_t>(page.row_count + added);
        root_->row_count += static_cast<std::uint32_t>(added);
    }

    /// The pages opened since `settle`.
    [[nodiscard]] const std::vector<std::uint32_t>& opened() const { return opened_; }

    /// At a barrier, when no pointer to rows is alive. Frees the pages that became empty.
    void settle();

    /// The first page from `index` on that changed in epoch `since` or later, or `no_page`.
    [[nodiscard]] std::uint32_t next_changed(std::uint32_t index, std::uint64_t since) const;

    /// Renews the stale hashes, and returns the table's.
    std::uint64_t hash() { return root_->stale ? renew_hash() : root_->hash; }

    /// After `hash`.
    [[nodiscard]] std::uint64_t cached_hash(const Page& page, std::uint32_t block) const {
        return page.masks()[page_blocks() + block];
    }
    [[nodiscard]] std::uint64_t fresh_hash(const Page& page, std::uint32_t index,
                                           std::uint32_t block) const;

    /// The caller holds the result until it calls `release`.
    Root* share();
    void release(Root* root);

    /// Makes a shared root the world's.
    void adopt(Root* root);

    /// Moves an opened page's rows, and returns their old place for the caller to `give_back_rows`.
    std::byte* move_rows(std::uint32_t index);
    void give_back_rows(std::byte* rows) { rows_.give_back(rows); }

    /// Visits the pages below `root`, less those and the chunks that `seen` already holds.
    static void each_unseen_page(const Root& root, std::unordered_set<const void*>& seen,
                                 const std::function<void(const Page&)>& visit);

    [[nodiscard]] std::size_t pages_in_use() const { return headers_.cells_in_use(); }
    [[nodiscard]] std::size_t bytes_in_use() const;

private:
    struct Stamps {
        std::uint64_t newest = 0;
        std::array<std::uint64_t, chunk_pages> pages{};
    };

    [[nodiscard]] std::size_t header_bytes() const {
        return sizeof(Page) + 2 * sizeof(std::uint64_t) * page_blocks();
    }
    void own_root();
    Chunk& own_chunk(std::uint32_t index);
    Page* new_page();
    Page* unshare(Page& shared);
    void release(Chunk* chunk);
    void release(Page* page);

    /// Returns whether the page had an older stamp.
    bool stamp(std::uint32_t index);

    std::uint64_t renew_hash();
    std::uint64_t renew_hash(Page& page, std::uint32_t index);

    std::uint32_t row_bytes_;
    std::uint32_t page_shift_;
    std::uint64_t hash_seed_;
    Ledger* ledger_;
    Pool rows_;
    Pool headers_;
    Pool chunks_{sizeof(Chunk)};
    Root* root_ = new Root;
    std::vector<std::unique_ptr<Root>> spare_roots_; ///< Kept for their memory.
    std::vector<std::unique_ptr<Stamps>> stamps_;
    std::vector<std::uint32_t> opened_;
};

} // namespace orrery::state
