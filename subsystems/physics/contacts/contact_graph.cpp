#include "contact_graph.hpp"

#include "colours.hpp"
#include "world/row_block.hpp"

#include <algorithm>

namespace orrery::physics {
namespace {

constexpr std::uint32_t contact_blocks_per_job = 32;

} // namespace

ContactGraph::Key ContactGraph::key_of(const ContactRecord* record) {
    if (record == nullptr || std::max(record->a.slot, record->b.slot) >= ORR_MAX_ROWS) {
        return {};
    }
    return {record->a.slot, record->b.slot, record->manifold, std::min(record->colour, no_colour)};
}

void ContactGraph::refresh(std::uint64_t cursor) {
    struct Block {
        std::uint32_t number = 0;
        std::uint64_t stale_rows = 0;
    };
    std::vector<Block> blocks;
    table_.changed_since(cursor, [&](orr_run rows) {
        for (std::uint32_t row = rows.first; row < rows.first + rows.count; row += block_size) {
            blocks.push_back({row / block_size});
        }
    });

    jobs_.parallel_for(blocks.size(), contact_blocks_per_job,
                       [&](std::uint32_t begin, std::uint32_t end) {
                           for (Block& block : std::span(blocks).subspan(begin, end - begin)) {
                               const RowBlock<const ContactRecord> rows(table_, block.number);
                               for (std::uint32_t bit = 0; bit < block_size; ++bit) {
                                   const std::uint32_t row = block.number * block_size + bit;
                                   const bool stale = edges_.at(row).key != key_of(rows.at(row));
                                   block.stale_rows |= static_cast<std::uint64_t>(stale) << bit;
                               }
                           }
                       });

    for (const Block& block : blocks) {
        each_bit(block.stale_rows, [&](std::uint32_t bit) {
            const std::uint32_t row = block.number * block_size + bit;
            relink(row, key_of(table_.at(row)));
        });
    }
}

ContactGraph::Link* ContactGraph::find_from_a(std::uint32_t a, std::uint32_t b,
                                              std::uint32_t manifold) {
    for (const Link& link : as_a(a)) {
        if (link.other == b && link.manifold == manifold) {
            return &slots_.existing(b).as_b[edges_.at(link.row).place_in_b];
        }
    }
    return nullptr;
}

std::uint32_t ContactGraph::add(const ContactRecord& record) {
    const std::uint32_t row = table_.insert(record);
    relink(row, key_of(&record));
    return row;
}

void ContactGraph::remove(std::uint32_t row) {
    table_.erase(row);
    relink(row, {});
}

void ContactGraph::set_colour(std::uint32_t row, std::uint8_t colour) {
    ContactRecord* record = table_.edit_at(row);
    record->colour = colour;
    relink(row, key_of(record));
}

void ContactGraph::relink(std::uint32_t row, Key key) {
    const auto drop = [this](std::vector<Link>& links, std::uint32_t at,
                             std::uint32_t Edge::* place) {
        edges_[links.back().row].*place = at;
        links[at] = links.back();
        links.pop_back();
    };
    const auto append = [&](std::vector<Link>& links, std::uint32_t other) {
        links.push_back({other, row, 0, key.manifold, key.colour});
        return static_cast<std::uint32_t>(links.size() - 1);
    };

    Edge& edge = edges_[row];
    if (edge.key.a != edge.key.b) {
        drop(slots_[edge.key.a].as_a, edge.place_in_a, &Edge::place_in_a);
        drop(slots_[edge.key.b].as_b, edge.place_in_b, &Edge::place_in_b);
    }
    edge = {key};
    if (key.a != key.b) {
        edge.place_in_a = append(slots_[key.a].as_a, key.b);
        edge.place_in_b = append(slots_[key.b].as_b, key.a);
    }
}

} // namespace orrery::physics
