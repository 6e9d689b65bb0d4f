// The part of the cache that a reload uses: where resources came from, and who has had them.
#include "resource_cache.hpp"

#include <orrery/error.hpp>

#include <algorithm>

namespace orrery {

bool ResourceCache::Origin::read_any_of(const Files& changed) const {
    return std::ranges::any_of(files,
                               [&](const auto& file) { return changed.contains(file.first); });
}

FileStamps ResourceCache::files() const {
    const Lock lock(mutex_);
    FileStamps all;
    for (const auto& [key, origin] : origins_) {
        all.insert(origin.files.begin(), origin.files.end());
    }
    return all;
}

ResourceCache::Names ResourceCache::try_again(const Files& files) const {
    Names users;
    std::vector<std::pair<std::string, orr_loader>> loads;
    Lock lock(mutex_);
    for (const auto& [key, origin] : origins_) {
        const auto loader = loaders_.find({source_of(key.first), key.second});
        if (origin.read_any_of(files) && loader != loaders_.end()) {
            users.insert(origin.users.begin(), origin.users.end());
            loads.emplace_back(key.first, loader->second.abi);
        }
    }
    lock.unlock();

    for (const auto& [name, loader] : loads) {
        FileStamps ignored;
        load_resource(*roots_, loader, name, ignored);
    }
    return users;
}

ResourceCache::Names ResourceCache::users_of_loaders(std::string_view module) const {
    const Lock lock(mutex_);
    const auto found = users_by_maker_.find(module);
    return found != users_by_maker_.end() ? found->second : Names{};
}

std::function<void()> ResourceCache::forget(const Files& files,
                                            const std::vector<std::string>& modules) {
    Lock lock(mutex_);
    changed_.wait(lock, [&] { return loads_in_progress_ == 0; });
    std::vector<std::shared_ptr<Entry>> ready;
    std::erase_if(entries_, [&](const auto& known) {
        Entry& entry = *known.second;
        const auto origin = origins_.find(entry.key);
        entry.forgotten = entry.stage != Stage::waiting &&
                          ((origin != origins_.end() && origin->second.read_any_of(files)) ||
                           std::ranges::count(modules, entry.maker) != 0);
        if (entry.forgotten && entry.stage == Stage::ready) {
            unheld_like(entry).erase(entry.unheld_since);
            bytes_ -= entry.loaded.bytes;
            ready.push_back(known.second);
        }
        return entry.forgotten;
    });
    std::map<Key, Origin> origins = origins_;
    std::erase_if(origins_, [&](const auto& origin) { return origin.second.read_any_of(files); });

    return [this, files, modules, ready = std::move(ready), origins = std::move(origins)] {
        forget(files, modules);
        const Lock relock(mutex_);
        origins_.insert(origins.begin(), origins.end());
        for (const std::shared_ptr<Entry>& entry : ready) {
            entry->forgotten = !entries_.emplace(entry->key, entry).second;
            bytes_ += entry->forgotten ? 0 : entry->loaded.bytes;
            if (!entry->forgotten && entry->holders == 0) {
                add_unheld(*entry);
            }
        }
    };
}

} // namespace orrery
