// Makes a system from a lambda. Its parameters say which tables it touches, and how:
//
//   const Tick&              the tick
//   T&, const T&             a component: the lambda runs for each entity that has them all
//                            a singleton: its row
//   Entity, Without<T>       the entity at hand; a component that it must lack
//   Read<T>, Write<T>        any row of a table
//   Query<Terms...>          a loop that the lambda runs itself
//   Changes<T>               the entities that gained or lost a component
//   World, Entities          names, blobs and the hierarchy; with spawn and despawn
#pragma once

#include <orrery/random.hpp>
#include <orrery/table.hpp>

#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace orrery {

enum class Phase : std::uint32_t {
    startup = ORR_PHASE_STARTUP,
    input,
    logic,
    animate,
    physics,
    react,
    observe,
    present
};

struct Tick : orr_tick {
    /// This tick's draws from a named stream. `key` keeps users of one stream apart.
    [[nodiscard]] Random random(std::string_view stream, std::uint64_t key = 0) const {
        return {seed, stream, number, key};
    }
};

namespace detail {

template <class T>
concept Reflected = requires { orrery_reflect(Tag<std::remove_const_t<T>>{}); };

template <class T>
concept Singleton = Reflected<T> && schema_of<std::remove_const_t<T>>.kind == ORR_TABLE_SINGLETON;

/// A parameter with the same value for the whole run of the system: a handle by default.
template <class T> struct Parameter {
    using Terms = std::tuple<>;
    T handle;

    Parameter(World world, Jobs jobs, Access& access) : handle(make(world, jobs)) {
        if constexpr (!std::is_same_v<T, World>) {
            handle.declare(access);
        }
    }
    [[nodiscard]] const T& bind(const Tick& /*tick*/) const { return handle; }

    static T make(World world, Jobs jobs) {
        if constexpr (std::is_constructible_v<T, World, Jobs>) {
            return T(world, jobs);
        } else {
            return T(world);
        }
    }
};

template <> struct Parameter<Tick> {
    using Terms = std::tuple<>;

    Parameter(World /*world*/, Jobs /*jobs*/, Access& /*access*/) {}
    static Tick bind(const Tick& tick) { return tick; }
};

template <Singleton T> struct Parameter<T> {
    using Terms = std::tuple<>;
    std::conditional_t<std::is_const_v<T>, Read<std::remove_const_t<T>>, Write<T>> table;

    Parameter(World world, Jobs /*jobs*/, Access& access) : table(world) { table.declare(access); }
    [[nodiscard]] T& bind(const Tick& /*tick*/) const {
        if constexpr (std::is_const_v<T>) {
            return table.get();
        } else {
            return table.edit();
        }
    }
};

/// Stands for a parameter that the loop over entities fills.
struct FromLoop {};

template <class T> constexpr bool is_term = Reflected<T> && !Singleton<T>;
template <> inline constexpr bool is_term<Entity> = true;
template <class T> inline constexpr bool is_term<Without<T>> = true;

template <class T>
    requires is_term<T>
struct Parameter<T> {
    using Terms = std::tuple<T>;

    Parameter(World /*world*/, Jobs /*jobs*/, Access& /*access*/) {}
    static FromLoop bind(const Tick& /*tick*/) { return {}; }
};

/// A row keeps its `const`, and one taken by value gets it. All else is taken as a plain type.
template <class P, class Plain = std::remove_cvref_t<P>>
using ParameterFor = Parameter<std::conditional_t<
    Reflected<Plain>, std::conditional_t<std::is_same_v<P, Plain&>, Plain, const Plain>, Plain>>;

template <class Tuple> struct LoopOver;
template <class... Terms> struct LoopOver<std::tuple<Terms...>> {
    using Type = Query<Terms...>;
};
template <> struct LoopOver<std::tuple<>> {
    struct Type {
        Type(World /*world*/, Jobs /*jobs*/) {}
        static void declare(Access& /*access*/) {}
        template <class Body> static void each(const Body& body) { body(); }
    };
};

class System {
public:
    System() = default;
    System(const System&) = delete;
    System& operator=(const System&) = delete;
    virtual ~System() = default;

    virtual void run(const Tick& tick) const = 0;
};

template <class Function, class Signature = decltype(&Function::operator())> class LambdaSystem;

template <class Function, class... P>
class LambdaSystem<Function, void (Function::*)(P...) const> final : public System {
public:
    LambdaSystem(Function function, World world, Jobs jobs, Access& access)
        : function_(std::move(function)), parameters_{ParameterFor<P>(world, jobs, access)...},
          loop_(world, jobs) {
        loop_.declare(access);
    }

    void run(const Tick& tick) const override { run(tick, std::index_sequence_for<P...>{}); }

private:
    template <std::size_t... I>
    void run([[maybe_unused]] const Tick& tick, std::index_sequence<I...> /*parameters*/) const {
        const std::tuple<decltype(std::get<I>(parameters_).bind(tick))...> bound{
            std::get<I>(parameters_).bind(tick)...};
        loop_.each([&](auto&&... terms) {
            [[maybe_unused]] const auto row = std::forward_as_tuple(terms...);
            function_(argument<I>(std::get<I>(bound), row)...);
        });
    }

    template <std::size_t Index, class Bound, class Row>
    static auto& argument(Bound& bound, const Row& row) {
        if constexpr (std::is_same_v<std::remove_const_t<Bound>, FromLoop>) {
            return std::get<terms_before(Index)>(row);
        } else {
            return bound;
        }
    }

    static constexpr std::size_t terms_before(std::size_t index) {
        std::size_t position = 0;
        std::size_t terms = 0;
        ((terms += position++ < index ? std::tuple_size_v<typename ParameterFor<P>::Terms> : 0),
         ...);
        return terms;
    }

    Function function_;
    std::tuple<ParameterFor<P>...> parameters_;
    typename LoopOver<decltype(std::tuple_cat(
        std::declval<typename ParameterFor<P>::Terms>()...))>::Type loop_;
};

} // namespace detail
} // namespace orrery
