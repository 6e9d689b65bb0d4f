#include "workforce.hpp"

#include "findings.hpp"

#include <poll.h>

#include <thread>

namespace orrery::sweep {

Workforce::Workforce(const Cluster& cluster, const Hiring& hiring)
    : ranks_(cluster.ranks()), rank_(ranks_ != nullptr ? ranks_->rank() : 0) {
    while (workers_.size() < hiring.workers) {
        workers_.push_back(std::make_unique<WorkerProcess>(hiring.arguments, WorkerTask{"sweep"},
                                                           std::vector<std::string>()));
    }
}

void Workforce::send(Letter letter) {
    if (letter.rank != rank_) {
        ranks_->send(std::move(letter));
    } else if (const auto& worker = workers_.at(static_cast<std::size_t>(letter.tag))) {
        worker->link().send(Signal::question, letter.content);
    }
}

std::vector<Workforce::Letter> Workforce::receive(std::chrono::milliseconds limit) {
    std::vector<Letter> letters;
    while (std::optional<Letter> letter = ranks_ != nullptr ? ranks_->receive() : std::nullopt) {
        letters.push_back(std::move(*letter));
    }
    if (ranks_ != nullptr) {
        limit = letters.empty() ? Cluster::poll_interval : std::chrono::milliseconds(0);
    }
    hear_workers(limit, letters);
    return letters;
}

void Workforce::hear_workers(std::chrono::milliseconds limit, std::vector<Letter>& letters) {
    std::vector<pollfd> links;
    links.reserve(workers_.size());
    for (const auto& worker : workers_) {
        links.push_back({.fd = worker ? worker->link().descriptor() : -1, .events = POLLIN});
    }
    poll(links.data(), links.size(), static_cast<int>(limit.count()));

    for (std::size_t i = 0; i < links.size(); ++i) {
        if (links[i].revents == 0) {
            continue;
        }
        Letter& letter = letters.emplace_back(Letter{rank_, static_cast<int>(i)});
        if (std::optional<Envelope> envelope = workers_[i]->link().receive()) {
            letter.content = std::move(envelope->content);
        } else {
            letter.content = encode(Finding(Complaint{"a worker " + workers_[i]->ending()}));
            workers_[i].reset();
        }
    }
}

void lend_workers(const Cluster& cluster, const Hiring& hiring,
                  const std::function<void()>& check) {
    Ranks& ranks = *cluster.ranks();
    try {
        Workforce workforce(cluster, hiring);
        for (;; check()) {
            for (Workforce::Letter& letter : workforce.receive(Cluster::poll_interval)) {
                if (letter.tag == Cluster::farewell_tag) {
                    return;
                }
                letter.rank = letter.rank == 0 ? ranks.rank() : 0;
                workforce.send(std::move(letter));
            }
        }
    } catch (const Error& error) {
        ranks.send({0, 0, encode(Finding(Complaint{error.what()}))});
    }
    while (ranks.receive().value_or(Ranks::Parcel()).tag != Cluster::farewell_tag) {
        std::this_thread::sleep_for(Cluster::poll_interval);
    }
}

} // namespace orrery::sweep
