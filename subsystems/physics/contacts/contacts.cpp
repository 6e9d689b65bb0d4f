#include "contacts.hpp"

#include "prefetch.hpp"

#include <algorithm>
#include <tuple>

namespace orrery::physics {
namespace {

constexpr std::uint32_t leaves_per_job = colliders_per_job / node_width;

std::size_t pieces_of(std::size_t count, std::size_t size) {
    return (count + size - 1) / size;
}

template <class T> std::span<T> piece_of(std::span<T> all, std::size_t piece, std::size_t size) {
    return all.subspan(piece * size, std::min(size, all.size() - piece * size));
}

template <class Visit>
void each_stint(std::span<const Pairs::Pair> pairs, Crowding::Share& share, const Visit& visit) {
    for (std::size_t i = 0; i < pieces_of(pairs.size(), Crowding::stint) && share.may_go_on();
         ++i) {
        visit(piece_of(pairs, i, Crowding::stint));
    }
}

/// Of two disturbed objects, the one that became active first takes their pair; else the lower
/// slot.
bool takes_pair(const Object& object, const Object& other) {
    return other.wave == 0 || other.wave > object.wave ||
           (other.wave == object.wave && object.entity.slot < other.entity.slot);
}

/// Each loop's loads wait on nothing but the loop before.
void fetch_links(std::span<Object* const> objects, const ContactGraph& graph) {
    for (const Object* object : objects) {
        prefetch(object);
    }
    for (const Object* object : objects) {
        graph.prefetch_slot(object != nullptr ? object->entity.slot : 0);
    }
    for (const Object* object : objects) {
        const std::span links = graph.as_b(object != nullptr ? object->entity.slot : 0);
        if (!links.empty()) {
            prefetch(links.data(), links.data() + links.size());
        }
    }
}

} // namespace

void Contacts::remove_all(std::uint32_t slot) {
    std::vector<ContactGraph::Link> links;
    graph_->each_link(slot, [&](const ContactGraph::Link& link) { links.push_back(link); });
    for (const ContactGraph::Link& link : links) {
        const bool solid = !objects_->at(graph_->record(link.row).a.slot).record.sensor;
        remove(link.row);
        if (solid) {
            activity_->wake(link.other);
        }
    }
}

void Contacts::remove(std::uint32_t row) {
    if (graph_->record(row).touching) {
        touches_.push_back(parting(graph_->record(row), *objects_));
    }
    graph_->remove(row);
}

void Contacts::find(const Step& step) {
    stamp_ = std::max(stamp_ + 1, 1U);
    used_ = 0;
    crowding_.begin(tables_->colliders.size());
    search_moving(step);
    for (std::vector wave = activity_->take_wave(); !wave.empty(); wave = activity_->take_wave()) {
        search_disturbed(step, wave);
    }
}

template <class Search> void Contacts::search_wave(std::size_t pieces, const Search& search) {
    const std::size_t first = std::exchange(used_, used_ + pieces);
    findings_.resize(std::max(findings_.size(), used_));
    jobs_.parallel_for(pieces, 1, [&](std::uint32_t piece, std::uint32_t /*end*/) {
        findings_[first + piece].clear();
        search(piece, findings_[first + piece]);
    });
    if (!crowding_.admits(findings().subspan(first))) {
        throw crowding_error(tables_->world, *objects_, *broadphase_);
    }

    for (const Findings& found : findings().subspan(first)) {
        for (const std::uint32_t slot : found.sleepers) {
            activity_->wake(slot);
        }
    }
}

void Contacts::search_moving(const Step& step) {
    MovingTree& tree = broadphase_->moving();
    pairs_.resize(pieces_of(tree.objects().size(), colliders_per_job));
    search_wave(pairs_.size(),
                [&](std::uint32_t piece, Findings& found) { search_piece(step, piece, found); });

    std::uint64_t work = 0;
    for (const Pairs& pairs : pairs_) {
        work += pairs.leaves_compared;
    }
    tree.count_work(work);
}

void Contacts::search_piece(const Step& step, std::uint32_t piece, Findings& found) {
    const std::span moving = broadphase_->moving().objects();
    const std::span own = piece_of(moving, piece, colliders_per_job);
    for (const Object* object : own) {
        if (object != nullptr) {
            prefetch(object, &object->bounds);
        }
    }

    Crowding::Share share(crowding_, found);
    Pairs& pairs = pairs_[piece];
    pairs.clear();
    for (std::uint32_t i = 0; i < pieces_of(own.size(), node_width) && share.may_go_on(); ++i) {
        search_pairs(broadphase_->moving(), broadphase_->resting(), piece * leaves_per_job + i,
                     pairs);
        found.pairs = pairs.moving.size() + pairs.resting.size();
    }

    PairCheck check(step, *graph_, activity_->joints(), stamp_, found);
    each_stint(pairs.moving, share, [&](auto stint) { check.examine_all(stint, moving); });
    each_stint(pairs.resting, share, [&](auto stint) {
        for (const auto [place, slot] : stint) {
            check.examine(*moving[place], objects_->at(slot));
        }
    });
}

/// Their pairs with the objects that move have been found already.
void Contacts::search_disturbed(const Step& step, std::span<const Object* const> wave) {
    search_wave(pieces_of(wave.size(), colliders_per_job), [&](std::size_t piece, Findings& found) {
        Crowding::Share share(crowding_, found);
        PairCheck check(step, *graph_, activity_->joints(), stamp_, found);
        for (const Object* object : piece_of(wave, piece, colliders_per_job)) {
            if (!share.may_go_on()) {
                return;
            }
            broadphase_->each_resting(
                [&](const Bounds& bounds) { return overlap(bounds, object->bounds); },
                [&](const Object& other) {
                    if (takes_pair(*object, other)) {
                        ++found.pairs;
                        check.examine(*object, other);
                    }
                });
        }
    });
}

// Only these steps give rows and colours, and each sorts first, so no result depends on the order
// in which pairs were found.
void Contacts::commit() {
    remove_lost();
    settle_contacts();
    settle_entries();
    open_records();
}

void Contacts::remove_lost() {
    const std::span active = activity_->all();
    constexpr std::uint32_t grain = 4 * colliders_per_job;
    lost_.resize(pieces_of(active.size(), grain));
    jobs_.parallel_for(active.size(), grain, [&](std::uint32_t begin, std::uint32_t end) {
        std::vector<std::uint32_t>& lost = lost_[begin / grain];
        lost.clear();
        fetch_links(active.subspan(begin, end - begin), *graph_);
        for (const Object* object : active.subspan(begin, end - begin)) {
            if (object == nullptr) {
                continue;
            }
            for (const ContactGraph::Link& link : graph_->as_b(object->entity.slot)) {
                if (link.seen != stamp_) {
                    lost.push_back(link.row);
                }
            }

            // Only a sensor can be active while the other end is not.
            for (const ContactGraph::Link& link : object->sensor
                                                      ? graph_->as_a(object->entity.slot)
                                                      : std::span<ContactGraph::Link>()) {
                if (objects_->at(link.other).wave == 0 &&
                    graph_->link_of(link.row).seen != stamp_) {
                    lost.push_back(link.row);
                }
            }
        }
    });

    for (const std::vector<std::uint32_t>& lost : lost_) {
        for (const std::uint32_t row : lost) {
            remove(row);
        }
    }
}

void Contacts::settle_contacts() {
    struct Unsettled {
        std::uint64_t slots = 0;
        Contact* contact = nullptr;
        Findings* found = nullptr;
    };
    std::vector<Unsettled> unsettled;
    for (Findings& found : findings()) {
        for (const std::uint32_t number : found.unsettled) {
            Contact& contact = found.contacts[number];
            const std::uint64_t slots = std::uint64_t{contact.b->entity.slot} << 34U |
                                        std::uint64_t{contact.a->entity.slot} << 4U |
                                        contact.manifold;
            unsettled.push_back({slots, &contact, &found});
        }
    }
    std::ranges::sort(unsettled, {}, &Unsettled::slots);

    Palette palette(*graph_, unsettled.empty() ? 0 : activity_->all().size());
    std::size_t uncoloured = 0;
    for (const auto& [slots, contact, found] : unsettled) {
        settle(*contact, palette);
        found->settle(*contact);
        if (contact->colour == no_colour && ++uncoloured > most_uncoloured) {
            throw crowding_error(tables_->world, *objects_, *broadphase_);
        }
    }
}

void Contacts::settle(Contact& contact, Palette& palette) {
    const Object& a = *contact.a;
    const Object& b = *contact.b;
    contact.index_a = a.index;
    contact.index_b = b.index;
    if (contact.colour != no_colour) {
        return;
    }

    contact.colour = palette.take(objects_->body_of(a), objects_->body_of(b));
    if (contact.row == Contact::no_row) {
        contact.row = graph_->add(
            {.a = a.entity, .b = b.entity, .manifold = contact.manifold, .colour = contact.colour});
    } else if (contact.colour != no_colour) {
        graph_->set_colour(contact.row, contact.colour);
    }
}

void Contacts::settle_entries() {
    std::vector<Touch> entries;
    for (const Findings& found : findings()) {
        entries.insert(entries.end(), found.entries.begin(), found.entries.end());
    }
    std::ranges::sort(entries, {},
                      [](const Touch& touch) { return std::tuple(touch.event.a, touch.event.b); });

    for (const Touch& touch : entries) {
        graph_->add(
            {.a = touch.event.a, .b = touch.event.b, .colour = no_colour, .touching = true});
        touches_.push_back(touch);
    }
}

/// Opens only the blocks that hold one of them, so that those of sleepers stay shared.
void Contacts::open_records() {
    std::vector<std::uint64_t> wanted;
    for (const Findings& found : findings()) {
        wanted.resize(std::max(wanted.size(), found.blocks.size()));
        for (std::size_t word = 0; word < found.blocks.size(); ++word) {
            wanted[word] |= found.blocks[word];
        }
    }

    std::vector<RowBlock<ContactRecord>> blocks(wanted.size() * 64);
    for (std::uint32_t word = 0; word < wanted.size(); ++word) {
        each_bit(wanted[word], [&](std::uint32_t bit) {
            blocks[word * 64 + bit] = {tables_->contacts, word * 64 + bit};
        });
    }

    jobs_.parallel_for(used_, 4, [&](std::uint32_t begin, std::uint32_t end) {
        for (Findings& found : findings().subspan(begin, end - begin)) {
            for (Contact& contact : found.contacts) {
                contact.record = blocks[contact.row / block_size].at(contact.row);
            }
        }
    });
}

} // namespace orrery::physics
