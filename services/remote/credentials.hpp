// Reads the files that guard a host, however an editor saved them. Each error names the file.
#pragma once

#include <string>

namespace orrery {

/// The token in a file or a pipe, without the white space around it.
std::string read_token(const std::string& file);

/// Both give PEM.
std::string read_certificates(const std::string& file);
std::string read_private_key(const std::string& file);

} // namespace orrery
