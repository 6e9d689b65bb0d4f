// Turns what is done in a property grid into the editor's gestures.
#pragma once

#include "reflection/world_reader.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace orrery::studio {

class Workbench;

struct FieldEdit {
    std::string line; ///< The path of the line that shows a refusal.
    std::string path;

    /// The new value, from the one that each entity has at `source`, if that is given.
    std::function<Value(const Value& old)> make;
    std::string source;

    /// Whether more of the same gesture may follow.
    bool is_ongoing = false;
};

class FieldEdits {
public:
    explicit FieldEdits(Workbench& bench) : bench_(&bench) {}

    /// It waits for `update`, as an edit ends the pointers to rows. It is of a singleton, or of all
    /// the selected entities.
    void ask(FieldEdit edit) { asked_.push_back(std::move(edit)); }
    void set(const std::string& line, const std::string& path, Value value,
             bool is_ongoing = false);
    void set_file(const std::string& path, const std::filesystem::path& file);

    /// Once a frame, when the grid has been drawn.
    void update();

    void refuse(std::string line, std::string reason);

    /// Why the last edit was refused, if it was one of that line.
    [[nodiscard]] std::string_view refusal_at(const std::string& line) const;
    void forget_refusal() { refuse("", ""); }

    /// True once for each.
    bool take_news_of_refusal() { return std::exchange(is_refusal_new_, false); }

    /// As the History panel and a remote client write it.
    [[nodiscard]] static std::string whole_path(World world, Entity entity,
                                                const std::string& path);
    void plot(std::string whole_path) const;
    void ask_why(std::string whole_path) const;

    /// For a file dialog.
    [[nodiscard]] std::filesystem::path scene_folder() const;
    [[nodiscard]] std::vector<std::string> file_endings() const;

private:
    void apply(const FieldEdit& edit);
    void finish();

    Workbench* bench_;
    std::vector<FieldEdit> asked_;
    std::optional<std::string> gesture_; ///< The line that it is of.
    std::string label_;
    std::string refused_line_;
    std::string refusal_;
    bool is_refusal_new_ = false;
};

} // namespace orrery::studio
