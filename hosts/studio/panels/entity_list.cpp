#include "entity_list.hpp"

#include "editor/selection.hpp"

#include <orrery/table.hpp>

#include <algorithm>
#include <chrono>
#include <sstream>

namespace orrery::studio {
namespace {

using Watch = std::chrono::steady_clock;

/// The share of the time that following a large world may take.
constexpr double share_of_time = 0.02;

/// A world of no more entities is followed on every frame.
constexpr std::size_t few_entities = 1000;

/// A parent of more is folded until it is opened.
constexpr std::uint32_t few_children = 12;

double seconds_since(Watch::time_point start) {
    return std::chrono::duration<double>(Watch::now() - start).count();
}

template <class T> Read<T> rows_of(World world) {
    return {world, WorldReader(world).find_table(view(schema_of<T>.name)).id};
}

bool has_changed(World world, orr_table table, std::uint64_t cursor) {
    orr_run run{};
    return world.abi().changed_since(&world.abi(), table, cursor, 0, &run);
}

/// The hierarchy by slot, with each parent's children linked in order.
struct Families {
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Member {
        std::uint32_t generation = 0;
        std::uint32_t first_child = none;
        std::uint32_t next_sibling = none;
        std::uint32_t children = 0;
        std::uint32_t parent = none;
    };

    explicit Families(World world) {
        const auto occupants = rows_of<Occupant>(world);
        members.reserve(occupants.size());
        occupants.each([&](std::uint32_t slot, const Occupant& occupant) {
            members.resize(slot);
            members.push_back({occupant.generation});
        });
        rows_of<Parent>(world).each([&](std::uint32_t slot, const Parent& parent) {
            if (parent.entity && std::max(slot, parent.entity.slot) < members.size()) {
                members[slot].parent = parent.entity.slot;
            }
        });
        for (auto slot = static_cast<std::uint32_t>(members.size()); slot-- > 0;) {
            Member& member = members[slot];
            if (member.generation != 0) {
                Member& parent = member.parent != none ? members[member.parent] : top;
                member.next_sibling = std::exchange(parent.first_child, slot);
                ++parent.children;
            }
        }
    }

    std::vector<Member> members;
    Member top; ///< Its children are the roots.
};

struct Word {
    std::string text;
    std::vector<TableInfo> components;
};

std::vector<Word> words_of(const std::string& search, const EntityLooks& looks) {
    std::vector<Word> words;
    std::istringstream stream(search);
    for (std::string text; stream >> text;) {
        Word& word = words.emplace_back(text);
        for (const TableInfo& table : looks.components()) {
            // One letter or two would match too much.
            if (text.size() > 2 && table.name() != "entity" &&
                ui::has_word(table.name().substr(0, text.size()), text)) {
                word.components.push_back(table);
            }
        }
    }
    return words;
}

} // namespace

void EntityList::refresh(World world, const EntityLooks& looks, std::uint64_t generation,
                         const std::string& search) {
    is_stale_ = is_stale_ || generation != generation_ || search != search_;
    generation_ = generation;
    search_ = search;
    if (is_stale_ || (unsearched_.empty() && is_due(world, looks))) {
        const Watch::time_point start = Watch::now();
        cursor_ = world.change_cursor();
        is_partial_ = std::exchange(is_stale_, false) && !search_.empty();
        unsearched_.clear();
        search_.empty() ? make_tree(world) : begin_search(world);
        const bool is_small = WorldReader(world).entity_count() <= few_entities;
        not_before_ = is_small ? 0 : ImGui::GetTime() + seconds_since(start) / share_of_time;
    }
    if (!unsearched_.empty()) {
        search_on(world, looks);
    }
}

bool EntityList::is_due(World world, const EntityLooks& looks) const {
    return ImGui::GetTime() >= not_before_ &&
           std::ranges::any_of(looks.components(), [&](const TableInfo& table) {
               const bool matters =
                   !search_.empty() || table.name() == "entity" || table.name() == "parent";
               return matters && has_changed(world, table.id, cursor_);
           });
}

void EntityList::make_tree(World world) {
    const Families families(world);
    std::map<Entity, bool> opened;
    for (const auto& [label, is_open] : opened_) {
        opened[parse_entity_id(label).value_or(world.find(label))] = is_open;
    }

    lines_.clear();
    std::vector<std::uint32_t> above; ///< For each open ancestor, the slot to go on from.
    for (std::uint32_t slot = families.top.first_child; slot != Families::none;) {
        const Families::Member& member = families.members[slot];
        Line line{
            {slot, member.generation}, static_cast<std::uint32_t>(above.size()), member.children};
        if (line.children != 0) {
            const auto choice = opened.find(line.entity);
            line.is_open = choice != opened.end() ? choice->second : line.children <= few_children;
        }
        lines_.push_back(line);
        slot = member.next_sibling;
        if (line.is_open) {
            above.push_back(std::exchange(slot, member.first_child));
        }
        for (; slot == Families::none && !above.empty(); above.pop_back()) {
            slot = above.back();
        }
    }
}

void EntityList::begin_search(World world) {
    rows_of<Occupant>(world).each([&](std::uint32_t slot, const Occupant& occupant) {
        unsearched_.push_back({slot, occupant.generation});
    });
    std::ranges::reverse(unsearched_);
    found_.clear();
    if (is_partial_ || unsearched_.empty()) {
        lines_.clear();
        is_partial_ = !unsearched_.empty();
    }
}

/// A new search shows what it finds at once. One that only follows the world shows it at its end.
void EntityList::search_on(World world, const EntityLooks& looks) {
    const WorldReader reader(world);
    const std::vector<Word> words = words_of(search_, looks);
    const auto matches = [&](Entity entity) {
        return std::ranges::all_of(words, [&](const Word& word) {
            return std::ranges::any_of(word.components,
                                       [&](const TableInfo& table) {
                                           return reader.row(table, entity.slot) != nullptr;
                                       }) ||
                   ui::has_word(looks.of(entity).text(), word.text);
        });
    };

    const Watch::time_point start = Watch::now();
    const double allowed = ImGui::GetIO().DeltaTime * share_of_time;
    for (std::size_t count = 1; !unsearched_.empty(); ++count) {
        const Entity entity = unsearched_.back();
        unsearched_.pop_back();
        if (world.alive(entity) && matches(entity)) {
            (is_partial_ ? lines_ : found_).push_back({entity});
        }
        if (count % few_entities == 0 && seconds_since(start) > allowed) {
            break;
        }
    }
    if (unsearched_.empty() && !std::exchange(is_partial_, false)) {
        lines_.swap(found_);
    }
}

void EntityList::set_open(World world, Entity entity, bool is_open) {
    opened_[world.label(entity)] = is_open;
    is_stale_ = is_stale_ || search_.empty();
}

void EntityList::open_down_to(World world, Entity entity) {
    is_stale_ = is_stale_ || search_.empty();
    while ((entity = parent_of(world, entity))) {
        set_open(world, entity, true);
    }
}

std::size_t EntityList::line_of(Entity entity) const {
    return static_cast<std::size_t>(std::ranges::find(lines_, entity, &Line::entity) -
                                    lines_.begin());
}

} // namespace orrery::studio
