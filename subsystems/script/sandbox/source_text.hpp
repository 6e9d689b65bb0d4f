// The text of a script, from the bytes that an editor saved.
#pragma once

#include <string>
#include <string_view>

namespace orrery::script {

/// UTF-8, without a byte order mark or a shebang, and with "\n" for every kind of line end. Throws
/// a `ScriptError` for bytecode, for broken UTF-16 and for too large a file.
std::string source_text(std::string_view content, const std::string& file);

} // namespace orrery::script
