// What the studio has open: a scene with its document, or else a save or a recording.
#pragma once

#include "kernel/files.hpp"
#include "launch/scene_options.hpp"
#include "scene/scene_document.hpp"

#include <filesystem>
#include <optional>
#include <string>

namespace orrery::studio {

/// Where the studio keeps this user's notes to itself. Empty if the user has no home.
std::filesystem::path state_folder();

class OpenScene {
public:
    /// Throws if the file cannot be read.
    explicit OpenScene(SceneOptions options);

    /// A new scene, with a floor and no file.
    static OpenScene untitled(ModuleOptions modules);

    [[nodiscard]] std::string title() const;

    /// What starts its world, with the options of the command line.
    [[nodiscard]] Start start() const;

    /// Null for a save or a recording.
    [[nodiscard]] const SceneDocument* document() const {
        return document_ ? &*document_ : nullptr;
    }
    void set_document(SceneDocument document) { document_ = std::move(document); }

    /// It counts as no change, and is written when the scene is saved.
    void set_seed(std::uint64_t seed) { options_.seed = seed; }

    /// Keeps `--set` from hiding an edit of the same component or singleton.
    void drop_overrides_of(std::string_view path);

    [[nodiscard]] const SceneOptions& options() const { return options_; }
    [[nodiscard]] bool has_unsaved_changes() const;

    /// Whether another program has written its file since it was read or saved.
    [[nodiscard]] bool has_changed_on_disk() const {
        return !file_.empty() && stamp_of(file_) != stamp_;
    }

    /// Empty unless it can be saved where it came from, as a built-in scene cannot.
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

    /// The same scene as it would be in another file, whose folder may lack what it names.
    [[nodiscard]] OpenScene moved_to(const std::filesystem::path& file,
                                     bool keeps_old_folder) const;

    void save();

    /// Writes the unsaved changes aside, so that they outlast a crash, or removes them if there are
    /// none.
    void keep_draft() const;
    void discard_draft() const;

    /// Gives the draft a name under which nothing replaces it, and returns that.
    [[nodiscard]] std::filesystem::path set_draft_aside() const;

    /// What an earlier studio left unsaved, if anything.
    [[nodiscard]] std::optional<SceneDocument> draft() const;

private:
    OpenScene() = default;

    [[nodiscard]] SceneDocument document_of(std::string_view text) const;
    [[nodiscard]] std::filesystem::path draft_file() const;

    SceneOptions options_;
    std::filesystem::path source_; ///< Where it came from; for a new scene, a name in this folder.
    std::filesystem::path file_;
    std::optional<SceneDocument> document_;
    std::string saved_text_;
    FileStamp stamp_;
};

} // namespace orrery::studio
