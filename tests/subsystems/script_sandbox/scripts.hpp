// A sandbox over files in memory.
#pragma once

#include <script_sandbox/sandbox.hpp>

#include <gmock/gmock.h>
#include <lua.hpp>

#include <map>

namespace orrery::script {

class Scripts {
public:
    explicit Scripts(Limits limits = {.instructions = 1'000'000})
        : sandbox([this](const std::string& file) { return read(file); }, limits) {}

    /// Calls the function that a file returns. Gives its result as text, or the error's message.
    std::string call(const std::string& file) {
        std::string result;
        try {
            sandbox.enter([&] {
                sandbox.push_file(file);
                lua_call(sandbox.lua(), 0, 1);
                result = sandbox.push_text(-1);
            });
        } catch (const ScriptError& error) {
            result = error.what();
            failed_file = error.file();
            traceback = error.traceback();
        }
        return result;
    }

    /// Runs `top` as a new file loads, and then `body` as a call. Both start on line 1.
    std::string run(const std::string& top, const std::string& body) {
        const std::string file = "s" + std::to_string(++runs_) + ".lua";
        files[file] = top + " return function(...) " + body + "\nend";
        return call(file);
    }

    std::map<std::string, std::string> files;
    std::map<std::string, int> reads;
    std::string failed_file;
    std::string traceback;
    Sandbox sandbox;

private:
    std::string read(const std::string& file) {
        ++reads[file];
        if (!files.contains(file)) {
            throw Error("there is no file " + file);
        }
        return translate(files[file], file).code;
    }

    int runs_ = 0;
};

inline std::string run(const std::string& top, const std::string& body) {
    return Scripts().run(top, body);
}

inline std::string run(const std::string& body) {
    return run("", body);
}

} // namespace orrery::script
