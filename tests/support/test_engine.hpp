// Makes real engines from the text of a scene and from code in the test.
#pragma once

#include "engine/engine.hpp"

#include <orrery/plugin.hpp>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace orrery::test {

/// One thread, and a log that shows only errors. The scene is named "test.toml".
EngineOptions options_for(std::string_view scene);

/// A module whose start is a function in the test. It needs state, and can use input. It must
/// outlive its engines.
class InlineModule {
public:
    InlineModule(std::string name, std::function<void(Setup&)> start);
    InlineModule(const InlineModule&) = delete;
    InlineModule& operator=(const InlineModule&) = delete;
    ~InlineModule();

    /// It may be changed before an engine starts the module.
    orr_module& descriptor() { return *descriptor_; }

    /// `options` with this module added.
    [[nodiscard]] EngineOptions in(EngineOptions options) const;

private:
    friend struct InlineModuleSlots;

    std::string name_;
    std::function<void(Setup&)> start_;
    orr_module* descriptor_;
};

void step(Engine& engine, std::uint64_t ticks);

/// The number at a path.
double number_at(const Engine& engine, std::string_view path);

/// Submits "PATH=VALUE".
void set(Engine& engine, std::string_view assignment);

/// Runs `body` in a scope that may write every table, past the journal.
void edit(const Engine& engine, const std::function<void()>& body);

/// The message of the exception that `body` throws; empty if it throws none.
std::string error_of(const std::function<void()>& body);

} // namespace orrery::test
