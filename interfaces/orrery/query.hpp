// Loops over the rows that several tables share.
#pragma once

#include <orrery/jobs.hpp>
#include <orrery/world.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace orrery {

/// A term that matches the entities that lack `T`.
template <class T> struct Without {};

/// Calls `visit(i)` for each row of the view that matches, in ascending order. Full blocks become
/// one plain loop, which the compiler can vectorise.
template <class Visit> void each_match(const orr_view& view, Visit visit) {
    const std::size_t blocks = view.count / ORR_BLOCK_ROWS;
    for (std::size_t block = 0; block < blocks;) {
        const std::size_t begin = block * ORR_BLOCK_ROWS;
        if (view.mask[block] != UINT64_MAX) {
            for (std::uint64_t mask = view.mask[block++]; mask != 0; mask &= mask - 1) {
                visit(begin + static_cast<std::size_t>(std::countr_zero(mask)));
            }
            continue;
        }
        while (block < blocks && view.mask[block] == UINT64_MAX) {
            ++block;
        }
        for (std::size_t i = begin, end = block * ORR_BLOCK_ROWS; i < end; ++i) {
            visit(i);
        }
    }
}

namespace detail {

/// How one term is declared, and what it hands to the loop's body.
template <class T> struct Term {
    using Table = std::remove_const_t<T>;
    static constexpr std::uint32_t mode = std::is_const_v<T> ? ORR_TERM_READ : ORR_TERM_WRITE;

    static T& at(void* rows, std::uint32_t /*first*/, std::size_t index) {
        return static_cast<T*>(rows)[std::is_empty_v<T> ? 0 : index];
    }
};

template <class T> struct Term<Without<T>> {
    using Table = T;
    static constexpr std::uint32_t mode = ORR_TERM_WITHOUT;

    static Without<T> at(void* /*rows*/, std::uint32_t /*first*/, std::size_t /*index*/) {
        return {};
    }
};

template <> struct Term<Entity> {
    using Table = Occupant;
    static constexpr std::uint32_t mode = ORR_TERM_READ;

    static Entity at(void* rows, std::uint32_t first, std::size_t index) {
        return {first + static_cast<std::uint32_t>(index),
                static_cast<const Occupant*>(rows)[index].generation};
    }
};

} // namespace detail

/// The entities that match every term, in order of slot. A term is `T` to write, `const T` to read,
/// `Without<T>` (never first), or `Entity` for the id. A loop's body takes one argument for each.
template <class... Terms> class Query {
    static_assert(sizeof...(Terms) >= 1 && sizeof...(Terms) <= ORR_MAX_TERMS);

public:
    /// During start or between ticks.
    Query(World world, Jobs jobs)
        : state_(&world.abi()), jobs_(jobs),
          query_{
              {{world.table<typename detail::Term<Terms>::Table>(), detail::Term<Terms>::mode}...},
              sizeof...(Terms),
              0,
              ORR_MAX_ROWS} {}

    void declare(Access& access) const {
        for (const orr_term& term : std::span(query_.terms, query_.term_count)) {
            (term.mode == ORR_TERM_WRITE ? access.writes : access.reads).push_back(term.table);
        }
    }

    /// The same query over a run of slots only.
    [[nodiscard]] Query within(orr_run slots) const {
        Query part = *this;
        part.query_.next = slots.first;
        part.query_.end = slots.first + slots.count;
        return part;
    }

    template <class Body> void each(const Body& body) const {
        orr_query query = query_;
        orr_view view;
        while (state_->next_view(state_, &query, &view)) {
            visit(view, body, std::index_sequence_for<Terms...>{});
        }
    }

    /// Opens the rows first, then runs the body on the job pool. It may write only its own
    /// arguments, and may attach, detach, despawn and emit.
    template <class Body> void parallel_each(const Body& body) const {
        std::vector<orr_view> views;
        orr_query query = query_;
        orr_view view;
        while (state_->next_view(state_, &query, &view)) {
            views.push_back(view);
        }
        jobs_.parallel_for(views.size(), 1, [&](std::uint32_t index, std::uint32_t /*end*/) {
            visit(views[index], body, std::index_sequence_for<Terms...>{});
        });
    }

private:
    template <class Body, std::size_t... I>
    static void visit(const orr_view& view, const Body& body, std::index_sequence<I...> /*terms*/) {
        each_match(view, [&body, first = view.first, ... rows = view.rows[I]](std::size_t index) {
            body(detail::Term<Terms>::at(rows, first, index)...);
        });
    }

    const orr_state* state_;
    Jobs jobs_;
    orr_query query_;
};

} // namespace orrery
