#include "open_scene.hpp"

#include "kernel/files.hpp"
#include "timeline/record_file.hpp"

#include <orrery/abi/random.h>

#include <fmt/core.h>

#include <cstdlib>

namespace orrery::studio {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view new_scene = R"([[entity]]
name = "floor"
transform = { position = [0, -0.5, 0] }
collider = { shape = "box", half_extents = [8, 0.5, 8] }
model = { color = [0.3, 0.34, 0.38] }
)";

fs::path whole_path(const fs::path& path) {
    return fs::absolute(path.empty() ? "." : path).lexically_normal();
}

bool is_built_in(const fs::path& file) {
    return !whole_path(file).lexically_relative(scene_folder()).string().starts_with("..");
}

} // namespace

fs::path state_folder() {
    const char* state = std::getenv("XDG_STATE_HOME");
    const char* home = std::getenv("HOME");
    if (state != nullptr && *state == '/') {
        return fs::path(state) / "orrery";
    }
    return home != nullptr && *home != '\0' ? fs::path(home) / ".local/state/orrery" : fs::path();
}

OpenScene::OpenScene(SceneOptions options)
    : options_(std::move(options)), source_(find_scene(options_.scene)) {
    if (!kind_of_file(source_)) {
        stamp_ = stamp_of(source_);
        document_ = document_of(read_file(source_));
        saved_text_ = document_->text();
        file_ = is_built_in(source_) ? fs::path() : source_;
    }
}

OpenScene OpenScene::untitled(ModuleOptions modules) {
    OpenScene scene;
    scene.options_ = {.scene = "untitled", .modules = std::move(modules)};
    scene.source_ = "untitled.toml";
    scene.document_ = scene.document_of(new_scene);
    scene.saved_text_ = scene.document_->text();
    return scene;
}

SceneDocument OpenScene::document_of(std::string_view text) const {
    std::vector<fs::path> roots(options_.modules.assets.begin(), options_.modules.assets.end());
    roots.push_back(scene_folder());
    return {text, source_.string(), source_.parent_path(), std::move(roots)};
}

std::string OpenScene::title() const {
    return title_of(Scene{.name = source_.string(), .folder = source_.parent_path()});
}

Start OpenScene::start() const {
    return document_ ? options_.laid_over({{.scene = document_->scene()}}) : options_.start();
}

void OpenScene::drop_overrides_of(std::string_view path) {
    const std::size_t slash = path.find('/');
    const std::string_view row =
        path.substr(0, path.find('.', slash == std::string_view::npos ? 0 : slash));
    std::erase_if(options_.sets, [&](std::string_view assignment) {
        const std::string_view set = assignment.substr(0, assignment.find('='));
        return set.starts_with(row) && (set.starts_with(path) || path.starts_with(set));
    });
}

bool OpenScene::has_unsaved_changes() const {
    return document_ && document_->text() != saved_text_;
}

OpenScene OpenScene::moved_to(const fs::path& file, bool keeps_old_folder) const {
    OpenScene moved = *this;
    moved.options_.scene = file;
    moved.source_ = moved.file_ = file;
    moved.document_ = moved.document_of(document_->text());

    const fs::path folder = whole_path(file).parent_path();
    if (same_file(folder, whole_path(source_).parent_path())) {
        return moved;
    }
    std::vector<fs::path> roots = document_->scene().assets;
    if (keeps_old_folder) {
        roots.insert(roots.begin(), source_.parent_path());
    }
    Value::List assets;
    for (const fs::path& root : roots) {
        assets.emplace_back(
            (is_built_in(root) ? whole_path(root) : whole_path(root).lexically_relative(folder))
                .string());
    }
    if (!assets.empty()) {
        moved.document_->set_top("assets", assets);
    }
    return moved;
}

void OpenScene::save() {
    SceneDocument saved = *document_;
    if (options_.seed && *options_.seed != saved.scene().seed) {
        saved.set_top("seed", *options_.seed);
    }
    replace_file(file_, saved.text());
    stamp_ = stamp_of(file_);
    saved_text_ = saved.text();
    document_ = std::move(saved);
    discard_draft();
}

fs::path OpenScene::draft_file() const {
    const fs::path folder = state_folder();
    const std::uint64_t key = orr_random_state(0, to_abi(whole_path(source_).string()), 0, 0);
    return folder.empty() ? folder
                          : folder / "drafts" / fmt::format("{}-{:016x}.toml", title(), key);
}

void OpenScene::keep_draft() const {
    if (!has_unsaved_changes()) {
        discard_draft();
    } else if (const fs::path file = draft_file(); !file.empty()) {
        std::error_code ignored;
        fs::create_directories(file.parent_path(), ignored);
        replace_file(file, document_->text());
    }
}

void OpenScene::discard_draft() const {
    std::error_code ignored;
    fs::remove(draft_file(), ignored);
}

fs::path OpenScene::set_draft_aside() const {
    fs::path aside;
    for (int number = 1; aside.empty() || fs::exists(aside); ++number) {
        aside = draft_file().replace_extension(fmt::format("{}.toml", number));
    }
    fs::rename(draft_file(), aside);
    return aside;
}

std::optional<SceneDocument> OpenScene::draft() const {
    std::error_code ignored;
    if (!document_ || !fs::is_regular_file(draft_file(), ignored)) {
        return std::nullopt;
    }
    const std::string text = read_file(draft_file());
    return text != document_->text() ? std::optional(document_of(text)) : std::nullopt;
}

} // namespace orrery::studio
