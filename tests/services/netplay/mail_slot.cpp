// A transport with no network at all: each message is a file, and an address is a folder.
#include <orrery/plugin.hpp>
#include <orrery/transport.hpp>

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <string>

namespace fs = std::filesystem;

/// It has one endpoint. Peers go by their process ids, and the host by 0.
class MailSlot {
public:
    using Provides = orrery::Interfaces<orr_transport>;
    static constexpr orrery::Kind kind = orrery::Kind::presentation;

    explicit MailSlot(orrery::Setup& setup) {
        abi_.listen = orrery::method<&MailSlot::listen>;
        abi_.connect = orrery::method<&MailSlot::connect>;
        abi_.address = orrery::method<&MailSlot::address>;
        abi_.send = orrery::method<&MailSlot::send>;
        abi_.flush = [](const orr_transport*, orr_endpoint) {};
        abi_.receive = orrery::method<&MailSlot::receive>;
        abi_.disconnect = orrery::method<&MailSlot::disconnect>;
        abi_.close = [](const orr_transport*, orr_endpoint) {};
        setup.provide(abi_);
    }

private:
    void listen(std::string_view address, orr_endpoint* /*endpoint*/) {
        folder_ = address;
        fs::create_directories(slot(self_));
    }

    void connect(std::string_view address, orr_endpoint* endpoint) {
        self_ = static_cast<std::uint32_t>(getpid());
        listen(address, endpoint);
        post(0, self_, ORR_PEER_CONNECTED);
        post(self_, 0, ORR_PEER_CONNECTED);
    }

    [[nodiscard]] orr_str address(orr_endpoint /*endpoint*/) const {
        return orrery::to_abi(folder_);
    }

    void send(orr_endpoint /*endpoint*/, std::uint32_t peer, orr_bytes message,
              std::uint32_t /*delivery*/) {
        post(peer, self_, ORR_PEER_MESSAGE, orrery::as_text(message));
    }

    void disconnect(orr_endpoint /*endpoint*/, std::uint32_t peer) {
        post(peer, self_, ORR_PEER_GONE);
        post(self_, peer, ORR_PEER_GONE);
    }

    bool receive(orr_endpoint /*endpoint*/, orr_peer_event* event) {
        const std::set<fs::path> letters(fs::directory_iterator(slot(self_)), {});
        if (letters.empty()) {
            return false;
        }
        std::ifstream letter(*letters.begin(), std::ios::binary);
        (letter >> event->kind >> event->peer).ignore();
        message_.assign(std::istreambuf_iterator<char>(letter), {});
        event->message = {message_.data(), message_.size()};
        fs::remove(*letters.begin());
        return true;
    }

    [[nodiscard]] fs::path slot(std::uint32_t peer) const {
        return fs::path(folder_) / std::to_string(peer);
    }

    void post(std::uint32_t to, std::uint32_t from, std::uint32_t kind_of_event,
              std::string_view message = "") {
        const std::string name = std::to_string(++serial_) + '-' + std::to_string(self_);
        const fs::path draft = fs::path(folder_) / name;
        std::ofstream(draft, std::ios::binary) << kind_of_event << ' ' << from << ' ' << message;
        fs::rename(draft, slot(to) / name);
    }

    std::string folder_;
    std::uint32_t self_ = 0;
    std::uint32_t serial_ = 1'000'000'000; ///< Names of one length sort as their numbers do.
    std::string message_;
    orr_transport abi_ = orrery::table_for<orr_transport>(*this);
};
ORRERY_PLUGIN(MailSlot, "mail_slot", "1.0.0");
