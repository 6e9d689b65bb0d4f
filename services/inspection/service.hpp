// The gRPC side of each call. Only server.cpp includes this, as gRPC is slow to compile.
#pragma once

#include "inspector.hpp"
#include "mailbox.hpp"

#include "protocol/wire_value.hpp"

#include <orrery/inspection/v1/inspector.grpc.pb.h>

#include <algorithm>
#include <future>
#include <mutex>
#include <utility>

namespace orrery {

class Service final : public api::Inspector::Service {
public:
    using Context = grpc::ServerContext;
    using Status = grpc::Status;
    using Code = grpc::StatusCode;

    Service(Inspector& inspector, Mailbox& mailbox, std::string token, bool read_only)
        : inspector_(&inspector), mailbox_(&mailbox), token_(std::move(token)),
          read_only_(read_only) {}

// The generated class names these functions, and they differ in nothing else.
#define ORRERY_UNARY_CALL(Name, Reply, intent)                                                     \
    Status Name(Context* context, const api::Name##Request* request, api::Reply* reply) override { \
        return guarded(*context, Intent::intent,                                                   \
                       [&] { *reply = ask<api::Reply>(*context, *request); });                     \
    }
    ORRERY_UNARY_CALL(GetStatus, Status, looks)
    ORRERY_UNARY_CALL(Pause, Status, steers)
    ORRERY_UNARY_CALL(Resume, Status, steers)
    ORRERY_UNARY_CALL(Step, Status, steers)
    ORRERY_UNARY_CALL(Seek, Status, steers)
    ORRERY_UNARY_CALL(SetSpeed, Status, steers)
    ORRERY_UNARY_CALL(Wait, Status, looks)
    ORRERY_UNARY_CALL(Quit, Status, steers)
    ORRERY_UNARY_CALL(Get, Values, looks)
    ORRERY_UNARY_CALL(Query, QueryReply, looks)
    ORRERY_UNARY_CALL(CastRays, HitsReply, looks)
    ORRERY_UNARY_CALL(CastShapes, HitsReply, looks)
    ORRERY_UNARY_CALL(Overlap, HitsReply, looks)
    ORRERY_UNARY_CALL(Why, WhyReply, looks)
    ORRERY_UNARY_CALL(Set, Values, steers)
    ORRERY_UNARY_CALL(Spawn, SpawnReply, steers)
    ORRERY_UNARY_CALL(Despawn, Status, steers)
    ORRERY_UNARY_CALL(Input, Status, steers)
    ORRERY_UNARY_CALL(Call, Values, steers)
    ORRERY_UNARY_CALL(Reload, ReloadReply, steers)
    ORRERY_UNARY_CALL(AddBreakpoint, Breakpoints, steers)
    ORRERY_UNARY_CALL(DeleteBreakpoint, Breakpoints, steers)
    ORRERY_UNARY_CALL(ListBreakpoints, Breakpoints, looks)
    ORRERY_UNARY_CALL(GetSchema, SchemaReply, looks)
    ORRERY_UNARY_CALL(GetModules, ModulesReply, looks)
    ORRERY_UNARY_CALL(GetProfile, ProfileReply, looks)
    ORRERY_UNARY_CALL(Probe, ProbeReply, looks)
#undef ORRERY_UNARY_CALL

    Status Watch(Context* context, const api::WatchRequest* request,
                 grpc::ServerWriter<api::Update>* writer) override {
        return guarded(*context, Intent::looks, [&] {
            const auto watch = ask<std::shared_ptr<orrery::Watch>>(*context, *request);
            while (!context->IsCancelled()) {
                // When the host stops, what is queued is still sent.
                const bool stopping = mailbox_->closed();
                const std::optional<api::Update> update = watch->next(poll_interval);
                if (update ? !writer->Write(*update) : stopping) {
                    return;
                }
            }
        });
    }

    Status Save(Context* context, const api::SaveRequest* request,
                grpc::ServerWriter<api::Chunk>* writer) override {
        return guarded(*context, Intent::looks, [&] {
            auto [status, save] = ask<std::pair<api::Status, orrery::Save>>(*context, *request);
            send_file(*writer, status, encode_save(std::move(save)));
        });
    }

    Status Screenshot(Context* context, const api::ScreenshotRequest* request,
                      grpc::ServerWriter<api::Chunk>* writer) override {
        return guarded(*context, Intent::looks, [&] {
            const auto [status, png] = ask<std::pair<api::Status, std::string>>(*context, *request);
            send_file(*writer, status, png);
        });
    }

    Status Load(Context* context, grpc::ServerReader<api::LoadRequest>* reader,
                api::Status* reply) override {
        return guarded(*context, Intent::steers, [&] {
            const std::string bytes = receive_file(*reader);
            const std::scoped_lock one_at_a_time(loading_);
            const auto save = about("the save", [&] {
                return std::make_shared<const orrery::Save>(decode_save(bytes));
            });
            *reply = ask<api::Status>(*context, save);
        });
    }

private:
    enum class Intent : std::uint8_t { looks, steers };

    struct Gone : std::exception {};

    /// How soon a waiting call notices that its client has gone or the host is stopping.
    static constexpr auto poll_interval = std::chrono::milliseconds(50);
    static constexpr std::size_t chunk_bytes = std::size_t{1} << 20U;

    /// A status travels as metadata, of which clients take 8 KiB, at up to three bytes for each.
    static constexpr std::size_t longest_message = 2000;

    static Status refusal(Code code, std::string_view cause) {
        std::string message = as_utf8(cause);
        if (message.size() > longest_message) {
            // The cause tends to stand last, after whatever was quoted.
            const std::string_view whole = message;
            message = as_utf8(whole.substr(0, longest_message / 2)) + " ... " +
                      as_utf8(whole.substr(whole.size() - longest_message / 2));
        }
        return {code, message};
    }

    /// Checks who is calling, runs `body`, and turns what it throws into a status.
    Status guarded(const Context& context, Intent intent, const std::function<void()>& body) const {
        if (!has_token(context)) {
            return {Code::UNAUTHENTICATED, "the host wants a token, and got none or another"};
        }
        if (intent == Intent::steers && read_only_) {
            return {Code::PERMISSION_DENIED, "the host is read-only"};
        }
        try {
            body();
            return Status::OK;
        } catch (const Gone&) {
            return {Code::UNAVAILABLE, "the host is stopping"};
        } catch (const Fault& fault) {
            return refusal(Code::ABORTED, fault.what());
        } catch (const Absent& absent) {
            return refusal(Code::NOT_FOUND, absent.what());
        } catch (const Error& error) {
            return refusal(Code::INVALID_ARGUMENT, error.what());
        } catch (const std::exception& other) {
            return refusal(Code::INTERNAL, other.what());
        }
    }

    /// The time that this takes does not tell how much of a guess was right.
    [[nodiscard]] bool has_token(const Context& context) const {
        if (token_.empty()) {
            return true;
        }
        const std::string expected = "Bearer " + token_;
        const auto given = context.client_metadata().find("authorization");
        if (given == context.client_metadata().end() || given->second.size() != expected.size()) {
            return false;
        }
        unsigned differences = 0;
        for (std::size_t i = 0; i < expected.size(); ++i) {
            differences |= static_cast<unsigned>(expected[i] ^ given->second.data()[i]);
        }
        return differences == 0;
    }

    /// Has the simulation thread handle a request, and waits for it. The task owns all that it
    /// touches, because the call may end before the task does.
    template <class Reply, class Request> Reply ask(Context& context, const Request& request) {
        const auto promise = std::make_shared<std::promise<Reply>>();
        const auto presence = std::make_shared<bool>();
        std::future<Reply> future = promise->get_future();
        const Answer<Reply> answer{
            [promise](const std::exception_ptr& error, Reply reply) {
                error ? promise->set_exception(error) : promise->set_value(std::move(reply));
            },
            [caller = std::weak_ptr(presence)] { return !caller.expired(); }};
        mailbox_->post([inspector = inspector_, request, answer] {
            try {
                if constexpr (requires { inspector->handle(request); }) {
                    answer.give(nullptr, inspector->handle(request));
                } else {
                    inspector->handle(request, answer);
                }
            } catch (...) {
                answer.give(std::current_exception(), {});
            }
        });

        linger(
            [&] { return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
        while (future.wait_for(poll_interval) == std::future_status::timeout) {
            if (context.IsCancelled() || mailbox_->closed()) {
                throw Gone();
            }
        }
        return future.get();
    }

    /// The parts are joined once, as a string that grows by doubling takes three times as much.
    static std::string receive_file(grpc::ServerReader<api::LoadRequest>& reader) {
        std::vector<std::string> parts;
        std::size_t size = 0;
        for (api::LoadRequest part; reader.Read(&part);) {
            size += part.data().size();
            if (size > most_stored_bytes) {
                throw Error("a save has at most " + std::to_string(most_stored_mebibytes) + " MiB");
            }
            if (parts.empty() || parts.back().size() >= chunk_bytes) {
                parts.emplace_back();
            }
            parts.back() += part.data();
        }
        std::string bytes;
        bytes.reserve(size);
        for (std::string& part : parts) {
            bytes += std::exchange(part, {});
        }
        return bytes;
    }

    static void send_file(grpc::ServerWriter<api::Chunk>& writer, const api::Status& status,
                          const std::string& bytes) {
        api::Chunk chunk;
        *chunk.mutable_status() = status;
        for (std::size_t sent = 0; sent < bytes.size(); sent += chunk_bytes) {
            chunk.set_data(bytes.substr(sent, chunk_bytes));
            if (!writer.Write(chunk)) {
                return;
            }
            chunk.clear_status();
        }
    }

    Inspector* inspector_;
    Mailbox* mailbox_;
    std::string token_;
    bool read_only_;

    /// Even a small save may unpack to a good share of the memory.
    std::mutex loading_;
};

} // namespace orrery
