// What ten times the entities cost, in time and in memory, to load, to save and to query.
#include "comparison.hpp"

#include "inspection/query.hpp"
#include "support/files.hpp"
#include "timeline/save.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include <array>
#include <future>

namespace orrery::bench {
namespace {

constexpr int few = 20'000;
constexpr int many = 10 * few;
constexpr double target = 13;
constexpr std::size_t rounds = 5;

/// Each has a name and a text of its own, and nine in ten have a parent.
std::string written_out(int count) {
    std::string text;
    for (int number = 0; number < count; ++number) {
        text += fmt::format("[[entity]]\nname = 'e{0}'\ntransform.position = [{0}, {1}, 0.5]\n"
                            "transform.scale.y = 2\nhud = {{ text = 'number {0}' }}\n",
                            number, number % 100);
        text += number % 10 != 0 ? fmt::format("parent = 'e{}'\n", number - 1) : "";
    }
    return text;
}

constexpr std::string_view pair_of_entities = R"(
    entity = [{ name = "post", transform.position.y = 1, collider.radius = 0.1 },
              { name = "bulb", parent = "post", transform.position.y = 2 }])";

std::string as_instances(int count) {
    std::string text;
    for (int number = 0; number < count / 2; ++number) {
        text += fmt::format("[[entity]]\nname = 'e{0}'\nprefab = 'lamp.toml'\n"
                            "transform.position.x = {0}\nchildren.bulb.model.color.r = 0.5\n",
                            number);
    }
    return text;
}

/// One size of input, in each of its forms.
struct Workload {
    explicit Workload(int count) : entities(count) {
        folder.write("plain.toml", written_out(count));
        folder.write("lamp.toml", pair_of_entities);
        folder.write("lamps.toml", as_instances(count));
        engine.emplace(options_for("plain.toml"));
        save = encode_save(make_save(*engine));
    }

    [[nodiscard]] EngineOptions options_for(std::string_view file) const {
        return {.scene = read_scene(folder / file), .threads = 1};
    }

    void expect_all(std::size_t found) const {
        if (std::cmp_not_equal(found, entities)) {
            throw Error(fmt::format("{} entities came of {}", found, entities));
        }
    }

    int entities;
    test::TemporaryFolder folder;
    std::optional<Engine> engine;
    std::string save;
};

void load_plain(const Workload& work) {
    work.expect_all(Engine(work.options_for("plain.toml")).entity_count());
}

void load_instances(const Workload& work) {
    work.expect_all(Engine(work.options_for("lamps.toml")).entity_count());
}

void save_world(const Workload& work) {
    keep(encode_save(make_save(*work.engine)));
}

void load_world(const Workload& work) {
    EngineOptions options = options_for_save(std::make_shared<const Save>(decode_save(work.save)),
                                             work.folder / "world.orsave");
    options.threads = 1;
    work.expect_all(Engine(std::move(options)).entity_count());
}

/// The filter takes every second entity. All pages are kept, as a client would keep them.
void query_world(const Workload& work) {
    api::QueryRequest request;
    request.add_components("transform");
    request.set_where("transform.position.y < 50 and name.text != 'nobody'");
    std::vector<api::QueryReply> pages;
    std::size_t rows = 0;
    do {
        pages.push_back(run_query(work.engine->reader(), request));
        rows += pages.back().rows_size();
        request.set_start(pages.back().next());
    } while (request.start() != 0);
    work.expect_all(2 * rows);
}

struct Job {
    std::string_view name;
    void (*run)(const Workload&);
};

constexpr std::array jobs{
    Job{"loading a scene", load_plain}, Job{"loading a scene of prefabs", load_instances},
    Job{"saving", save_world}, Job{"loading a save", load_world}, Job{"querying", query_world}};

/// Free memory first goes back to the system, so that both sizes pay for the pages that they use.
double seconds_of(const Job& job, const Workload& work) {
    malloc_trim(0);
    return cpu_seconds([&] { job.run(work); });
}

/// A new thread has a heap of its own. In this one's, a small job would fit unseen into the gaps
/// between what the workloads hold.
double mebibytes_of(const Job& job, const Workload& work) {
    // From here on, what a job frees leaves the process at once. So the times are taken first.
    mallopt(M_TRIM_THRESHOLD, 0);
    reset_peak_memory();
    const double before = peak_resident_mebibytes();
    std::async(std::launch::async, job.run, std::cref(work)).get();
    return peak_resident_mebibytes() - before;
}

} // namespace

std::vector<Row> scaling_benchmark(const Choice& choice) {
    const Workload small(few);
    const Workload large(many);
    std::vector<Row> rows;
    for (const bool is_time : {true, false}) {
        for (const Job& job : jobs) {
            const Row row{.measure = fmt::format("{}, {}: 200,000 entities", job.name,
                                                 is_time ? "time" : "peak memory"),
                          .peer = "20,000",
                          .unit = is_time ? "s" : "MiB",
                          .target = target};
            const auto cost = is_time ? seconds_of : mebibytes_of;
            if (choice.has(row)) {
                rows.push_back(compare(
                    row, [&] { return cost(job, large); }, [&] { return cost(job, small); },
                    is_time ? rounds : 1));
            }
        }
    }
    return rows;
}

} // namespace orrery::bench
