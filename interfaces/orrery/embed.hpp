// An engine inside a program of your own, which links Orrery::embed. <orrery/abi/embed.h> documents
// each call; here a failure throws `Error`.
#pragma once

#include <orrery/abi/embed.h>
#include <orrery/table.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace orrery::embed {

using Log =
    std::function<void(std::uint32_t level, std::string_view module, std::string_view message)>;

struct Options {
    std::string scene{};
    std::string scene_text{};
    std::optional<std::uint64_t> seed{};
    std::uint32_t threads = 0;
    std::vector<std::string> plugins{};
    std::vector<std::string> uses{};
    std::vector<std::string> sets{};
    std::vector<std::string> assets{};
    std::vector<std::string> roles{};
    std::vector<const orr_module*> modules{};
    std::vector<orr_offer> offers{};

    /// It must not throw.
    Log log{};
};

struct MatchOptions {
    std::string address{};
    std::uint32_t players = 2;
    std::uint32_t input_delay = 2;
    std::uint32_t rollback_window = 0;
    bool spectates = false;
    std::uint64_t last_tick = 0;
    std::chrono::duration<double> timeout{};
    std::string sim{};
    std::string report_folder{};
};

/// For `Options::offers`. The table must outlive the engine.
template <class Table> orr_offer offer(const Table& table) {
    return {to_abi(interface_id<Table>), &table};
}

/// It is released when its last copy goes, and may outlive its engine.
using Snapshot = std::shared_ptr<const orr_snapshot>;

namespace detail {

/// Strings as an `orr_names`, for as long as both they and this live.
class Names {
public:
    explicit Names(const std::vector<std::string>& texts) {
        for (const std::string& text : texts) {
            names_.push_back(to_abi(text));
        }
    }

    [[nodiscard]] orr_names abi() const { return {names_.data(), names_.size()}; }

private:
    std::vector<orr_str> names_;
};

} // namespace detail

class Engine {
public:
    explicit Engine(const Options& options) {
        const auto log = std::make_shared<Log>(options.log);
        engine_.reset(create(options, *log),
                      [log](orr_engine* engine) { orr_engine_destroy(engine); });
    }
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    Engine(Engine&&) = default;
    Engine& operator=(Engine&&) = default;
    ~Engine() = default;

    [[nodiscard]] orr_engine* abi() const { return engine_.get(); }
    [[nodiscard]] std::uint64_t tick() const { return orr_engine_tick(abi()); }
    [[nodiscard]] std::uint64_t hash() const { return orr_engine_hash(abi()); }

    /// Null if nothing provides it.
    template <class Table> [[nodiscard]] const Table* find() const {
        return static_cast<const Table*>(orr_engine_find(abi(), to_abi(interface_id<Table>)));
    }

    /// This and the next two may be kept for as long as the engine lives. The rows that they show
    /// last until it next steps, is edited or loads.
    [[nodiscard]] World world() const { return World(*find<orr_state>()); }

    /// Throws unless the engine has the table, with the layout of `T`.
    template <class T> [[nodiscard]] Read<T> read() const {
        check_table<T>();
        return Read<T>(world());
    }

    /// Each term is `const T`, `Without<T>` or `Entity`.
    template <class... Terms> [[nodiscard]] Query<Terms...> query() const {
        static_assert(((orrery::detail::Term<Terms>::mode != ORR_TERM_WRITE) && ...),
                      "only a system can write: make each component const");
        (check_table<typename orrery::detail::Term<Terms>::Table>(), ...);
        return {world(), Jobs(*find<orr_jobs>())};
    }

    void step(std::uint64_t ticks = 1) { run(orr_engine_step, ticks); }

    /// What `after_tick` throws ends the frame, and is thrown on.
    // NOLINTNEXTLINE(readability-make-member-function-const): it changes the world.
    orr_progress advance(std::chrono::duration<double> elapsed,
                         const std::function<void()>& after_tick = {}) {
        Callback callback{&after_tick, nullptr};
        const orr_advance frame{sizeof frame, 0, elapsed.count(),
                                after_tick ? &Callback::invoke : nullptr, &callback};
        orr_progress progress{};
        Cause cause;
        if (orr_engine_advance(abi(), &frame, &progress, &cause) != ORR_OK) {
            if (callback.thrown) {
                std::rethrow_exception(callback.thrown);
            }
            throw Error(message(cause));
        }
        return progress;
    }

    void present(float fraction, float frame_seconds) {
        run(orr_engine_present, fraction, frame_seconds);
    }

    void set_action(std::string_view action, float value, std::uint32_t player = 0) {
        run(orr_engine_set_action, to_abi(action), player, value);
    }

    void feed(std::string_view control, float value, std::uint32_t device = 0) {
        run(orr_engine_feed, to_abi(control), device, value);
    }

    /// As JSON.
    [[nodiscard]] std::string get(std::string_view path) const {
        orr_str json{};
        run(orr_engine_get, to_abi(path), &json);
        return std::string(view(json));
    }

    [[nodiscard]] double number(std::string_view path) const {
        double number = 0;
        run(orr_engine_get_number, to_abi(path), &number);
        return number;
    }

    void set(std::string_view assignment) { run(orr_engine_set, to_abi(assignment)); }

    Entity spawn(const std::vector<std::string>& components) {
        orr_entity entity{};
        run(orr_engine_spawn, detail::Names(components).abi(), &entity);
        return from_abi(entity);
    }

    void despawn(std::string_view entity) { run(orr_engine_despawn, to_abi(entity)); }
    void despawn(Entity entity) { despawn(to_string(entity)); }

    /// The arguments and the result are JSON.
    std::string call(std::string_view command, std::string_view arguments = "") {
        orr_str result{};
        run(orr_engine_call, to_abi(command), to_abi(arguments), &result);
        return std::string(view(result));
    }

    [[nodiscard]] Snapshot snapshot() {
        orr_snapshot taken = 0;
        run(orr_engine_snapshot, &taken);
        return {new orr_snapshot(taken),
                [owner = std::weak_ptr(engine_)](const orr_snapshot* held) {
                    if (const auto engine = owner.lock()) {
                        orr_engine_release(engine.get(), *held);
                    }
                    delete held;
                }};
    }

    void restore(const Snapshot& snapshot) {
        run(orr_engine_restore, snapshot ? *snapshot : orr_snapshot{0});
    }

    void drop_future() { run(orr_engine_drop_future); }

    void save(std::string_view file) const { run(orr_engine_save, to_abi(file)); }
    void load(std::string_view file) { run(orr_engine_load, to_abi(file)); }

    [[nodiscard]] std::vector<std::byte> save_bytes() const {
        orr_bytes save{};
        run(orr_engine_save_bytes, &save);
        return {view(save).begin(), view(save).end()};
    }

    void load_bytes(std::span<const std::byte> save) {
        run(orr_engine_load_bytes, orr_bytes{save.data(), save.size()});
    }

    void record(std::string_view file) { run(orr_engine_record, to_abi(file)); }
    void end_recording() { run(orr_engine_end_recording); }

    void host(const MatchOptions& options) { start_match(orr_engine_host, options); }
    void join(const MatchOptions& options) { start_match(orr_engine_join, options); }
    void leave() { run(orr_engine_leave); }
    [[nodiscard]] orr_net_status net_status() const { return orr_engine_net_status(abi()); }

private:
    void start_match(decltype(&orr_engine_host) function, const MatchOptions& options) const {
        const orr_match_options abi{.struct_size = sizeof abi,
                                    .players = options.players,
                                    .address = to_abi(options.address),
                                    .input_delay = &options.input_delay,
                                    .rollback_window = options.rollback_window,
                                    .spectates = options.spectates ? 1U : 0U,
                                    .last_tick = options.last_tick,
                                    .timeout_seconds = options.timeout.count(),
                                    .sim = to_abi(options.sim),
                                    .report_folder = to_abi(options.report_folder)};
        run(function, &abi);
    }

    struct Callback {
        const std::function<void()>* function;
        std::exception_ptr thrown;

        static orr_status invoke(void* user, orr_error* error) noexcept {
            auto& callback = *static_cast<Callback*>(user);
            try {
                (*callback.function)();
                return ORR_OK;
            } catch (...) {
                callback.thrown = std::current_exception();
                return orr_fail(error, to_abi("it threw an exception"));
            }
        }
    };

    static void write_log(void* log, std::uint32_t level, orr_str module, orr_str text) noexcept {
        (*static_cast<Log*>(log))(level, view(module), view(text));
    }

    static orr_engine* create(const Options& options, Log& log) {
        const detail::Names plugins(options.plugins);
        const detail::Names uses(options.uses);
        const detail::Names sets(options.sets);
        const detail::Names assets(options.assets);
        const detail::Names roles(options.roles);
        const orr_engine_options abi{.struct_size = sizeof abi,
                                     .threads = options.threads,
                                     .scene = to_abi(options.scene),
                                     .scene_text = to_abi(options.scene_text),
                                     .seed = options.seed ? &*options.seed : nullptr,
                                     .plugins = plugins.abi(),
                                     .uses = uses.abi(),
                                     .sets = sets.abi(),
                                     .assets = assets.abi(),
                                     .roles = roles.abi(),
                                     .modules = options.modules.data(),
                                     .module_count = options.modules.size(),
                                     .offers = options.offers.data(),
                                     .offer_count = options.offers.size(),
                                     .log = log ? &write_log : nullptr,
                                     .log_user = &log};
        orr_engine* engine = nullptr;
        Cause cause;
        if (orr_engine_create(&abi, &engine, &cause) != ORR_OK) {
            throw Error(message(cause));
        }
        return engine;
    }

    template <class Function, class... Arguments>
    void run(Function function, Arguments... arguments) const {
        Cause cause;
        if (function(abi(), arguments..., &cause) != ORR_OK) {
            throw Error(message(cause));
        }
    }

    /// A handle would add a table that is missing, and a new singleton would change the hash.
    template <class T> void check_table() const {
        const orr_state& state = world().abi();
        if (state.find_table(&state, schema_of<T>.name) == 0) {
            throw Error("there is no table " + std::string(view(schema_of<T>.name)) +
                        "; add the plugin that declares it");
        }
    }

    std::shared_ptr<orr_engine> engine_;
};

} // namespace orrery::embed
