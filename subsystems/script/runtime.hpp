// A sandbox with the world in it. All of it is derived data: it can be dropped between any two
// systems, and made again.
#pragma once

#include "catalogue.hpp"
#include "quota.hpp"
#include "rows.hpp"
#include "services.hpp"
#include "stack.hpp"
#include "timers.hpp"
#include "variables.hpp"

#include "script_sandbox/sandbox.hpp"

#include <functional>
#include <optional>
#include <set>

namespace orrery::script {

class Runtime {
public:
    /// Bounds how deep references may lead to each other.
    class Nesting {
    public:
        explicit Nesting(Runtime& runtime);
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { --*depth_; }

    private:
        int* depth_;
    };

    /// While it lives, scripts cannot reach the world, as while a file loads.
    class Aloof {
    public:
        explicit Aloof(Runtime& runtime) : runtime_(&runtime) { runtime.is_aloof_ = true; }
        Aloof(const Aloof&) = delete;
        Aloof& operator=(const Aloof&) = delete;
        ~Aloof() { runtime_->is_aloof_ = false; }

    private:
        Runtime* runtime_;
    };

    /// With no services, files can be loaded and nothing can be called.
    Runtime(Services* services, Sandbox::Reader reader);
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    ~Runtime() = default;

    /// For a function that has been given a handle.
    static Runtime& of(lua_State* lua) { return **static_cast<Runtime**>(lua_getextraspace(lua)); }

    /// For any other. Throws while a file loads, since when that happens must not matter.
    static Runtime& in_call(lua_State* lua);

    /// Whether it still knows the world's tables.
    [[nodiscard]] bool is_current() const;

    /// Runs the calls of one system. `stream` keeps its random draws apart from other systems'.
    void run(const Tick& tick, bool presents, std::string_view stream,
             const std::function<void()>& body);

    /// Surround each call of a script. `occasion` tells an entity's calls in one system apart, and
    /// the first `kept_rows` of the open rows outlast the call.
    void begin_call(Entity self, std::uint64_t occasion) {
        set_caller(self, occasion);
        sandbox_.refill();
    }
    void end_call(std::size_t kept_rows = 0) {
        variables_.store_all();
        rows_.keep(kept_rows);
    }

    /// `begin_call` for a loop that refills the budget itself.
    void set_caller(Entity self, std::uint64_t occasion) {
        self_ = self;
        occasion_ = occasion;
        draws_ = 0;
    }

    /// Whose fault an error is that has no line of its own.
    void set_file(std::string_view file) { file_ = file; }

    [[nodiscard]] lua_State* lua() const { return lua_; }
    Sandbox& sandbox() { return sandbox_; }
    Services& services() { return *services_; }
    [[nodiscard]] const Entities& world() const { return services_->world; }
    Catalogue& catalogue() { return catalogue_; }
    Rows& rows() { return rows_; }
    Variables& variables() { return variables_; }
    TimerIndex& timers() { return timers_; }
    Quota& quota() { return quota_; }
    [[nodiscard]] const Tick& tick() const { return tick_; }
    [[nodiscard]] bool presents() const { return presents_; }
    [[nodiscard]] Entity self() const { return self_; }

    /// Each throws unless the running phase is of that kind. `deed` is as in "cannot DEED".
    void need_tick(std::string_view deed) const;
    void need_presentation(std::string_view deed) const;

    std::uint64_t random_bits();

    /// Stores a blob at the cost of the call's budget, and of the quota.
    Text keep(std::string_view content);

    /// Has components arrive and leave now.
    void settle();

    /// Whether that has happened since this was last asked.
    bool take_has_settled() { return std::exchange(has_settled_, false); }

    void log(std::string_view line) const;

    void despawn(Entity entity);
    [[nodiscard]] bool is_alive(Entity entity) const {
        return world().alive(entity) && !is_despawned(entity);
    }
    [[nodiscard]] bool is_despawned(Entity entity) const {
        return !despawned_.empty() && is_in_despawned(entity);
    }

    void push_vector(DVec3 vector);
    void push_rotation(Quat rotation);
    [[nodiscard]] bool is_vector(int index) const { return has_type_name(index, "vec3"); }
    [[nodiscard]] bool is_rotation(int index) const { return has_type_name(index, "quat"); }

    /// Whether it is a table that a script can change, and no vector, rotation or mirror.
    [[nodiscard]] bool is_own_table(int index) const;

    DVec3 need_vector(int index, std::string_view what);
    Quat need_rotation(int index, std::string_view what);

    /// Pushes the method of a vector or a rotation that the key at `index` names, or nil.
    void push_method(const Place& vector, int key);

    /// Pushes plain values for a reference, and any other value as it is.
    void push_copy(int index);

    /// The same, but a table is copied too, with all that it holds.
    void push_deep_copy(int index);

    /// Its address is a key in the metatable of a table that stands for a row. The value is a
    /// function that returns the row as plain values.
    static constexpr char copier_key = 0;
    [[nodiscard]] bool is_mirror(int index) const;

    /// Calls `body(key, value)` with the stack indices of each entry of a table, in the order of
    /// `pairs`. No script runs.
    template <class Body> void each_entry(int table, const Body& body) {
        luaL_checkstack(lua_, 12, nullptr);
        lua_pushvalue(lua_, table);
        const int contents = lua_gettop(lua_);
        sandbox_.unwrap(contents);
        sandbox_.push_keys(contents);
        for (lua_Integer number = 1; lua_rawgeti(lua_, contents + 1, number) != LUA_TNIL;
             ++number) {
            lua_pushvalue(lua_, -1);
            lua_rawget(lua_, contents);
            body(contents + 2, contents + 3);
            lua_settop(lua_, contents + 1);
        }
        lua_settop(lua_, contents - 1);
    }

    /// What an entity has beside its components, by the address of the name.
    struct EntityMember {
        const void* key = nullptr;
        int reference = LUA_NOREF; ///< Of a method, in the registry.
        void (*push)(Runtime&, Entity) = nullptr;
        void (*set)(Runtime&, Entity, int value) = nullptr;
    };
    [[nodiscard]] const std::vector<EntityMember>& entity_members() const {
        return entity_members_;
    }
    void add_entity_member(std::string_view name, EntityMember member) {
        member.key = intern(lua_, name);
        entity_members_.push_back(member);
        catalogue_.reserve(name);
    }

private:
    struct Class {
        int metatable = LUA_NOREF;
        int methods = LUA_NOREF;
    };

    void install();
    Class take_class(int library, const char* name);
    [[nodiscard]] bool has_type_name(int index, std::string_view name) const;
    [[nodiscard]] bool is_in_despawned(Entity entity) const;
    void push_parts(std::span<const double> parts, const Class& type);
    void need_parts(int index, std::string_view what, std::span<double> parts);

    Services* services_;
    Sandbox sandbox_;
    lua_State* lua_;
    Catalogue catalogue_;
    Rows rows_;
    Variables variables_{*this};
    TimerIndex timers_;
    Quota quota_{sandbox_};
    std::vector<EntityMember> entity_members_;
    Class vector_;
    Class rotation_;
    std::uint32_t table_count_ = 0;
    int depth_ = 0;
    bool is_aloof_ = false;

    Tick tick_{};
    bool presents_ = false;
    bool has_settled_ = false;
    std::string_view stream_;
    std::string_view file_;
    std::set<Entity> despawned_;

    Entity self_;
    std::uint64_t occasion_ = 0;
    std::uint64_t draws_ = 0;
    std::uint64_t random_state_ = 0;
};

/// Makes a runtime when one is needed, and again once the last is out of date.
class LazyRuntime {
public:
    LazyRuntime(Services& services, Sandbox::Reader reader)
        : services_(&services), reader_(std::move(reader)) {}

    /// Returns whether it is new.
    bool renew() {
        if (runtime_ && runtime_->is_current()) {
            return false;
        }
        runtime_.emplace(services_, reader_);
        return true;
    }
    void drop() { runtime_.reset(); }

    Runtime& operator*() { return *runtime_; }
    Runtime* operator->() { return &*runtime_; }

private:
    Services* services_;
    Sandbox::Reader reader_;
    std::optional<Runtime> runtime_;
};

} // namespace orrery::script
