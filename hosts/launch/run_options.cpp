#include "run_options.hpp"

namespace orrery {

void CheckOptions::add_to(CommandLine& line) {
    line.option("--assert", "EXPR", asserts, "Must hold on every tick");
    line.option("--expect", "EXPR", expects, "Must hold at the end");
    line.option("--expect-hash", "HASH", expect_hash, "The hash at the end");
    line.option("--junit", "FILE", junit, "Write the checks as a JUnit report");
}

void RunOptions::add_to(CommandLine& line) {
    line.option("--ticks", "N", ticks, "Run N ticks, then stop", 0, INT64_MAX);
    line.option("--get", "PATH", gets, "Report the final value at PATH");
    line.option("--hash-every", "N", hash_every,
                "Print the tick, entity count and hash every N ticks", 1);
    checks.add_to(line);
    line.option("--listen", "ADDR", listen,
                "Serve gRPC on HOST:PORT or unix:PATH; port 0 picks one");
    line.option("--addr-file", "FILE", address_file,
                "Write the address to FILE once it is listening");
    line.flag("--paused", paused, "Start paused");
}

} // namespace orrery
