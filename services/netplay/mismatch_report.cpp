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
    RecordRoom room;
    write_start(report.host, writer, room);
    write_start(report.guest, writer, room);
    stored::Record record;
    *record.mutable_mismatch() = report.facts;
    writer.add(record, room);
    record.mutable_end();
    writer.add(record, room);
    return writer.take();
}

MismatchReport decode_mismatch(std::string_view bytes, RecordRoom room) {
    RecordReader reader(bytes, FileKind::mismatch);
    MismatchReport report;
    report.host = read_start(reader, room);
    report.guest = read_start(reader, room);
    report.facts = read_record(stored::Record::kMismatch, reader, room).mismatch();
    read_record(stored::Record::kEnd, reader, room);
    return report;
}

MismatchReport read_mismatch(const fs::path& file) {
    const std::string bytes = read_stored_file(file);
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
