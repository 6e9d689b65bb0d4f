// How the replies that several verbs share are printed.
#pragma once

#include "verbs.hpp"

namespace orrery::ctl {

/// What the JSON of every verb starts from.
Value to_value(const api::Status& status);

std::string status_line(const api::Status& status);

void print(const Console& console, const api::Status& status);
void print(const Console& console, const api::Values& values);

} // namespace orrery::ctl
