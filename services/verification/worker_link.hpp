// The processes of `orrery verify`, and the socket between them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

enum class Signal : std::uint8_t {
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

    /// None unless this process was started as a worker.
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

private:
    std::optional<Link> link_;
    int id_ = 0;
};

} // namespace orrery
