// What the workers do. An error that one of these throws fails its check.
#pragma once

#include "finding.hpp"
#include "subject.hpp"

#include "conformance/suite.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace orrery::plugin_check {

/// It tells a worker of a check from one that `verify` starts for a gate.
inline constexpr std::string_view task_prefix = "check:";
inline constexpr std::string_view gates_task = "gates";

/// Why the checks of a library's file are not made of a script.
inline constexpr const char* no_library = "it is made of a file, and is no library";

/// Names the folder that all workers share, those of the gates included.
inline constexpr const char* folder_variable = "ORRERY_CHECK_FOLDER";

/// "conformance.physics".
std::string check_name(const conformance::Suite& suite);

Findings check_descriptor(const Request& request);
Findings check_exports(const Subject& subject);
Findings check_imports(const Subject& subject);

Findings check_start(const Subject& subject);
Findings check_run(const Subject& subject);
Findings check_float_mode(const Subject& subject);
Findings check_unload(Subject& subject);
Findings check_restart(const Subject& subject);

Findings check_gates(const Subject& subject);
Findings check_two_instances(const Subject& subject);
Findings check_reload(const Subject& subject);

/// For a fault that broke a rule, the failure of that rule's gate.
std::optional<Finding> broken_rule(const Fault& fault);

} // namespace orrery::plugin_check
