add_subdirectory(shapes)

orrery_add_plugin(physics
    SOURCES hooks.cpp lines.cpp physics.cpp physics_interface.cpp queries.cpp simulation.cpp
            broadphase/bounds_tree.cpp broadphase/broadphase.cpp broadphase/moving_tree.cpp
            broadphase/pair_search.cpp
            contacts/colours.cpp contacts/contact_graph.cpp contacts/contacts.cpp
            contacts/crowding.cpp contacts/events.cpp contacts/manifold_numbers.cpp
            contacts/pair_check.cpp
            joints/constraint.cpp joints/constraint_rows.cpp joints/frames.cpp
            joints/joint_graph.cpp joints/joint_lines.cpp joints/joint_solver.cpp joints/joints.cpp
            joints/rows.cpp
            solver/batch_memory.cpp solver/batching.cpp solver/blows.cpp solver/contact_passes.cpp
            solver/poses.cpp solver/solver.cpp solver/sweeps.cpp
            world/activity.cpp world/edits.cpp world/forces.cpp world/mass.cpp world/motion.cpp
            world/object_reader.cpp world/objects.cpp world/sleep.cpp
    LINKS hwy::hwy orrery_physics_shapes)
target_include_directories(physics_module PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
orrery_compile_alone(broadphase/bounds_tree.cpp broadphase/moving_tree.cpp
                     broadphase/pair_search.cpp solver/contact_passes.cpp)
