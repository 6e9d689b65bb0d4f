#include "page_tree.hpp"

#include "block_hash.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace orrery::state {
namespace {

/// A page holds the largest power of two of blocks that fits, and one block at least.
constexpr std::uint32_t preferred_page_bytes = 6144;

/// A rollback frees a root for each tick that it undoes, and then needs as many again.
constexpr std::size_t most_spare_roots = 16;

std::uint32_t page_shift_for(std::uint32_t row_bytes, std::uint32_t most_blocks) {
    const std::uint32_t fitting = preferred_page_bytes / (block_rows * std::max(row_bytes, 1U));
    const std::uint32_t blocks = std::clamp<std::uint32_t>(fitting, 1, most_blocks);
    return static_cast<std::uint32_t>(std::countr_zero(std::bit_floor(blocks) * block_rows));
}

const Chunk* chunk_at(const Root& root, std::size_t index) {
    return index < root.chunks.size() ? root.chunks[index] : nullptr;
}

const Page* page_at(const Chunk* chunk, std::uint32_t index) {
    return chunk != nullptr ? chunk->pages[index] : nullptr;
}

} // namespace

PageTree::PageTree(std::uint32_t row_bytes, std::uint32_t most_blocks, std::uint64_t hash_seed,
                   Ledger& ledger)
    : row_bytes_(row_bytes), page_shift_(page_shift_for(row_bytes, most_blocks)),
      hash_seed_(hash_seed), ledger_(&ledger), rows_(page_bytes()), headers_(header_bytes()) {}

PageTree::~PageTree() {
    release(root_);
}

std::uint32_t PageTree::next_present(std::uint32_t index) const {
    std::uint64_t wanted = bits(index % chunk_pages, chunk_pages);
    for (std::uint32_t c = index / chunk_pages; c < root_->chunks.size(); ++c) {
        const Chunk* chunk = root_->chunks[c];
        if (chunk != nullptr && (chunk->present_pages & wanted) != 0) {
            return c * chunk_pages +
                   static_cast<std::uint32_t>(std::countr_zero(chunk->present_pages & wanted));
        }
        wanted = UINT64_MAX;
    }
    return no_page;
}

Page& PageTree::open(std::uint32_t index, std::uint32_t blocks) {
    Chunk& chunk = own_chunk(index / chunk_pages);
    Page*& page = chunk.pages[index % chunk_pages];
    if (page == nullptr) {
        page = new_page();
        chunk.present_pages |= bit(index);
    } else if (page->references > 1) {
        page = unshare(*page);
    }

    page->stale_blocks |= static_cast<std::uint16_t>(blocks);
    chunk.stale_pages |= bit(index);
    root_->stale = true;
    if (stamp(index)) {
        if (opened_.empty()) {
            ledger_->unsettled.push_back(this);
        }
        opened_.push_back(index);
    }
    return *page;
}

void PageTree::own_root() {
    std::unique_ptr<Root> own;
    if (spare_roots_.empty()) {
        own = std::make_unique<Root>();
    } else {
        own = std::move(spare_roots_.back());
        spare_roots_.pop_back();
    }
    *own = *root_;
    own->references = 1;
    --std::exchange(root_, own.release())->references;
    for (Chunk* chunk : root_->chunks) {
        if (chunk != nullptr) {
            ++chunk->references;
        }
    }
}

Chunk& PageTree::own_chunk(std::uint32_t index) {
    if (root_->references > 1) [[unlikely]] {
        own_root();
    }
    if (index >= root_->chunks.size()) [[unlikely]] {
        root_->chunks.resize(index + 1);
    }

    Chunk*& chunk = root_->chunks[index];
    if (chunk == nullptr) [[unlikely]] {
        chunk = new (chunks_.take()) Chunk;
    } else if (chunk->references > 1) [[unlikely]] {
        --chunk->references;
        chunk = new (chunks_.take()) Chunk(*chunk);
        chunk->references = 1;
        each_bit(chunk->present_pages,
                 [&](std::uint32_t page) { ++chunk->pages[page]->references; });
    }
    return *chunk;
}

Page* PageTree::new_page() {
    std::byte* header = headers_.take();
    std::memset(header, 0, header_bytes());
    auto* page = new (header) Page{.references = 1, .rows = rows_.take()};
    std::memset(page->rows, 0, page_bytes());
    return page;
}

Page* PageTree::unshare(Page& shared) {
    auto* own = static_cast<Page*>(std::memcpy(headers_.take(), &shared, header_bytes()));
    own->references = 1;
    --shared.references;
    shared.rows = static_cast<std::byte*>(std::memcpy(rows_.take(), own->rows, page_bytes()));
    ++ledger_->pages_copied;
    return own;
}

void PageTree::settle() {
    for (const std::uint32_t index : opened_) {
        Chunk*& chunk = root_->chunks[index / chunk_pages];
        Page*& page = chunk->pages[index % chunk_pages];
        if (page->row_count != 0) {
            continue;
        }
        release(std::exchange(page, nullptr));
        chunk->present_pages &= ~bit(index);
        chunk->page_hashes[index % chunk_pages] = 0;
        if (chunk->present_pages == 0) {
            release(std::exchange(chunk, nullptr));
        }
    }
    opened_.clear();
}

bool PageTree::stamp(std::uint32_t index) {
    const std::uint32_t chunk = index / chunk_pages;
    if (chunk >= stamps_.size() || stamps_[chunk] == nullptr) [[unlikely]] {
        stamps_.resize(std::max<std::size_t>(stamps_.size(), chunk + 1));
        stamps_[chunk] = std::make_unique<Stamps>();
    }
    Stamps& stamps = *stamps_[chunk];
    stamps.newest = ledger_->epoch;
    return std::exchange(stamps.pages[index % chunk_pages], ledger_->epoch) != ledger_->epoch;
}

std::uint32_t PageTree::next_changed(std::uint32_t index, std::uint64_t since) const {
    since = std::max<std::uint64_t>(since, 1);
    while (index / chunk_pages < stamps_.size()) {
        const Stamps* stamps = stamps_[index / chunk_pages].get();
        if (stamps == nullptr || stamps->newest < since) {
            index = (index / chunk_pages + 1) * chunk_pages;
        } else if (stamps->pages[index % chunk_pages] < since) {
            ++index;
        } else {
            return index;
        }
    }
    return no_page;
}

std::uint64_t PageTree::fresh_hash(const Page& page, std::uint32_t index,
                                   std::uint32_t block) const {
    return hash_block(hash_seed_ + std::uint64_t{index} * page_blocks() + block,
                      page.masks()[block], {page.rows + block * block_bytes(), block_bytes()});
}

// A shared node's caches may be renewed in place: its rows are the same for all who share it.
std::uint64_t PageTree::renew_hash() {
    root_->hash = 0;
    for (std::uint32_t c = 0; c < root_->chunks.size(); ++c) {
        Chunk* chunk = root_->chunks[c];
        if (chunk == nullptr) {
            continue;
        }
        if (chunk->stale_pages != 0) {
            each_bit(chunk->stale_pages & chunk->present_pages, [&](std::uint32_t page) {
                chunk->page_hashes[page] = renew_hash(*chunk->pages[page], c * chunk_pages + page);
            });
            chunk->stale_pages = 0;
            chunk->hash = std::reduce(chunk->page_hashes.begin(), chunk->page_hashes.end());
        }
        root_->hash += chunk->hash;
    }
    root_->stale = false;
    return root_->hash;
}

std::uint64_t PageTree::renew_hash(Page& page, std::uint32_t index) {
    std::uint64_t* hashes = page.masks() + page_blocks();
    each_bit(std::exchange(page.stale_blocks, 0), [&](std::uint32_t block) {
        hashes[block] = fresh_hash(page, index, block);
        ++ledger_->blocks_hashed;
    });
    return std::reduce(hashes, hashes + page_blocks());
}

Root* PageTree::share() {
    ++root_->references;
    return root_;
}

void PageTree::release(Root* root) {
    if (--root->references == 0) {
        for (Chunk* chunk : root->chunks) {
            if (chunk != nullptr) {
                release(chunk);
            }
        }
        std::unique_ptr<Root> spare(root);
        if (spare_roots_.size() < most_spare_roots) {
            spare_roots_.push_back(std::move(spare));
        }
    }
}

void PageTree::release(Chunk* chunk) {
    if (--chunk->references == 0) {
        each_bit(chunk->present_pages, [&](std::uint32_t page) { release(chunk->pages[page]); });
        chunks_.give_back(reinterpret_cast<std::byte*>(chunk));
    }
}

void PageTree::release(Page* page) {
    if (--page->references == 0) {
        rows_.give_back(page->rows);
        headers_.give_back(reinterpret_cast<std::byte*>(page));
    }
}

void PageTree::adopt(Root* root) {
    if (root == root_) {
        return;
    }
    const std::size_t chunk_count = std::max(root->chunks.size(), root_->chunks.size());
    for (std::uint32_t c = 0; c < chunk_count; ++c) {
        const Chunk* before = chunk_at(*root_, c);
        const Chunk* after = chunk_at(*root, c);
        for (std::uint32_t page = 0; before != after && page < chunk_pages; ++page) {
            if (page_at(before, page) != page_at(after, page)) {
                stamp(c * chunk_pages + page);
            }
        }
    }
    ++root->references;
    release(std::exchange(root_, root));
}

std::byte* PageTree::move_rows(std::uint32_t index) {
    Page& page = open(index, 0);
    auto* moved = static_cast<std::byte*>(std::memcpy(rows_.take(), page.rows, page_bytes()));
    return std::exchange(page.rows, moved);
}

void PageTree::each_unseen_page(const Root& root, std::unordered_set<const void*>& seen,
                                const std::function<void(const Page&)>& visit) {
    for (const Chunk* chunk : root.chunks) {
        if (chunk == nullptr || !seen.insert(chunk).second) {
            continue;
        }
        each_bit(chunk->present_pages, [&](std::uint32_t page) {
            if (seen.insert(chunk->pages[page]).second) {
                visit(*chunk->pages[page]);
            }
        });
    }
}

std::size_t PageTree::bytes_in_use() const {
    return rows_.bytes_in_use() + headers_.bytes_in_use() + chunks_.bytes_in_use();
}

} // namespace orrery::state
