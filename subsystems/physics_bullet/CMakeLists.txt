pkg_check_modules(bullet64 REQUIRED IMPORTED_TARGET bullet-float64)

orrery_add_plugin(physics_bullet
    SOURCES bodies.cpp contacts.cpp events.cpp hooks.cpp joint_constraint.cpp joints.cpp lines.cpp
            physics_bullet.cpp plans.cpp proximity.cpp queries.cpp shapes.cpp simulation.cpp
            solver.cpp
    LINKS PkgConfig::bullet64)
