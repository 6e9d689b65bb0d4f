#pragma once

#include "resource_load.hpp"
#include "roots.hpp"

#include <orrery/abi/resources.h>

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

namespace orrery {

/// Loads each resource once, shares it, and keeps those that nobody holds while they fit a budget.
/// <orrery/abi/resources.h> documents the calls. Any thread.
class ResourceCache {
public:
    static constexpr std::size_t default_budget = std::size_t{512} << 20U;

    explicit ResourceCache(const Roots& roots, std::size_t budget_bytes = default_budget)
        : roots_(&roots), budget_bytes_(budget_bytes) {}
    ResourceCache(const ResourceCache&) = delete;
    ResourceCache& operator=(const ResourceCache&) = delete;
    ~ResourceCache();

    void add_loader(std::string_view module, const orr_loader& loader);

    /// Waits for the loads in progress. What the module's loaders made stays usable.
    void remove_loaders(std::string_view module);

    /// Whether any loader takes this resource's kind of file or recipe.
    [[nodiscard]] bool has_loader_for(std::string_view name) const;

    orr_resource acquire(std::string_view name, std::string_view layout);
    void release(std::uint64_t handle);
    void prefetch(std::string_view name, std::string_view layout);
    [[nodiscard]] bool is_ready(std::string_view name, std::string_view layout) const;

    /// While this is set, `is_ready` throws.
    void set_simulating(bool simulating) {
        simulating_.store(simulating, std::memory_order_relaxed);
    }

    [[nodiscard]] std::size_t bytes() const;

private:
    using Key = std::pair<std::string, std::string>; ///< A name or a source, and a layout.
    using Lock = std::unique_lock<std::mutex>;
    enum class Stage : std::uint8_t { waiting, loading, ready, failed };

    struct Entry {
        Key key;
        Stage stage = Stage::waiting;
        std::uint64_t holders = 0;
        LoadedResource loaded;
        std::string failure;
    };
    struct Loader {
        std::string module;
        orr_loader abi;
    };

    std::shared_ptr<Entry> entry_for(std::string_view name, std::string_view layout);
    void load(Entry& entry, Lock& lock);
    void evict();
    void work();

    const Roots* roots_;
    std::size_t budget_bytes_;
    std::atomic<bool> simulating_ = false;

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::map<Key, Loader> loaders_;
    std::map<Key, std::shared_ptr<Entry>> entries_;
    std::map<std::uint64_t, std::shared_ptr<Entry>> handles_;
    std::list<Entry*> unheld_; ///< The ready entries that nobody holds, longest unused first.
    std::deque<std::shared_ptr<Entry>> queue_;
    std::uint64_t newest_handle_ = 0;
    std::size_t bytes_ = 0;
    std::size_t loads_in_progress_ = 0;
    bool stopping_ = false;

    /// Loads wait on the disk, so they have a thread of their own and never hold up the job pool.
    std::thread worker_;
};

} // namespace orrery
