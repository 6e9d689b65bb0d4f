// A Lua file under a scene's plugins, read once, as a library is built once.
#pragma once

#include "declarations.hpp"
#include "each_loop.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace orrery::script {

struct SystemDeclaration {
    std::string name;
    Phase phase = Phase::logic;
    std::string before;
    std::string after;
    QueryNames query; ///< Empty for one that has `run`.
};

class PluginFile {
public:
    /// Runs its top level. `require` finds files below `folder`.
    PluginFile(const std::filesystem::path& file, std::filesystem::path folder);

    /// From the folder.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::uint32_t behaviour() const { return behaviour_; }
    [[nodiscard]] const std::vector<const orr_schema*>& tables() const { return tables_.schemas(); }
    [[nodiscard]] const std::vector<SystemDeclaration>& systems() const { return systems_; }
    [[nodiscard]] const std::set<std::string>& field_names() const { return field_names_; }
    [[nodiscard]] const std::set<std::string>& linked() const { return linked_; }

    /// Gives the files as they were when this was made. It must not outlive this.
    [[nodiscard]] Sandbox::Reader reader() const;

private:
    const std::string& read(const std::string& name);
    void declare(Runtime& runtime);

    std::filesystem::path folder_;
    std::string name_;
    std::uint32_t behaviour_ = 1;
    std::map<std::string, std::string> code_;
    std::set<std::string> field_names_;
    std::set<std::string> linked_;
    Declarations tables_;
    std::vector<SystemDeclaration> systems_;
};

} // namespace orrery::script
