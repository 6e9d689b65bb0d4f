#include "run_options.hpp"

namespace orrery {

void CheckOptions::add_to(CommandLine& line) {
    line.option("--assert", "EXPR", asserts, "Must hold on every tick");
    line.option("--expect", "EXPR", expects, "Must hold at the end");
    line.option("--expect-hash", "HASH", expect_hash, "The hash at the end");
    line.option("--junit", "FILE", junit, "Write the checks as a JUnit report");
}

void RunOptions::add_results_to(CommandLine& line) {
    line.option("--get", "PATH", gets, "Report the final value at PATH");
    line.option("--hash-every", "N", hash_every,
                "Print the tick, entity count and hash every N ticks", 1);
    checks.add_to(line);
    line.option("--save", "FILE", save, "Write the final world, as FILE.orsave");
}

void RunOptions::add_to(CommandLine& line) {
    line.option("--ticks", "N", ticks, "Run N more ticks, then stop", 0, INT64_MAX);
    add_results_to(line);
    line.option("--record", "FILE", record, "Record the run, as FILE.orrec");
    line.option("--listen", "ADDR", server.address,
                "Serve gRPC on HOST:PORT or unix:PATH; port 0 picks one");
    line.option("--addr-file", "FILE", address_file,
                "Write the address to FILE once it is listening");
    line.flag("--paused", paused, "Start paused");
    line.flag("--watch", watch, "Reload modules and assets when their files change");
    line.flag("--read-only", server.read_only, "Let clients look, and not steer or edit");
    line.option("--token-file", "FILE", server.token_file,
                "Serve only clients that give the token in FILE");
    line.option("--tls-cert", "FILE", server.certificate_file,
                "Serve over TLS, with this PEM certificate");
    line.option("--tls-key", "FILE", server.key_file, "The certificate's private key");
    line.option("--history", "MIB", history_mebibytes,
                "The memory for keyframes and the journal; 512 by default", 1, 1U << 24U);
    net.add_to(line);
}

} // namespace orrery
