#pragma once

#include "kernel.hpp"
#include "library.hpp"

#include <orrery/abi/module.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace orrery {

inline std::span<const orr_str> names_in(orr_names names) {
    return {names.names, names.count};
}

bool lists(orr_names names, std::string_view name);

inline std::span<const orr_schema* const> tables_in(const orr_module& module) {
    return {module.tables, module.table_count};
}

/// Null unless the module declares that table.
const orr_schema* declaration_of(std::string_view table, const orr_module& module);

/// One running instance of a module, with the host interface that it sees.
class Module {
public:
    /// Starts it. If that fails, takes back all that it added to the kernel and throws.
    Module(Library library, Kernel& kernel);
    Module(const Module&) = delete;
    Module& operator=(const Module&) = delete;

    /// Stops it.
    ~Module();

    [[nodiscard]] const Library& library() const { return library_; }
    [[nodiscard]] const orr_module& descriptor() const { return library_.descriptor(); }
    [[nodiscard]] std::string_view name() const { return library_.name(); }

    void drop_derived() const;

    /// Does nothing if the module has no such function, and throws if it fails.
    void migrate(const orr_migration& migration) const;

private:
    void start();
    void stop();

    [[nodiscard]] const void* find_interface(std::string_view id) const;
    void provide(std::string_view id, const std::byte* table);
    void add_system(const orr_system* system);
    void add_command(const orr_command* command);
    void log(std::uint32_t level, std::string_view text);
    void begin_zone(std::string_view name);
    void end_zone();
    void blame(orr_entity entity, std::string_view source, std::string_view details);

    void add_loader(const orr_loader* loader);
    void acquire(std::string_view name, std::string_view layout, orr_resource* resource);
    void release(std::uint64_t handle);
    void prefetch(std::string_view name, std::string_view layout);
    void is_ready(std::string_view name, std::string_view layout, bool* ready) const;

    Library library_;
    Kernel* kernel_;
    orr_host host_;
    orr_resources resources_;
    void* instance_ = nullptr;
    bool started_ = false;
};

} // namespace orrery
