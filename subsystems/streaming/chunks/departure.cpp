#include "departure.hpp"

#include "field_values.hpp"

#include <optional>

namespace orrery::streaming {
namespace {

Square birthplace(const ChunkMember& member) {
    return {member.x, member.z};
}

class Departure {
public:
    explicit Departure(const Tables& tables)
        : tables_(&tables), grid_(tables.grid()), viewpoints_(tables.observers.all()),
          characters_(tables.world.abi().find_table(&tables.world.abi(), to_abi("character"))) {}

    void run() {
        sort_chunks();
        const std::map<Entity, Square> going = roots_that_go();
        if (going.empty() && leaving_.empty()) {
            return;
        }
        const ReflectedEntities reflected(tables_->world);
        for (const auto& [root, square] : going) {
            stow(reflected, root, square);
            tables_->world.despawn(root);
        }
        list_named_entities();
        close_chunks();
    }

private:
    struct Leaving {
        std::uint32_t row;
        std::set<std::uint64_t> missing; ///< The keys that no entity has yet been found for.
    };

    void sort_chunks() {
        tables_->chunks.each([&](std::uint32_t row, const Chunk& chunk) {
            if (chunk.size != grid_.size) {
                throw Error("streaming.chunk_size cannot change while chunks are in the world; set "
                            "it in the scene");
            }
            const Square square{chunk.x, chunk.z};
            const auto holds_it = [&](const Viewpoint& view) {
                return grid_.is_near(square, view.position,
                                     double{view.observer.reach} + view.observer.margin);
            };
            if (std::ranges::any_of(viewpoints_, holds_it)) {
                staying_.push_back(square);
            } else {
                const std::span keys = tables_->world.elements(chunk.keys);
                leaving_[square] = {row, {keys.begin(), keys.end()}};
            }
        });
        std::ranges::sort(staying_);
    }

    /// Whether the square has a chunk by the end of this tick.
    [[nodiscard]] bool stays(Square square) const {
        const auto brings_it = [&](const Viewpoint& view) {
            return grid_.is_near(square, view.position, view.observer.reach);
        };
        return std::ranges::binary_search(staying_, square) ||
               std::ranges::any_of(viewpoints_, brings_it);
    }

    [[nodiscard]] bool falls(std::uint32_t slot) const {
        const Body* body = tables_->bodies.at(slot);
        const orr_state& state = tables_->world.abi();
        return body != nullptr &&
               (body->kind == BodyKind::dynamic ||
                (characters_ != 0 && state.read_row(&state, characters_, slot) != nullptr));
    }

    /// Each with the square in which it is to be kept.
    [[nodiscard]] std::map<Entity, Square> roots_that_go() const {
        std::map<Entity, Square> going;
        const auto consider = [&](std::uint32_t slot) {
            if (tables_->parents.at(slot) != nullptr) {
                return;
            }
            const std::optional<Square> home = home_of(slot);
            if (!home || stays(*home)) {
                return;
            }
            const Entity root = tables_->world.entity_at(slot);
            if (std::ranges::count(viewpoints_, root, &Viewpoint::root) == 0) {
                going.emplace(root, *home);
            }
        };
        tables_->bodies.each([&](std::uint32_t slot, const Body& /*body*/) {
            if (falls(slot)) {
                consider(slot);
            }
        });
        if (!leaving_.empty()) {
            tables_->members.each([&](std::uint32_t slot, const ChunkMember&) { consider(slot); });
        }
        return going;
    }

    /// That is the square under it, unless it is a fixture that reaches out of its chunk.
    [[nodiscard]] std::optional<Square> home_of(std::uint32_t slot) const {
        const ChunkMember* member = tables_->members.at(slot);
        const Transform* transform = tables_->transforms.at(slot);
        if (transform == nullptr) {
            return member != nullptr ? std::optional(birthplace(*member)) : std::nullopt;
        }
        const Square under = grid_.square_at(transform->position);
        if (member == nullptr || member->key == 0 || under == birthplace(*member)) {
            return under;
        }

        // One whose changes are forgotten must not outlive its chunk, or there would be two.
        if (member->key == ground_key || (!member->keep && !stays(birthplace(*member)))) {
            return birthplace(*member);
        }
        const bool is_fixture =
            !falls(slot) &&
            ReflectedEntities(tables_->world).digest(tables_->world.entity_at(slot)) ==
                member->digest;
        return is_fixture ? birthplace(*member) : under;
    }

    void stow(const ReflectedEntities& reflected, Entity entity, Square square) {
        const ChunkMember* member = tables_->members.at(entity.slot);
        if ((member != nullptr && !member->keep) || tables_->parts.at(entity.slot) != nullptr) {
            return;
        }

        const auto chunk = leaving_.find(square);
        const bool made_here = member != nullptr && birthplace(*member) == square &&
                               chunk != leaving_.end() &&
                               chunk->second.missing.erase(member->key) != 0;
        const Kept kept{square.x, square.z, made_here ? member->key : 0, entity};
        if (made_here && reflected.digest(entity) == member->digest) {
            unchanged_.emplace(entity, kept);
        } else {
            keep(kept, reflected.take_apart(entity));
        }
        for (const Entity child : tables_->world.children(entity)) {
            stow(reflected, child, square);
        }
    }

    void keep(const Kept& kept, std::span<const KeptField> fields) {
        const std::uint32_t row = tables_->kept.insert(kept);
        tables_->kept.resize(row, &Kept::fields, static_cast<std::uint32_t>(fields.size()));
        std::uint32_t next = tables_->kept.at(row)->fields.first;
        for (const KeptField& field : fields) {
            *tables_->kept_fields.edit_at(next++) = field;
            map_entities(tables_->world, field.value, [&](Entity named) {
                named_.emplace(named, Square{kept.x, kept.z});
                return named;
            });
        }
    }

    /// An entity that is made again has a new id, to which the kept fields must be led.
    void list_named_entities() {
        for (auto& [entity, kept] : unchanged_) {
            if (named_.contains({entity, {kept.x, kept.z}})) {
                kept.fate = Fate::unchanged;
                tables_->kept.insert(kept);
            }
        }
    }

    void close_chunks() const {
        for (const auto& [square, chunk] : leaving_) {
            for (const std::uint64_t key : chunk.missing) {
                tables_->kept.insert(
                    {.x = square.x, .z = square.z, .key = key, .fate = Fate::gone});
            }
            tables_->chunks.erase(chunk.row);
        }

        // What has left its chunk is gone from there, and now belongs wherever it is.
        std::vector<std::uint32_t> orphans;
        tables_->members.each([&](std::uint32_t slot, const ChunkMember& member) {
            if (member.key != 0 && leaving_.contains(birthplace(member))) {
                orphans.push_back(slot);
            }
        });
        for (const std::uint32_t slot : orphans) {
            tables_->members.edit_at(slot)->key = 0;
        }
    }

    const Tables* tables_;
    Grid grid_;
    std::vector<Viewpoint> viewpoints_;
    orr_table characters_; ///< Zero if that subsystem is not loaded.

    std::vector<Square> staying_;
    std::map<Square, Leaving> leaving_;
    std::map<Entity, Kept> unchanged_;
    std::set<std::pair<Entity, Square>> named_; ///< By the fields that are kept in that square.
};

} // namespace

void send_away(const Tables& tables) {
    if (tables.has_chunks() || tables.chunks.size() != 0) {
        Departure(tables).run();
    }
}

} // namespace orrery::streaming
