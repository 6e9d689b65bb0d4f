#pragma once

#include "record_file.hpp"

#include "engine/engine.hpp"

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace orrery {

/// One world, and what it needs.
struct Save {
    stored::Manifest manifest;
    stored::World world;
    std::uint32_t format = format_version; ///< Of the file that it was read from.
};

/// Between ticks. `folder` is where the file will lie; empty if that is not known.
Save make_save(const Engine& engine, const std::filesystem::path& folder = {});

/// These need no engine, so any thread may call them. They throw for a save that does not fit the
/// room, and `decode_save` for a damaged one.
std::string encode_save(Save save, RecordRoom room = RecordRoom());
Save decode_save(std::string_view bytes, RecordRoom room = RecordRoom());

/// A failure leaves an earlier file of that name whole.
void write_save(const Engine& engine, const std::filesystem::path& file);

/// Errors start with the file's name.
Save read_save(const std::filesystem::path& file);

/// What starts an engine from a save that lies in `file`. The save's asset roots are honoured, so
/// it is for a file that the user named. A module or an asset that has changed is logged.
EngineOptions options_for_save(std::shared_ptr<const Save> save, const std::filesystem::path& file);

/// Puts the save's world in place of a running engine's. It loads no module and adds no root. If it
/// throws, nothing has changed.
void load_save(Engine& engine, const Save& save);

/// The two records with which every kind of file starts.
void write_start(Save save, RecordWriter& writer, RecordRoom& room);
Save read_start(RecordReader& reader, RecordRoom& room);

/// The next record of a kind that this Orrery knows. Throws unless there is one, of this kind.
stored::Record read_record(stored::Record::KindCase kind, RecordReader& reader, RecordRoom& room);

} // namespace orrery
