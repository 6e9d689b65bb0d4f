// Makes a module of each ".tally" file, as the script module does of Lua. A file's words are:
//   a number     adds that to its singleton's count in each tick
//   wide         gives the singleton another layout
//   NAME.tally   takes that file's words too
//   anything else, a linked file
#include <orrery/linked_files.hpp>
#include <orrery/plugin.hpp>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

struct Narrow {
    std::int32_t count = 0;
};
ORRERY_REFLECT(Narrow, "tally", ORR_TABLE_SINGLETON, 0, count);

struct Wide {
    std::int32_t spare = 7;
    std::int32_t count = 0;
};
ORRERY_REFLECT(Wide, "tally", ORR_TABLE_SINGLETON, 0, spare, count);

namespace {

using namespace orrery;

struct Made {
    orr_module module{};
    std::string name;
    std::int32_t step = 0;
    bool wide = false;
    std::vector<std::string> links;
    std::vector<orr_str> link_views;
    const orr_schema* table = nullptr;

    void read(const std::filesystem::path& file, const std::filesystem::path& folder) {
        std::ifstream words(file);
        if (!words) {
            throw Error("cannot read " + file.filename().string());
        }
        for (std::string word; words >> word;) {
            if (word == "wide") {
                wide = true;
            } else if (word.find_first_not_of("0123456789") == std::string::npos) {
                step += std::stoi(word);
            } else if (links.push_back(word); word.ends_with(".tally")) {
                read(folder / word, folder);
            }
        }
    }
};

template <class Row> class Counter {
public:
    explicit Counter(Setup& setup) {
        const std::int32_t step = static_cast<const Made*>(setup.abi().user)->step;
        setup.system("count", Phase::logic, [step](Write<Row> row) { row.edit().count += step; });
    }
};

template <class Row> void describe(Made& made) {
    static const ModuleDescriptor<Counter<Row>> descriptor("made", "1.0.0");
    made.table = &schema_of<Row>;
    made.module = *descriptor.abi();
}

orr_status make(orr_str file, orr_str folder, const orr_module** module, orr_error* error) {
    return guard(error, [&] {
        auto made = std::make_unique<Made>();
        made->name = std::filesystem::path(view(file)).stem();
        made->read(view(file), view(folder));
        made->wide ? describe<Wide>(*made) : describe<Narrow>(*made);
        for (const std::string& link : made->links) {
            made->link_views.push_back(to_abi(link));
        }
        made->module.name = to_abi(made->name);
        made->module.tables = &made->table;
        made->module.table_count = 1;
        made->module.linked_files = {made->link_views.data(), made->link_views.size()};
        made->module.user = made.get();
        *module = &made.release()->module;
    });
}

void discard(const orr_module* module) {
    delete static_cast<const Made*>(module->user);
}

const orr_linked_files* load_links(const Load& load) {
    const std::span content = load.content();
    std::istringstream words{
        std::string(reinterpret_cast<const char*>(content.data()), content.size())};
    std::vector<orr_str> paths;
    for (std::string word; words >> word;) {
        paths.push_back({load.keep(word), word.size()});
    }
    return load.keep(std::array{orr_linked_files{
        sizeof(orr_linked_files), static_cast<std::uint32_t>(paths.size()), load.keep(paths)}});
}

class TallyMaker {
public:
    static constexpr orr_module_maker maker{sizeof(orr_module_maker), 0, to_abi(".tally"), make,
                                            discard};

    explicit TallyMaker(Setup& setup) { setup.resources().add_loader<load_links>(".tally"); }
};

} // namespace

ORRERY_PLUGIN(TallyMaker, "tally_maker", "1.0.0");
