#include "resource_cache.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

/// A streamed world names new recipes without end and seldom returns to one, so they would fill any
/// budget. This many are enough for what is prefetched, and for a rollback.
constexpr std::size_t most_unheld_recipes = 512;

/// A run at full speed can ask faster than one thread loads.
constexpr std::size_t most_waiting_prefetches = 65536;

} // namespace

ResourceCache::~ResourceCache() {
    {
        const Lock lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    if (worker_.joinable()) {
        worker_.join();
    }
}

void ResourceCache::add_loader(std::string_view module, const orr_loader& loader) {
    if (loader.load == nullptr) {
        throw Error("a loader needs its size and a function");
    }
    const Lock lock(mutex_);
    const auto [known, added] = loaders_.try_emplace(Key(view(loader.source), view(loader.layout)),
                                                     Loader{std::string(module), loader});
    if (!added) {
        throw Error(fmt::format("module \"{}\" already loads {} as {}", known->second.module,
                                view(loader.source), view(loader.layout)));
    }
}

void ResourceCache::remove_loaders(std::string_view module) {
    Lock lock(mutex_);
    if (std::erase_if(loaders_,
                      [&](const auto& loader) { return loader.second.module == module; }) != 0) {
        changed_.wait(lock, [&] { return loads_in_progress_ == 0; });
    }
}

bool ResourceCache::has_loader_for(std::string_view name) const {
    const std::string source = source_of(name);
    const Lock lock(mutex_);
    return std::ranges::any_of(loaders_,
                               [&](const auto& loader) { return loader.first.first == source; });
}

std::shared_ptr<ResourceCache::Entry> ResourceCache::entry_for(std::string_view name,
                                                               std::string_view layout) {
    const Key key(name, layout);
    std::shared_ptr<Entry>& entry = entries_[key];
    if (entry == nullptr) {
        entry = std::make_shared<Entry>(Entry{.key = key});
    }
    return entry;
}

orr_resource ResourceCache::acquire(std::string_view name, std::string_view layout,
                                    std::string_view user) {
    Lock lock(mutex_);
    const std::shared_ptr<Entry> entry = entry_for(name, layout);
    if (entry->holders++ == 0) {
        unheld_like(*entry).erase(entry->unheld_since);
    }
    if (entry->stage == Stage::waiting) {
        load(*entry, lock);
    }
    changed_.wait(lock, [&] { return entry->stage != Stage::loading; });

    if (!user.empty()) {
        users_by_maker_[entry->maker].emplace(user);
        if (const auto origin = origins_.find(entry->key); origin != origins_.end()) {
            origin->second.users.emplace(user);
        }
    }

    if (entry->stage == Stage::failed) {
        // A failure is not cached: the file may have been mended by the next try.
        if (--entry->holders == 0) {
            entries_.erase(entry->key);
        }
        throw Error(entry->failure);
    }
    handles_.emplace(++newest_handle_, entry);
    return {newest_handle_, entry->loaded.data};
}

void ResourceCache::release(std::uint64_t handle) {
    const Lock lock(mutex_);
    const auto held = handles_.extract(handle);
    if (!held.empty() && --held.mapped()->holders == 0 && !held.mapped()->forgotten) {
        add_unheld(*held.mapped());
        evict();
    }
}

void ResourceCache::prefetch(std::string_view name, std::string_view layout) {
    const Lock lock(mutex_);
    if (entries_.contains(Key(name, layout))) {
        return;
    }
    if (queue_.size() == most_waiting_prefetches) {
        if (const Entry& oldest = *queue_.front(); oldest.stage == Stage::waiting) {
            entries_.erase(oldest.key);
        }
        queue_.pop_front();
    }
    queue_.push_back(entry_for(name, layout));
    if (!worker_.joinable()) {
        worker_ = std::thread([this] { work(); });
    }
    changed_.notify_all();
}

bool ResourceCache::is_ready(std::string_view name, std::string_view layout) const {
    if (simulating_.load(std::memory_order_relaxed)) {
        throw Error("only presentation may ask whether a resource is ready; a tick calls acquire");
    }
    const Lock lock(mutex_);
    const auto found = entries_.find(Key(name, layout));
    return found != entries_.end() && found->second->stage >= Stage::ready;
}

std::size_t ResourceCache::bytes() const {
    const Lock lock(mutex_);
    return bytes_;
}

std::vector<ResourceCache::Listed> ResourceCache::list() const {
    const Lock lock(mutex_);
    std::vector<Listed> listed;
    for (const auto& [key, entry] : entries_) {
        if (entry->stage == Stage::ready) {
            listed.push_back(
                {key.first, key.second, entry->maker, entry->loaded.bytes, entry->holders});
        }
    }
    return listed;
}

void ResourceCache::load(Entry& entry, Lock& lock) {
    const auto& [name, layout] = entry.key;
    const auto found = loaders_.find({source_of(name), layout});
    if (found == loaders_.end()) {
        entry.failure =
            fmt::format("{}: no loaded module makes {} from \"{}\"", name, layout, source_of(name));
        entry.stage = Stage::failed;
        return;
    }

    const orr_loader loader = found->second.abi;
    entry.maker = found->second.module;
    entry.stage = Stage::loading;
    ++loads_in_progress_;
    lock.unlock();
    FileStamps files;
    Cause cause;
    const bool loaded = guard(&cause, [&] {
                            entry.loaded = load_resource(*roots_, loader, entry.key.first, files);
                        }) == ORR_OK;
    lock.lock();
    --loads_in_progress_;
    if (!files.empty()) {
        origins_[entry.key].files = std::move(files);
    }

    entry.stage = loaded ? Stage::ready : Stage::failed;
    entry.failure = message(cause);
    bytes_ += entry.loaded.bytes;
    if (loaded && entry.holders == 0) {
        add_unheld(entry);
    }
    evict();
    changed_.notify_all();
}

ResourceCache::Unheld& ResourceCache::unheld_like(const Entry& entry) {
    return entry.key.first.starts_with(recipe_prefix) ? unheld_recipes_ : unheld_files_;
}

void ResourceCache::add_unheld(Entry& entry) {
    entry.unheld_since = ++times_unheld_;
    unheld_like(entry).emplace(entry.unheld_since, &entry);
}

void ResourceCache::evict() {
    const auto oldest = [](const Unheld& unheld) {
        return unheld.empty() ? UINT64_MAX : unheld.begin()->first;
    };
    const auto drop_oldest = [this](Unheld& unheld) {
        const Entry* entry = unheld.extract(unheld.begin()).mapped();
        bytes_ -= entry->loaded.bytes;
        entries_.erase(entries_.find(entry->key));
    };
    while (bytes_ > budget_bytes_ && !(unheld_files_.empty() && unheld_recipes_.empty())) {
        drop_oldest(oldest(unheld_files_) < oldest(unheld_recipes_) ? unheld_files_
                                                                    : unheld_recipes_);
    }
    while (unheld_recipes_.size() > most_unheld_recipes) {
        drop_oldest(unheld_recipes_);
    }
}

void ResourceCache::work() {
    Lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return stopping_ || !queue_.empty(); });
        if (stopping_) {
            return;
        }
        const std::shared_ptr<Entry> entry = std::move(queue_.front());
        queue_.pop_front();
        if (entry->stage == Stage::waiting) {
            load(*entry, lock);
        }
    }
}

} // namespace orrery
