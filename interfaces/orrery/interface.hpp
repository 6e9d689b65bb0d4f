// Names C interfaces by their type, and fills their function tables from member functions.
#pragma once

#include <orrery/error.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <tuple>
#include <type_traits>
#include <utility>

namespace orrery {

/// Carries a type into a function call, so that the function is also looked up beside that type.
template <class T> struct Tag {};

/// Gives the function table `Table` its id. Use it in the namespace of `Table`.
#define ORRERY_INTERFACE(Table, id)                                                                \
    constexpr std::string_view orrery_interface_id(::orrery::Tag<Table>) {                         \
        return id;                                                                                 \
    }                                                                                              \
    static_assert(true)

template <class Table> constexpr std::string_view interface_id = orrery_interface_id(Tag<Table>{});

/// A list of interfaces, for a plugin's `Provides`, `Needs` and `CanUse`.
template <class... Tables> struct Interfaces {
    static constexpr std::array<orr_str, sizeof...(Tables)> ids{to_abi(interface_id<Tables>)...};
};

/// A function table whose calls go to `instance`. Fill it with `method`.
template <class Table, class Instance> Table table_for(Instance& instance) {
    Table table{};
    table.struct_size = sizeof(Table);
    table.instance = &instance;
    return table;
}

/// A caller's descriptor in today's layout: the members that are newer than the caller are zero.
template <class Descriptor> class Widened {
public:
    explicit Widened(const Descriptor* given) : given_(given) {
        if (given != nullptr && given->struct_size < sizeof copy_) {
            std::memcpy(&copy_, given, given->struct_size);
            given_ = &copy_;
        }
    }
    Widened(const Widened&) = delete;
    Widened& operator=(const Widened&) = delete;

    operator const Descriptor*() const { return given_; }

private:
    const Descriptor* given_;
    Descriptor copy_{};
};

namespace detail {

/// Descriptors and function tables both start with their size, and only a table has an instance.
template <class Pointer>
concept DescriptorPointer = std::is_const_v<std::remove_pointer_t<Pointer>> &&
                            requires(Pointer given) { given->struct_size; } &&
                            !requires(Pointer given) { given->instance; };

template <class Member> struct ClassOf;
template <class Class, class Function> struct ClassOf<Function Class::*> {
    using Type = Class;
};

template <class Argument> constexpr auto from_abi(Argument argument) {
    if constexpr (std::is_same_v<Argument, orr_str>) {
        return view(argument);
    } else if constexpr (std::is_same_v<Argument, const void*>) {
        return static_cast<const std::byte*>(argument);
    } else if constexpr (std::is_same_v<Argument, void*>) {
        return static_cast<std::byte*>(argument);
    } else if constexpr (DescriptorPointer<Argument>) {
        return Widened(argument);
    } else {
        return argument;
    }
}

template <auto Member> struct Method {
    using Class = typename ClassOf<decltype(Member)>::Type;

    template <class Result, class Table, class... Arguments>
    using Pointer = Result (*)(const Table*, Arguments...);

    template <class Result, class Table, class... Arguments>
    static Result invoke(const Table* self, Arguments... arguments) noexcept {
        auto& instance = *static_cast<Class*>(self->instance);
        if constexpr ((std::is_same_v<Arguments, orr_error*> || ...)) {
            const std::tuple all{arguments...};
            return guard(std::get<orr_error*>(all), [&] {
                [&]<std::size_t... I>(std::index_sequence<I...>) {
                    (instance.*Member)(from_abi(std::get<I>(all))...);
                }(std::make_index_sequence<sizeof...(Arguments) - 1>{});
            });
        } else {
            return (instance.*Member)(from_abi(arguments)...);
        }
    }

    template <class Result, class Table, class... Arguments>
    constexpr operator Pointer<Result, Table, Arguments...>() const {
        return &invoke<Result, Table, Arguments...>;
    }
};

} // namespace detail

/// Converts to the C function that calls a member of the table's instance:
///
///     table.cast_ray = orrery::method<&Physics::cast_ray>;
///
/// The member takes the same arguments without `self`, strings as `std::string_view` and untyped
/// memory as `std::byte`. If the C function ends in `orr_error*`, the member leaves that out too,
/// returns nothing and throws to fail. A descriptor arrives `Widened`.
template <auto Member> constexpr detail::Method<Member> method{};

} // namespace orrery
