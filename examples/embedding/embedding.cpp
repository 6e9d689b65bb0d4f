// A program with a loop of its own: it feeds input, "draws" from the tables, and rolls back.
#include <orrery/components/physics.hpp>
#include <orrery/embed.hpp>

#include <algorithm>
#include <iostream>

using namespace orrery;

int main() try {
    embed::Engine engine({.scene = "balls", .seed = 7});
    const auto bodies = engine.query<const Transform, const Body>();
    const embed::Snapshot start = engine.snapshot();

    for (int frame = 1; frame <= 180; ++frame) {
        engine.feed("key:space", frame == 30 ? 1 : 0);
        engine.advance(std::chrono::duration<double>(1.0 / 60));

        int count = 0;
        double highest = 0;
        bodies.each([&](const Transform& transform, const Body&) {
            ++count;
            highest = std::max(highest, transform.position.y);
        });
        if (frame % 60 == 0) {
            std::cout << "tick " << engine.tick() << ": " << count << " balls, the highest at "
                      << highest << " m\n";
        }
    }

    // The journal has kept the key press, so the same ticks make the same world.
    const std::uint64_t tick = engine.tick();
    const std::uint64_t hash = engine.hash();
    engine.restore(start);
    engine.step(tick);
    std::cout << (engine.hash() == hash ? "replayed exactly\n" : "the replay differs\n");
    return engine.hash() == hash ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
