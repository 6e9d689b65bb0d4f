#include "mismatch_report.hpp"

#include "kernel/files.hpp"

#include <fmt/core.h>

namespace orrery {
namespace {

namespace fs = std::filesystem;

fs::path write_new(const fs::path& folder, std::uint64_t tick, std::string_view bytes) {
    fs::path file = folder / fmt::format("mismatch-{}.ormis", tick);
    std::error_code ignored;
    for (int number = 2; fs::exists(file, ignored); ++number) {
        file = folder / fmt::format("mismatch-{}-{}.ormis", tick, number);
    }
    replace_file(file, bytes);
    return fs::absolute(file);
}

} // namespace

std::string encode_mismatch(const MismatchReport& report) {
    RecordWriter writer(FileKind::mismatch);
    stored::Record record;
    for (const Save* side : {&report.host, &report.guest}) {
        *record.mutable_manifest() = side->manifest;
        writer.add(record);
        *record.mutable_world() = side->world;
        writer.add(record);
    }
    *record.mutable_mismatch() = report.facts;
    writer.add(record);
    record.mutable_end();
    writer.add(record);
    return writer.take();
}

MismatchReport decode_mismatch(std::string_view bytes, std::size_t most_bytes) {
    RecordReader reader(bytes, FileKind::mismatch, most_bytes);
    MismatchReport report;
    report.host = read_start(reader);
    report.guest = read_start(reader);
    stored::Record facts;
    stored::Record end;
    if (!reader.next(facts) || !facts.has_mismatch() || !reader.next(end) || !end.has_end()) {
        throw Error("it is cut short, as by a copy that did not finish");
    }
    report.facts = std::move(*facts.mutable_mismatch());
    return report;
}

MismatchReport read_mismatch(const fs::path& file) {
    const std::string bytes = read_file(file);
    return about(file.string(), [&] { return decode_mismatch(bytes); });
}

fs::path write_mismatch(const MismatchReport& report, const fs::path& folder) {
    const std::string bytes = encode_mismatch(report);
    try {
        return write_new(folder, report.facts.tick(), bytes);
    } catch (const Error&) {
        std::error_code ignored;
        return write_new(fs::temp_directory_path(ignored), report.facts.tick(), bytes);
    }
}

std::string name_of(const stored::Mismatch::Peer& peer) {
    return peer.watches() ? "a spectator" : fmt::format("player {}", peer.player());
}

} // namespace orrery
