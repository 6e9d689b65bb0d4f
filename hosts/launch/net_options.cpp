#include "net_options.hpp"

namespace orrery {

void NetOptions::add_to(CommandLine& line) {
    line.option("--net-host", "ADDR", host, "Host a match on HOST:PORT; port 0 picks one");
    line.option("--net-join", "ADDR", join, "Join the match at HOST:PORT");
    line.option("--players", "N", players, "The seats of the match; 2 by default", 2,
                NetSettings::most_players);
    line.option("--input-delay", "N", input_delay,
                "The ticks until a device's input takes effect; 2 by default", 0,
                NetSettings::longest_delay);
    line.option("--rollback-window", "N", window,
                "The most ticks to predict; those of 250 ms by default", 1,
                NetSettings::widest_window);
    line.flag("--spectate", spectate, "Join to watch, even if a seat is free");
    line.option("--net-sim", "SPEC", sim,
                "Spoil what this peer sends, as in delay=100ms,jitter=20ms,loss=10%");
    line.option("--net-timeout", "SECONDS", timeout_seconds,
                "How long a peer may be silent; 5 by default", 1, 60);
    line.option("--net-addr-file", "FILE", address_file,
                "Write the match's address to FILE once it is open");
    line.option("--net-reports", "DIR", report_folder,
                "Where to write a mismatch report; here by default");
}

NetSettings NetOptions::settings() const {
    if (!host.empty() && (!join.empty() || spectate)) {
        throw Error("--net-host goes with neither --net-join nor --spectate");
    }
    if (host.empty() && !address_file.empty()) {
        throw Error("--net-addr-file means nothing without --net-host");
    }
    if (players && !asks_for_match()) {
        throw Error("--players means nothing without --net-host");
    }
    if (!report_folder.empty() && !std::filesystem::is_directory(report_folder)) {
        throw Error("--net-reports: there is no folder " + report_folder);
    }
    NetSettings settings{.window = static_cast<std::uint32_t>(window.value_or(0)),
                         .watches = spectate,
                         .sim = about("--net-sim", [&] { return netplay::parse_net_sim(sim); }),
                         .report_folder = report_folder};
    settings.input_delay = static_cast<std::uint32_t>(input_delay.value_or(settings.input_delay));
    if (timeout_seconds) {
        settings.timeout = std::chrono::seconds(*timeout_seconds);
    }
    return settings;
}

Value to_value(const MatchEnd& end, const MatchCounts& counts) {
    return Value::Table{{"rollbacks", counts.rollbacks},
                        {"resimulated_ticks", counts.resimulated_ticks},
                        {"dropped_packets", counts.dropped_packets},
                        {"error", end.message.empty() ? Value() : Value(end.message)},
                        {"report", end.report.empty() ? Value() : Value(end.report.string())}};
}

} // namespace orrery
