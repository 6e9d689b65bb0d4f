#pragma once

#include "kernel.hpp"
#include "library.hpp"
#include "module.hpp"

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

namespace orrery {

/// The running modules of an engine. They stop in the reverse of the order they started in.
class ModuleSet {
public:
    explicit ModuleSet(Kernel& kernel) : kernel_(&kernel) {}
    ModuleSet(const ModuleSet&) = delete;
    ModuleSet& operator=(const ModuleSet&) = delete;
    ~ModuleSet() { stop_down_to(0); }

    /// Starts more modules in dependency order, and calls `prepare` just before each. A library
    /// that is named twice, or runs already, counts once. If one fails, those of this call stop
    /// again.
    void start(std::vector<Library> libraries, const std::function<void(const Library&)>& prepare);

    /// Stops those of these names that run, newest first. No other may hold their interfaces.
    void stop(const std::vector<Library>& libraries);

    [[nodiscard]] const Module* find(std::string_view name) const;

    /// In start order.
    [[nodiscard]] const std::vector<std::unique_ptr<Module>>& all() const { return modules_; }

private:
    [[nodiscard]] std::vector<Library> without_repeats(std::vector<Library> libraries) const;
    void stop_down_to(std::size_t count);

    Kernel* kernel_;
    std::vector<std::unique_ptr<Module>> modules_;
};

} // namespace orrery
