#include "terminal.hpp"

#include <fcntl.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <utility>

namespace orrery::test {

Terminal::Terminal(const Arguments& command, const Arguments& environment) {
    Arguments words{"env", "TERM=xterm", "LC_ALL=C.UTF-8", "EDITRC=/dev/null"};
    words.insert(words.end(), environment.begin(), environment.end());
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> pointers;
    for (std::string& word : words) {
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);

    const winsize size{.ws_row = 50, .ws_col = 200};
    const int id = forkpty(&descriptor_, nullptr, nullptr, &size);
    if (id < 0) {
        throw std::runtime_error("cannot open a pseudo-terminal");
    }
    if (id == 0) {
        execvp(pointers.front(), pointers.data());
        _exit(127);
    }
    id_ = id;
    fcntl(descriptor_, F_SETFL, O_NONBLOCK);
}

Terminal::~Terminal() {
    if (id_ != 0) {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
    close(descriptor_);
}

void Terminal::type(std::string_view keys) const {
    if (std::cmp_not_equal(write(descriptor_, keys.data(), keys.size()), keys.size())) {
        throw std::runtime_error("the terminal takes no keys");
    }
}

std::string Terminal::read_until(std::string_view text) {
    const bool shown = eventually([&] {
        std::array<char, 4096> buffer{};
        const ssize_t count = read(descriptor_, buffer.data(), buffer.size());
        unread_.append(buffer.data(), std::max<ssize_t>(count, 0));
        return unread_.find(text) != std::string::npos;
    });
    if (!shown) {
        throw std::runtime_error("\"" + std::string(text) + "\" did not come, only: " + unread_);
    }
    const std::string seen = unread_.substr(0, unread_.find(text) + text.size());
    unread_.erase(0, seen.size());
    return seen;
}

void Terminal::wait_until_editing(bool editing) const {
    const bool reached = eventually([&] {
        termios modes{};
        return tcgetattr(descriptor_, &modes) == 0 && ((modes.c_lflag & ICANON) == 0) == editing;
    });
    if (!reached) {
        throw std::runtime_error("the terminal kept its mode");
    }
}

int Terminal::wait() {
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

} // namespace orrery::test
