orrery_add_plugin(physics SOURCES
    bounds_tree.cpp broadphase.cpp collide_boxes.cpp collide.cpp colouring.cpp contact_batch.cpp
    contact_graph.cpp contact_solver.cpp contacts.cpp geometry.cpp motion.cpp objects.cpp
    physics.cpp sleep.cpp solver.cpp)
add_subdirectory(shapes)
