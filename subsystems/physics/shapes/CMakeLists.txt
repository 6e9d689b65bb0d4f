add_library(orrery_physics_shapes STATIC
    casts.cpp collide.cpp collide_boxes.cpp collide_convex.cpp collide_spheres.cpp
    collide_surface.cpp convex.cpp distance.cpp geometry.cpp height_field.cpp hull.cpp outline.cpp
    patch.cpp proximity.cpp quickhull.cpp shape_library.cpp surface.cpp triangle_mesh.cpp)
target_link_libraries(orrery_physics_shapes PUBLIC Orrery::interfaces)
target_compile_options(orrery_physics_shapes PRIVATE
    ${ORRERY_WARNINGS} ${ORRERY_HOT_CODE})
set_target_properties(orrery_physics_shapes PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
