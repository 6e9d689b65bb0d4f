#pragma once

#include "resource_load.hpp"
#include "roots.hpp"

#include <orrery/abi/resources.h>

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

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

    /// `user` is the module that asks, if one does.
    orr_resource acquire(std::string_view name, std::string_view layout,
                         std::string_view user = "");
    void release(std::uint64_t handle);
    void prefetch(std::string_view name, std::string_view layout);
    [[nodiscard]] bool is_ready(std::string_view name, std::string_view layout) const;

    /// While this is set, `is_ready` throws.
    void set_simulating(bool simulating) {
        simulating_.store(simulating, std::memory_order_relaxed);
    }

    [[nodiscard]] std::size_t bytes() const;

    struct Listed {
        std::string name;
        std::string layout;
        std::string maker; ///< The module whose loader made it.
        std::size_t bytes = 0;
        std::uint64_t holders = 0;
    };

    /// Those that are loaded, in order of name.
    [[nodiscard]] std::vector<Listed> list() const;

    using Names = std::set<std::string, std::less<>>;
    using Files = std::set<std::filesystem::path>;

    /// Every file that a load has read.
    [[nodiscard]] FileStamps files() const;

    /// Loads again what was made from these files, and keeps none of it. Throws if one fails, and
    /// otherwise returns the modules that have asked for any of them.
    [[nodiscard]] Names try_again(const Files& files) const;

    /// The modules that have asked for anything that a loader of `module` makes.
    [[nodiscard]] Names users_of_loaders(std::string_view module) const;

    /// Has the next `acquire` load again what was made from these files, or by these modules. Those
    /// who hold the old one keep it. Returns a function that takes that back.
    std::function<void()> forget(const Files& files, const std::vector<std::string>& modules);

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
        std::string maker; ///< The module whose loader made it.
        bool forgotten = false;
        std::uint64_t unheld_since = 0;
    };

    /// Of a resource that was made from files. It outlives the entry, as what a module derived from
    /// the resource may.
    struct Origin {
        FileStamps files;
        Names users;

        [[nodiscard]] bool read_any_of(const Files& changed) const;
    };
    struct Loader {
        std::string module;
        orr_loader abi;
    };

    /// Ready entries that nobody holds, by `unheld_since`.
    using Unheld = std::map<std::uint64_t, Entry*>;

    Unheld& unheld_like(const Entry& entry);
    void add_unheld(Entry& entry);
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
    std::map<Key, Origin> origins_;
    std::map<std::string, Names, std::less<>> users_by_maker_;
    Unheld unheld_files_;
    Unheld unheld_recipes_;
    std::uint64_t times_unheld_ = 0;
    std::deque<std::shared_ptr<Entry>> queue_;
    std::uint64_t newest_handle_ = 0;
    std::size_t bytes_ = 0;
    std::size_t loads_in_progress_ = 0;
    bool stopping_ = false;

    /// Loads wait on the disk, so they have a thread of their own and never hold up the job pool.
    std::thread worker_;
};

} // namespace orrery
