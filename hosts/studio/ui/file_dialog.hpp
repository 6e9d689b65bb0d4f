#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace orrery::studio {

/// Asks for a file, over the whole window.
class FileDialog {
public:
    struct Request {
        std::string title;
        std::string explanation;
        std::string verb; ///< On its button.
        std::vector<std::string> endings;

        /// A folder, or for writing perhaps a file to suggest.
        std::filesystem::path start;

        /// It then adds the first ending where one is missing, and asks before it replaces a file.
        bool writes = false;

        std::function<void(const std::filesystem::path&)> chosen;
    };

    void open(Request request);

    /// From a panel's `update`.
    void update();

private:
    struct Entry {
        std::string name;
        bool is_folder;
    };

    void enter(const std::filesystem::path& folder);
    bool draw_entries();
    bool accept();

    Request request_;
    bool is_opening_ = false;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string name_;
    std::string problem_;
    std::filesystem::path confirmed_; ///< The file that the user has been warned about.
};

} // namespace orrery::studio
