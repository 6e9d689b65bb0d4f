// Makes a command from a lambda. It may take its arguments as one ORRERY_STRUCT, and return
// another. Its other parameters are a system's, less those of the loop over entities.
#pragma once

#include <orrery/abi/command.h>
#include <orrery/system.hpp>

#include <tuple>
#include <type_traits>
#include <utility>

namespace orrery::detail {

template <class T>
concept Struct = Reflected<T> && schema_of<std::remove_const_t<T>>.kind == ORR_TABLE_OWNED;

template <class T> constexpr const orr_layout* layout_if_struct() {
    if constexpr (Struct<T>) {
        return schema_of<T>.layout;
    }
    return nullptr;
}

/// Stands for the parameter that takes the arguments.
struct FromCaller {
    using Terms = std::tuple<>;

    FromCaller(World /*world*/, Jobs /*jobs*/, Access& /*access*/) {}
};

template <class P>
using CommandParameter =
    std::conditional_t<Struct<std::remove_cvref_t<P>>, FromCaller, ParameterFor<P>>;

class ModuleCommand {
public:
    ModuleCommand() = default;
    ModuleCommand(const ModuleCommand&) = delete;
    ModuleCommand& operator=(const ModuleCommand&) = delete;
    virtual ~ModuleCommand() = default;

    [[nodiscard]] virtual const orr_layout* arguments() const = 0;
    [[nodiscard]] virtual const orr_layout* result() const = 0;
    virtual void run(const Tick& tick, const void* arguments, void* result) const = 0;
};

template <class Function, class Signature = decltype(&Function::operator())> class LambdaCommand;

template <class Function, class Result, class... P>
class LambdaCommand<Function, Result (Function::*)(P...) const> final : public ModuleCommand {
    static_assert(std::is_void_v<Result> || Struct<Result>,
                  "a command returns nothing, or an ORRERY_STRUCT");
    static_assert((0 + ... + int{Struct<std::remove_cvref_t<P>>}) <= 1,
                  "a command takes its arguments as one struct");
    static_assert((0 + ... + std::tuple_size_v<typename CommandParameter<P>::Terms>) == 0,
                  "a command runs once: take a Query, a Read or a Write in place of a component");

public:
    LambdaCommand(Function function, [[maybe_unused]] World world, [[maybe_unused]] Jobs jobs,
                  [[maybe_unused]] Access& access)
        : function_(std::move(function)), parameters_{CommandParameter<P>(world, jobs, access)...} {
    }

    [[nodiscard]] const orr_layout* arguments() const override {
        const orr_layout* layout = nullptr;
        ((layout = layout != nullptr ? layout : layout_if_struct<std::remove_cvref_t<P>>()), ...);
        return layout;
    }

    [[nodiscard]] const orr_layout* result() const override { return layout_if_struct<Result>(); }

    void run([[maybe_unused]] const Tick& tick, [[maybe_unused]] const void* arguments,
             [[maybe_unused]] void* result) const override {
        const auto call_with = [&](const CommandParameter<P>&... parameter) {
            return function_(bind<P>(parameter, tick, arguments)...);
        };
        if constexpr (std::is_void_v<Result>) {
            std::apply(call_with, parameters_);
        } else {
            *static_cast<Result*>(result) = std::apply(call_with, parameters_);
        }
    }

private:
    template <class T>
    static decltype(auto) bind([[maybe_unused]] const CommandParameter<T>& parameter,
                               [[maybe_unused]] const Tick& tick,
                               [[maybe_unused]] const void* arguments) {
        if constexpr (Struct<std::remove_cvref_t<T>>) {
            return *static_cast<const std::remove_cvref_t<T>*>(arguments);
        } else {
            return parameter.bind(tick);
        }
    }

    Function function_;
    std::tuple<CommandParameter<P>...> parameters_;
};

} // namespace orrery::detail
