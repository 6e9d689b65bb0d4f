// The processes of `orrery verify`, `check-plugin` and `sweep`, and the socket between them.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// The worker of a plugin's check sends `progress`, a `finding` in JSON for each check, and last
/// `conclude`, or a `fault` that is a message. That of a sweep takes a `question` and gives a
/// `finding`, both in JSON.
enum class Signal : std::uint8_t {
    progress,   ///< From the worker: what it is about to do.
    checkpoint, ///< From the worker, which then waits: its hash.
    finding,    ///< From the worker: a v1::Finding.
    fault,      ///< From the worker, which then ends: a v1::Value with the blame and the message.
    go_on,      ///< To the worker.
    question,   ///< To the worker: a v1::Question.
    conclude    ///< To the worker: finish this tick and the recording, and end.
};

struct Envelope {
    Signal signal;
    std::string content;
};

/// One end of the socket. It closes when this goes.
class Link {
public:
    explicit Link(int descriptor) : descriptor_(descriptor) {}
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    /// If the other side has gone, the next `receive` says so.
    void send(Signal signal, std::string_view content = "") const;

    /// Whether `receive` has something to say within that time. A signal cuts the wait short.
    [[nodiscard]] bool wait(std::chrono::milliseconds limit) const;

    /// For `poll`, to wait for several.
    [[nodiscard]] int descriptor() const { return descriptor_; }

    /// None once the other side has gone.
    [[nodiscard]] std::optional<Envelope> receive() const;

private:
    bool read_exactly(char* bytes, std::size_t count) const;

    int descriptor_;
};

/// What a worker is there for.
struct WorkerTask {
    std::string gate;
    std::filesystem::path folder; ///< For its recording, and the save that it may start from.
    std::filesystem::path home;   ///< Where its recording would be kept.
    int descriptor = -1;

    /// None unless this process was started as a worker. If it was, it now cannot outlive the
    /// process that started it, even if a system hangs.
    static std::optional<WorkerTask> of_this_process();
};

/// This program again, with the same arguments, as a worker. It is killed when this goes.
class WorkerProcess {
public:
    WorkerProcess(const std::vector<std::string>& arguments, const WorkerTask& task,
                  const std::vector<std::string>& environment);
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess();

    [[nodiscard]] const Link& link() const { return *link_; }

    /// Once its link has closed: see `describe_ending`.
    std::string ending();

private:
    std::optional<Link> link_;
    int id_ = 0;
};

/// From a status of `waitpid`: "crashed (Segmentation fault)" or "ended the process with status 1".
std::string describe_ending(int status);

} // namespace orrery
