#include "query.hpp"

#include <algorithm>
#include <array>

namespace orrery::state {
namespace {

/// One query's tables, and the page of each that holds the rows at hand.
class Join {
public:
    explicit Join(orr_query& query) : query_(&query), end_(std::min(query.end, ORR_MAX_ROWS)) {}

    bool resolve(Permissions& permissions) {
        if (query_->term_count - 1 >= ORR_MAX_TERMS || query_->terms[0].mode == ORR_TERM_WITHOUT) {
            permissions.remember(
                {ORR_VIOLATION_ACCESS, 0,
                 "ran a query with no terms, too many, or a first one that excludes"});
            return false;
        }
        for (std::uint32_t i = 0; i < query_->term_count; ++i) {
            const orr_term term = query_->terms[i];
            Table* table = term.mode == ORR_TERM_WRITE ? permissions.to_open(term.table)
                                                       : permissions.to_read(term.table);
            if (table == nullptr) {
                return false;
            }
            trees_[i] = &table->pages();
        }
        return true;
    }

    bool next(orr_view& view) {
        while (find_shared_pages(view)) {
            const std::uint32_t blocks = intersect_masks(view);
            query_->next = view.first + view.count;
            if (blocks != 0) {
                point_at_rows(view, blocks);
                return true;
            }
        }
        return false;
    }

private:
    /// Skips ahead until every term that needs rows has a page. The view ends where a page does.
    bool find_shared_pages(orr_view& view) {
        std::uint32_t last = ORR_MAX_ROWS;
        for (std::uint32_t i = 0; i < query_->term_count && query_->next < end_;) {
            const PageTree& tree = *trees_[i];
            const std::uint32_t index = query_->next >> tree.page_shift();
            pages_[i] = tree.find(index);
            if (pages_[i] != nullptr || query_->terms[i].mode == ORR_TERM_WITHOUT) {
                last = std::min(last, (index + 1) << tree.page_shift());
                __builtin_prefetch(tree.find(index + 1));
                ++i;
                continue;
            }
            const std::uint32_t present = tree.next_present(index);
            query_->next = present == no_page ? ORR_MAX_ROWS : present << tree.page_shift();
            last = ORR_MAX_ROWS;
            i = 0;
        }
        if (query_->next >= end_) {
            return false;
        }
        view.first = query_->next / block_rows * block_rows;
        view.count = std::min(last, (end_ + block_rows - 1) / block_rows * block_rows) - view.first;
        return true;
    }

    /// Returns a bit for each of the view's blocks that has a match.
    std::uint32_t intersect_masks(orr_view& view) const {
        const std::uint32_t blocks = view.count / block_rows;
        if (all_rows_match(view)) {
            std::fill_n(view.mask, ORR_MAX_VIEW_BLOCKS, UINT64_MAX);
            return static_cast<std::uint32_t>(bits(0, blocks));
        }

        std::uint32_t matching = 0;
        for (std::uint32_t block = 0; block < blocks; ++block) {
            const std::uint32_t first = view.first + block * block_rows;
            std::uint64_t mask =
                bits(std::max(query_->next, first) - first, std::min(end_ - first, block_rows));
            for (std::uint32_t i = 0; i < query_->term_count; ++i) {
                if (pages_[i] != nullptr) {
                    const std::uint64_t present =
                        pages_[i]->masks()[offset_in_page(i, view) / block_rows + block];
                    mask &= query_->terms[i].mode == ORR_TERM_WITHOUT ? ~present : present;
                }
            }
            view.mask[block] = mask;
            matching |= (mask != 0 ? 1U : 0U) << block;
        }
        return matching;
    }

    /// The usual case in a large world, which needs no look at the masks.
    [[nodiscard]] bool all_rows_match(const orr_view& view) const {
        bool all = query_->next == view.first && view.first + view.count <= end_;
        for (std::uint32_t i = 0; i < query_->term_count; ++i) {
            const std::uint32_t rows = pages_[i] != nullptr ? pages_[i]->row_count : 0;
            all &= rows == (query_->terms[i].mode == ORR_TERM_WITHOUT ? 0 : trees_[i]->page_rows());
        }
        return all;
    }

    void point_at_rows(orr_view& view, std::uint32_t blocks) const {
        // Opening a page may give the rows of another term of the same table a new header, but they
        // do not move. So all pointers are taken first.
        for (std::uint32_t i = 0; i < query_->term_count; ++i) {
            view.rows[i] = query_->terms[i].mode == ORR_TERM_WITHOUT
                               ? nullptr
                               : pages_[i]->rows +
                                     std::size_t{offset_in_page(i, view)} * trees_[i]->row_bytes();
        }
        for (std::uint32_t i = 0; i < query_->term_count; ++i) {
            if (query_->terms[i].mode == ORR_TERM_WRITE) {
                trees_[i]->open(view.first >> trees_[i]->page_shift(),
                                blocks << (offset_in_page(i, view) / block_rows));
            }
        }
    }

    [[nodiscard]] std::uint32_t offset_in_page(std::uint32_t term, const orr_view& view) const {
        return view.first & (trees_[term]->page_rows() - 1);
    }

    orr_query* query_;
    std::uint32_t end_;
    std::array<PageTree*, ORR_MAX_TERMS> trees_;
    std::array<const Page*, ORR_MAX_TERMS> pages_;
};

} // namespace

bool next_view(Permissions& permissions, orr_query& query, orr_view& view) {
    Join join(query);
    return join.resolve(permissions) && join.next(view);
}

} // namespace orrery::state
