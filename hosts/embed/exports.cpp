// The functions of <orrery/abi/embed.h>. Each checks its arguments, and turns a throw into a
// status.
#include "embedded.hpp"
#include "options.hpp"

#include "reflection/json.hpp"
#include "timeline/save.hpp"

#include <orrery/abi/embed.h>
#include <orrery/input.hpp>
#include <orrery/resources.hpp>

#include <fmt/core.h>

#include <cfenv>
#include <chrono>
#include <clocale>
#include <cmath>

using namespace orrery;
using namespace orrery::embedding;

struct orr_engine : Embedded {
    using Embedded::Embedded;

    /// What the last call that returns text or bytes lent out.
    std::string reply;
    bool in_call = false;

    orr_str lend(std::string text) {
        reply = std::move(text);
        return to_abi(reply);
    }
};

namespace {

/// The default floating-point mode and the "C" locale, on this thread and for as long as this
/// lives. The job pool's threads inherit the mode.
class DefaultEnvironment {
public:
    DefaultEnvironment() : callers_locale_(uselocale(c_locale())) {
        std::fegetenv(&callers_mode_);
        std::fesetenv(FE_DFL_ENV);
    }
    DefaultEnvironment(const DefaultEnvironment&) = delete;
    DefaultEnvironment& operator=(const DefaultEnvironment&) = delete;
    ~DefaultEnvironment() {
        std::fesetenv(&callers_mode_);
        uselocale(callers_locale_);
    }

private:
    static locale_t c_locale() {
        static auto* const locale = newlocale(LC_ALL_MASK, "C", nullptr);
        return locale;
    }

    locale_t callers_locale_;
    std::fenv_t callers_mode_{};
};

template <class T> T& required(T* pointer, const char* name) {
    if (pointer == nullptr) {
        throw Error(fmt::format("the argument \"{}\" is null", name));
    }
    return *pointer;
}

template <class Body> orr_status attempt(orr_error* error, const Body& body) {
    const DefaultEnvironment environment;
    Cause unread;
    return guard(error != nullptr ? error : &unread, body);
}

template <class Body> orr_status with(orr_engine* engine, orr_error* error, const Body& body) {
    if (engine == nullptr || engine->in_call) {
        return attempt(error, [&] {
            required(engine, "engine");
            throw Error("an engine cannot be called from its own systems, commands or log");
        });
    }
    engine->in_call = true;
    const orr_status status = attempt(error, body);
    engine->in_call = false;
    return status;
}

orr_status submit(orr_engine* engine, orr_error* error, const std::function<Command()>& command) {
    return with(engine, error, [&] { engine->engine().submit(command()); });
}

Clock::Duration frame_time(double seconds) {
    if (std::isnan(seconds) || seconds < 0) {
        throw Error(fmt::format("a frame cannot last {} seconds", seconds));
    }
    const std::chrono::duration<double> longest = Clock::longest_catch_up;
    return std::chrono::round<Clock::Duration>(
        std::min(std::chrono::duration<double>(seconds), longest));
}

orr_status tell_of_tick(const orr_advance& frame, orr_error* error) {
    Cause cause;
    if (frame.after_tick == nullptr || frame.after_tick(frame.user, &cause) == ORR_OK) {
        return ORR_OK;
    }
    return attempt(error, [&] { throw Error("after_tick failed: " + message(cause)); });
}

} // namespace

orr_str orr_version() {
    return to_abi(ORRERY_VERSION);
}

orr_status orr_engine_create(const orr_engine_options* options, orr_engine** engine,
                             orr_error* error) {
    return attempt(error, [&] {
        orr_engine*& made = required(engine, "engine");
        made = new orr_engine(engine_options(widened(options, "orr_engine_options")));
    });
}

void orr_engine_destroy(orr_engine* engine) {
    const DefaultEnvironment environment;
    delete engine;
}

const void* orr_engine_find(const orr_engine* engine, orr_str id) {
    const Kernel& kernel = engine->engine().kernel();
    if (view(id) == ORR_JOBS_ID) {
        return &kernel.jobs.abi();
    }
    const auto found = kernel.interfaces.find(view(id));
    return found != kernel.interfaces.end() ? found->second.table : nullptr;
}

uint64_t orr_engine_tick(const orr_engine* engine) {
    return engine->engine().tick();
}

uint64_t orr_engine_hash(const orr_engine* engine) {
    return engine->engine().hash();
}

orr_status orr_engine_step(orr_engine* engine, uint64_t ticks, orr_error* error) {
    return with(engine, error, [&] {
        for (std::uint64_t i = 0; i < ticks; ++i) {
            engine->step();
        }
    });
}

orr_status orr_engine_advance(orr_engine* engine, const orr_advance* frame, orr_progress* progress,
                              orr_error* error) {
    orr_advance given{};
    orr_progress made{};
    std::uint64_t due = 0;
    bool online = false;
    orr_status status = with(engine, error, [&] {
        given = widened(frame, "orr_advance");
        due = engine->begin_frame(frame_time(given.seconds));
        online = engine->netplay().online();
    });
    // A match hears its peers even if no tick is due. If it begins or ends, so does the frame.
    const std::uint64_t turns = online ? std::max<std::uint64_t>(due, 1) : due;
    for (std::uint64_t i = 0; i < turns && status == ORR_OK && engine->netplay().online() == online;
         ++i) {
        std::uint32_t ticks = 1;
        status = with(engine, error, [&] {
            if (online) {
                ticks = engine->play(std::min<std::uint64_t>(due, 1));
            } else {
                engine->step();
            }
        });
        made.ticks += ticks;

        // The callback is the program's own code: it may call back, and runs in the program's mode.
        if (status == ORR_OK && ticks != 0) {
            status = tell_of_tick(given, error);
        }
    }
    if (status == ORR_OK && progress != nullptr) {
        *progress = {made.ticks, engine->fraction()};
    }
    return status;
}

orr_status orr_engine_present(orr_engine* engine, float fraction, float frame_seconds,
                              orr_error* error) {
    return with(engine, error, [&] {
        const bool possible = fraction >= 0 && fraction <= 1 && frame_seconds >= 0;
        if (!possible || std::isinf(frame_seconds)) {
            throw Error(
                fmt::format("a frame needs a fraction from 0 to 1 and a time, not {} and {}",
                            fraction, frame_seconds));
        }
        engine->engine().present(fraction, frame_seconds);
    });
}

orr_status orr_engine_set_action(orr_engine* engine, orr_str action, uint32_t player, float value,
                                 orr_error* error) {
    return with(engine, error,
                [&] { engine->netplay().set_action({std::string(view(action)), player, value}); });
}

orr_status orr_engine_feed(orr_engine* engine, orr_str control, uint32_t device, float value,
                           orr_error* error) {
    return with(engine, error, [&] {
        const auto* input = engine->engine().find<orr_input>();
        if (input == nullptr) {
            throw Error("the engine has no input subsystem");
        }
        input->feed(input, control, device, value);
    });
}

orr_status orr_engine_get(orr_engine* engine, orr_str path, orr_str* json, orr_error* error) {
    return with(engine, error, [&] {
        required(json, "json") = engine->lend(to_json(engine->engine().get(view(path))));
    });
}

orr_status orr_engine_get_number(orr_engine* engine, orr_str path, double* number,
                                 orr_error* error) {
    return with(engine, error, [&] {
        const Value value = engine->engine().get(view(path));
        const bool* flag = value.as<bool>();
        const std::optional<double> found =
            flag != nullptr ? static_cast<double>(*flag) : value.number();
        if (!found) {
            throw Error(fmt::format("{} is {}, not a number", view(path), describe(value)));
        }
        required(number, "number") = *found;
    });
}

orr_status orr_engine_set(orr_engine* engine, orr_str assignment, orr_error* error) {
    return submit(engine, error, [&] { return SetValues{parse_assignments({&assignment, 1})}; });
}

orr_status orr_engine_spawn(orr_engine* engine, orr_names components, orr_entity* entity,
                            orr_error* error) {
    return with(engine, error, [&] {
        const Entity spawned =
            engine->engine().submit(SpawnEntity{{parse_assignments(components)}});
        if (entity != nullptr) {
            *entity = to_abi(spawned);
        }
    });
}

orr_status orr_engine_despawn(orr_engine* engine, orr_str entity, orr_error* error) {
    return submit(engine, error, [&] { return DespawnEntity{std::string(view(entity))}; });
}

orr_status orr_engine_call(orr_engine* engine, orr_str command, orr_str arguments, orr_str* result,
                           orr_error* error) {
    return with(engine, error, [&] {
        const Value parsed =
            arguments.size == 0 ? Value(Value::Table{}) : parse_json(view(arguments));
        const auto* members = parsed.as<Value::Table>();
        if (members == nullptr) {
            throw Error(
                fmt::format("the arguments must be a JSON object, not {}", describe(parsed)));
        }
        const orr_str reply =
            engine->lend(to_json(engine->engine().call(std::string(view(command)), *members)));
        if (result != nullptr) {
            *result = reply;
        }
    });
}

orr_status orr_engine_snapshot(orr_engine* engine, orr_snapshot* snapshot, orr_error* error) {
    return with(engine, error, [&] {
        orr_snapshot& taken = required(snapshot, "snapshot");
        taken = engine->snapshot();
    });
}

orr_status orr_engine_restore(orr_engine* engine, orr_snapshot snapshot, orr_error* error) {
    return with(engine, error, [&] { engine->restore(snapshot); });
}

void orr_engine_release(orr_engine* engine, orr_snapshot snapshot) {
    engine->release(snapshot);
}

orr_status orr_engine_drop_future(orr_engine* engine, orr_error* error) {
    return with(engine, error, [&] { engine->engine().drop_future(); });
}

orr_status orr_engine_save(orr_engine* engine, orr_str file, orr_error* error) {
    return with(engine, error, [&] {
        engine->netplay().at_confirmed([&] { write_save(engine->engine(), view(file)); });
    });
}

orr_status orr_engine_save_bytes(orr_engine* engine, orr_bytes* save, orr_error* error) {
    return with(engine, error, [&] {
        orr_str bytes{};
        engine->netplay().at_confirmed(
            [&] { bytes = engine->lend(encode_save(make_save(engine->engine()))); });
        required(save, "save") = {bytes.data, bytes.size};
    });
}

orr_status orr_engine_load(orr_engine* engine, orr_str file, orr_error* error) {
    return with(engine, error, [&] {
        const Save save = read_save(view(file));
        about(std::string(view(file)), [&] { engine->load(save); });
    });
}

orr_status orr_engine_load_bytes(orr_engine* engine, orr_bytes save, orr_error* error) {
    return with(engine, error,
                [&] { about("the save", [&] { engine->load(decode_save(as_text(save))); }); });
}

orr_status orr_engine_record(orr_engine* engine, orr_str file, orr_error* error) {
    return with(engine, error, [&] { engine->record(view(file)); });
}

orr_status orr_engine_end_recording(orr_engine* engine, orr_error* error) {
    return with(engine, error, [&] { engine->end_recording(); });
}

orr_status orr_engine_host(orr_engine* engine, const orr_match_options* options, orr_error* error) {
    return with(engine, error,
                [&] { engine->start_match(widened(options, "orr_match_options"), true); });
}

orr_status orr_engine_join(orr_engine* engine, const orr_match_options* options, orr_error* error) {
    return with(engine, error,
                [&] { engine->start_match(widened(options, "orr_match_options"), false); });
}

orr_status orr_engine_leave(orr_engine* engine, orr_error* error) {
    return with(engine, error, [&] { engine->netplay().leave(); });
}

orr_net_status orr_engine_net_status(const orr_engine* engine) {
    return engine->netplay().status();
}
