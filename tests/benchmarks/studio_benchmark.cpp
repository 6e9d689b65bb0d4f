// What the studio's panels add to a frame of a large world, in the real window.
#include "comparison.hpp"

#include "support/process.hpp"

#include <fmt/core.h>

#include <csignal>
#include <ctime>

namespace orrery::bench {
namespace {

constexpr int side = 100;
constexpr int layers = 10;

/// Every entity has a name and is drawn, and moves on each tick. The camera gives both windows one
/// view.
std::string crowd() {
    std::string scene = "[[entity]]\ncamera = {}\n"
                        "transform = { position = [99, 170, 300], euler_degrees = [-40, 0, 0] }\n";
    for (int index = 0; index < side * side * layers; ++index) {
        scene += fmt::format(
            "[[entity]]\nname = 'cube_{}'\ntransform.position = [{}, {}, {}]\n"
            "velocity.angular = [0, 1, 0]\ncollider = {{ shape = 'box', mask = 0 }}\n"
            "model = {{}}\n",
            index, 2 * (index % side), 2 * (index / side / side), 2 * (index / side % side));
    }
    return scene;
}

/// It makes one tick a frame, and stands still while it is not being measured.
class RunningStudio {
public:
    RunningStudio(test::Arguments options, const test::Arguments& environment)
        : environment_(environment), process_(command(std::move(options)), environment),
          address_(process_.address()) {
        clock_getcpuclockid(process_.id(), &clock_);
    }

    [[nodiscard]] Value locate(const std::string& name) const {
        Value place;
        if (!test::eventually([&] {
                place = test::run_ctl(address_, {"call", "studio.locate", "name=" + name})
                            .json("values");
                return *place.find("found")->as<bool>();
            })) {
            throw Error("the studio does not show " + name);
        }
        return place;
    }

    void click(const std::string& name) const {
        const Value place = locate(name);
        const auto part = [&](const char* key) {
            return fmt::format("{:.0f}", *place.find(key)->number());
        };
        test::run({"xdotool", "mousemove", part("x"), part("y"), "click", "1"}, environment_);
    }

    void stop() const { process_.signal(SIGSTOP); }
    void resume() const { process_.signal(SIGCONT); }

    /// The processor time of all its threads for a frame.
    [[nodiscard]] double frame_seconds() const {
        resume();
        const auto [first, start] = reading();
        std::pair<double, double> now;
        do {
            now = reading();
        } while (now.first < first + 3);
        stop();
        return (now.second - start) / (now.first - first);
    }

private:
    static test::Arguments command(test::Arguments options) {
        options.insert(options.begin(), test::program("orrery-studio"));
        options.insert(options.end(), {"--listen", "127.0.0.1:0", "--fps", "120", "--no-vsync"});
        return options;
    }

    /// The reply comes between two frames.
    [[nodiscard]] std::pair<double, double> reading() const {
        const double tick = *test::run_ctl(address_, {"status"}).json("tick").number();
        timespec time{};
        clock_gettime(clock_, &time);
        return {tick, static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec)};
    }

    test::Arguments environment_;
    test::Process process_;
    std::string address_;
    clockid_t clock_ = 0;
};

} // namespace

std::vector<Row> studio_benchmark(const Choice& /*choice*/) {
    const test::TemporaryFolder folder;
    folder.write("orrery/toured", "");
    const std::string scene = folder.write("crowd.toml", crowd());
    test::Process screen(
        {"Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"});
    if (!test::eventually([&] { return screen.output().ends_with('\n'); })) {
        throw Error("Xvfb did not start: " + screen.errors());
    }
    const test::Arguments environment{"DISPLAY=:" + std::to_string(std::stoi(screen.output())),
                                      "ALSOFT_DRIVERS=null",
                                      "XDG_STATE_HOME=" + folder.path().string()};

    const RunningStudio with({scene}, environment);
    with.click("Entities");
    with.click("View");
    with.click("Profile");
    (void)with.frame_seconds();
    (void)with.frame_seconds();
    with.resume();
    const Value view = with.locate("View");
    with.stop();

    // The peer's picture is as large as the view between the panels.
    const RunningStudio without({scene, "--no-panels", "--size",
                                 fmt::format("{:.0f}x{:.0f}", *view.find("width")->number(),
                                             *view.find("height")->number())},
                                environment);
    (void)without.frame_seconds();
    const Row row = compare(
        {.measure = "a frame of 100,000 moving entities, with the tree, properties and profile",
         .peer = "the same view with no panels",
         .target = 1.1},
        [&] { return with.frame_seconds(); }, [&] { return without.frame_seconds(); }, 7);
    screen.signal(SIGTERM);
    return {row};
}

} // namespace orrery::bench
