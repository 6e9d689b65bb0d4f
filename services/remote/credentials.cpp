#include "credentials.hpp"

#include "kernel/files.hpp"
#include "reflection/outcome.hpp"

#include <orrery/text_file.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace orrery {
namespace {

constexpr std::size_t longest_token_file = 4096;
constexpr std::uint32_t most_pem_mebibytes = 16;

std::string read_pem(const std::string& file, std::string_view mark, std::string_view noun) {
    const std::string bytes = read_file(file, most_pem_mebibytes);
    std::string text = about(file, [&] { return decode_text(bytes); });
    if (text.find(mark) == std::string::npos) {
        throw Error(fmt::format("{} holds no PEM {}", file, noun));
    }
    return text;
}

} // namespace

std::string read_token(const std::string& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string bytes(longest_token_file + 1, '\0');
    stream.read(bytes.data(), std::ssize(bytes));
    if (!stream.is_open() || stream.bad()) {
        throw Error(
            fmt::format("cannot read {}: {}", file, std::generic_category().message(errno)));
    }
    bytes.resize(static_cast<std::size_t>(stream.gcount()));
    if (bytes.size() > longest_token_file) {
        throw Error(fmt::format("{} is too long for a token; the limit is {} bytes", file,
                                longest_token_file));
    }

    std::string token = about(file, [&] { return decode_text(bytes); });
    token.erase(token.find_last_not_of(" \t\r\n") + 1);
    token.erase(0, token.find_first_not_of(" \t\r\n"));
    if (token.empty() || std::ranges::any_of(token, [](char c) { return c <= ' ' || c > '~'; })) {
        throw Error(fmt::format(
            "{} must hold one word of printable ASCII, such as the output of: openssl rand -hex 32",
            file));
    }
    return token;
}

std::string read_certificates(const std::string& file) {
    return read_pem(file, "CERTIFICATE-----", "certificate");
}

std::string read_private_key(const std::string& file) {
    std::string key = read_pem(file, "PRIVATE KEY-----", "private key");
    if (key.find("ENCRYPTED PRIVATE KEY") != std::string::npos ||
        key.find(",ENCRYPTED") != std::string::npos) {
        throw Error(fmt::format("{} needs a passphrase; take that off with: openssl pkey", file));
    }
    return key;
}

} // namespace orrery
