#include "arrival.hpp"
#include "reflected_entities.hpp"

namespace orrery::streaming {
namespace {

/// The rows of the chunks that are arriving.
using Arriving = std::map<Square, std::uint32_t>;

std::vector<std::uint32_t> rows_kept_for(const Tables& tables, const Arriving& arriving) {
    std::vector<std::uint32_t> rows;
    tables.kept.each([&](std::uint32_t row, const Kept& kept) {
        if (arriving.contains({kept.x, kept.z})) {
            rows.push_back(row);
        }
    });
    return rows;
}

std::vector<KeptField> fields_of(const Tables& tables, const Kept& kept) {
    std::vector<KeptField> fields;
    tables.kept_fields.each([&](std::uint32_t, const KeptField& field) { fields.push_back(field); },
                            {kept.fields.first, kept.fields.count});
    return fields;
}

NewIds new_ids(const Tables& tables, std::span<const std::uint32_t> rows) {
    NewIds ids;
    for (const std::uint32_t row : rows) {
        if (const Kept& kept = *tables.kept.at(row); kept.was) {
            ids.emplace(kept.was, kept.now);
        }
    }
    return ids;
}

using Made = std::map<std::pair<Square, std::uint64_t>, Entity>;

/// Takes the digests of the entities that were just made, and returns those by square and key.
Made seal(const Tables& tables, const ReflectedEntities& reflected, const Arriving& arriving) {
    Made made;
    tables.members.each([&](std::uint32_t slot, const ChunkMember& member) {
        if (const Square square{member.x, member.z}; member.key != 0 && arriving.contains(square)) {
            made.emplace(std::pair(square, member.key), tables.world.entity_at(slot));
        }
    });
    for (const auto& [key, entity] : made) {
        tables.members.edit(entity)->digest = reflected.digest(entity);
    }
    return made;
}

/// Parents come last but for despawns, so that no step makes a cycle or takes a child along.
void rebuild_hierarchy(const Tables& tables, const ReflectedEntities& reflected,
                       std::span<const std::uint32_t> rows) {
    const NewIds ids = new_ids(tables, rows);
    for (const std::uint32_t row : rows) {
        const Kept& kept = *tables.kept.at(row);
        const auto parent = ids.find(reflected.parent_in(fields_of(tables, kept)));
        if (parent != ids.end()) {
            tables.parents.attach(kept.now, {parent->second});
        }
    }
    for (const std::uint32_t row : rows) {
        if (const Kept& kept = *tables.kept.at(row); kept.fate == Fate::gone) {
            tables.world.despawn(kept.now);
        }
    }
}

} // namespace

void restore_entities(const Tables& tables) {
    const Arriving arriving = tables.arriving();
    if (arriving.empty()) {
        return;
    }
    const ReflectedEntities reflected(tables.world);
    const Made made = seal(tables, reflected, arriving);

    const std::vector rows = rows_kept_for(tables, arriving);
    for (const std::uint32_t row : rows) {
        Kept& kept = *tables.kept.edit_at(row);
        const auto found = made.find({{kept.x, kept.z}, kept.key});
        kept.now = found != made.end() ? found->second : Entity{};
        if (kept.fate != Fate::changed) {
            continue;
        }
        if (!kept.now) {
            kept.now = tables.world.spawn();
            tables.members.attach(kept.now, {.x = kept.x, .z = kept.z});
        }
        reflected.give_components(kept.now, fields_of(tables, kept));
    }
    rebuild_hierarchy(tables, reflected, rows);
}

void restore_values(const Tables& tables, Host host) {
    const Arriving arriving = tables.arriving();
    if (arriving.empty()) {
        return;
    }
    const ReflectedEntities reflected(tables.world);
    const std::vector rows = rows_kept_for(tables, arriving);
    const NewIds ids = new_ids(tables, rows);

    std::set<std::string> lost;
    for (const std::uint32_t row : rows) {
        const Kept kept = *tables.kept.at(row);
        if (kept.fate == Fate::changed && tables.world.alive(kept.now)) {
            reflected.fill_components(kept.now, fields_of(tables, kept), ids, lost);
        }
        tables.kept.erase(row);
    }
    for (const auto& [square, row] : arriving) {
        tables.chunks.edit_at(row)->arriving = false;
    }
    for (const std::string& path : lost) {
        host.warn("a chunk kept " + path +
                  ", which is gone or has another type now; its value is dropped");
    }
}

} // namespace orrery::streaming
