// The suite of orrery.physics/1. Each tolerance is what any provider must meet, with the default
// settings.
#include "physics_yard.hpp"
#include "suites.hpp"

namespace orrery::conformance {

Suite physics_suite() {
    static const std::vector<Case> all = [] {
        std::vector<Case> cases;
        for (const std::span part :
             {physics_body_cases(), physics_joint_cases(), physics_interface_cases()}) {
            cases.insert(cases.end(), part.begin(), part.end());
        }
        return cases;
    }();
    return {ORR_PHYSICS_ID, all};
}

} // namespace orrery::conformance
