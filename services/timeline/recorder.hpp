#pragma once

#include "record_file.hpp"
#include "recording_size.hpp"

#include "engine/engine.hpp"

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace orrery {

/// Writes a run to a file as it goes, from the engine's present moment on. Add it as a listener.
///
/// Each command reaches the operating system before the tick that it feeds, and each tick's hashes
/// as it ends. So a crash, a hang or a kill loses nothing, and needs no handler or timer here.
///
/// From half of the largest size of a file on it leaves keyframes out, and at a limit it ends as on
/// a full disk.
class Recorder final : public EngineListener {
public:
    static constexpr std::uint64_t keyframe_interval = 500;

    /// `home` is the folder where the file will be kept, if that is not where it is written.
    Recorder(const Engine& engine, std::filesystem::path file,
             const std::filesystem::path& home = {});

    /// Ends the file with a keyframe, or with the fault that stopped the run. Nothing more is
    /// recorded. Throws if any write has failed; such a failure is logged when it happens, and the
    /// run goes on.
    void finish(Engine& engine, const std::string& fault = "");
    void finish(Engine& engine, const stored::End& end);

    /// For a recording that is about to start again under its name. Renames the file to the first
    /// free FILE.N, unless it has no tick.
    void keep_aside(Log& log) const;

    void before_tick(Engine& engine) override;
    void after_command(Engine& engine, const Command& command) override;
    void after_tick(Engine& engine) override;
    void future_dropped(Engine& engine) override;
    void future_voided(Engine& engine) override;
    void reloaded(Engine& engine, const Journal::Reloaded& mark) override;
    void world_replaced(Engine& engine) override;

private:
    void add(const stored::Record& record);
    void add_entries(const Engine& engine);
    void add_hashes(const Engine& engine);
    void add_keyframe(const Engine& engine);
    void write(Engine& engine);
    void write_or_throw();

    std::filesystem::path file_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, &std::fclose};
    RecordWriter writer_{FileKind::recording};
    RecordingSize size_;
    std::size_t bytes_written_ = 0;
    bool keyframes_fit_ = true;
    std::string overflow_; ///< Why a record was left out, which ends the recording.
    std::string failure_;

    std::size_t first_entry_;
    std::size_t next_entry_;
    std::uint64_t first_tick_;
    std::uint64_t last_tick_;
    std::uint64_t last_keyframe_ = first_tick_;
    std::uint64_t last_hash_ = 0;

    /// By table, less one: the low half of the hash that was last written.
    std::vector<std::uint32_t> table_hashes_;
};

} // namespace orrery
