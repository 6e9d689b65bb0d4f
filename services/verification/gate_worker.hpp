#pragma once

#include "worker_link.hpp"

#include "engine/engine.hpp"

#include <string_view>

namespace orrery {

namespace gate {
inline constexpr std::string_view second_run = "second_run";
inline constexpr std::string_view threads = "threads";
inline constexpr std::string_view save_load = "save_load";
inline constexpr std::string_view rollback = "rollback";
inline constexpr std::string_view derived = "derived";
inline constexpr std::string_view access = "access";
inline constexpr std::string_view finite = "finite";
} // namespace gate

/// In a worker's folder: the save that `save_load` starts from, and each gate's recording.
inline constexpr std::string_view handed_save = "handed.orsave";
std::filesystem::path recording_of(std::string_view gate, const std::filesystem::path& folder);

/// The size of the job pool in the `threads` gate.
std::uint32_t several_threads(const EngineOptions& options);

/// Runs the scene in the way that its gate asks for, and stops after every system until the first
/// process has compared. Returns when that has no more use for it.
void serve_gate(const WorkerTask& task, EngineOptions options);

} // namespace orrery
