#include "sources.hpp"

#include <orrery/linked_files.hpp>

#include <algorithm>
#include <cctype>

namespace orrery::script {
namespace {

struct Code {
    orr_str text;
};
ORRERY_INTERFACE(Code, "orrery.lua_code/1");

Translation translated(const Load& load) {
    return translate(load.text(), std::string(load.name()));
}

const Code* load_code(const Load& load) {
    const std::string text = translated(load).code;
    Code& code = load.allocate<Code>(1).front();
    code.text = {load.keep(text), text.size()};
    return &code;
}

const orr_linked_files* load_links(const Load& load) {
    const std::vector<std::string> names = linked_files(translated(load));
    const std::span paths = load.allocate<orr_str>(names.size());
    std::ranges::transform(names, paths.begin(), [&](const std::string& name) {
        return orr_str{load.keep(name), name.size()};
    });
    orr_linked_files& links = load.allocate<orr_linked_files>(1).front();
    links = {sizeof links, static_cast<std::uint32_t>(paths.size()), paths.data()};
    return &links;
}

bool could_be_resource(std::string_view literal) {
    constexpr std::size_t longest_ending = 8;
    const std::size_t dot = literal.rfind('.');
    const bool has_ending = dot != std::string_view::npos && dot != 0 && dot + 1 < literal.size() &&
                            literal.size() - dot <= longest_ending &&
                            std::ranges::all_of(literal.substr(dot + 1), [](unsigned char c) {
                                return c < 0x80 && std::isalnum(c) != 0;
                            });
    return (has_ending || literal.starts_with("recipe:")) &&
           std::ranges::none_of(literal, [](unsigned char c) { return c < ' '; });
}

} // namespace

void add_loaders(Resources resources) {
    resources.add_loader<load_code>(".lua");
    resources.add_loader<load_links>(".lua");
}

Sandbox::Reader resource_reader(Resources resources) {
    return [resources](const std::string& file) {
        return std::string(view(resources.acquire<Code>(file)->text));
    };
}

std::vector<std::string> linked_files(const Translation& translation) {
    std::vector<std::string> files;
    for (const std::string& module : translation.required) {
        try {
            files.push_back(file_of_module(module));
        } catch (const Error&) {
            continue; // The call of `require` says so, with its line.
        }
    }
    std::ranges::copy_if(translation.literals, std::back_inserter(files), could_be_resource);
    return files;
}

} // namespace orrery::script
