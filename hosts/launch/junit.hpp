#pragma once

#include "verification/checks.hpp"

#include <string>
#include <vector>

namespace orrery {

/// The file that `--junit` names: one test suite. With no name for the file, it does nothing.
class JunitReport {
public:
    /// Throws now, before a long run, if the file could not be written.
    JunitReport(std::string file, std::string suite);

    /// A case for each check.
    void write(const std::vector<CheckResult>& results) const;

private:
    std::string file_;
    std::string suite_;
};

/// The check that a fault or a crash fails. `fault` is empty if there was none.
inline CheckResult fault_check(const std::string& fault) {
    return {"runs without a fault", fault};
}

} // namespace orrery
