add_library(orrery_physics_shapes STATIC
    casts.cpp collide.cpp collide_boxes.cpp geometry.cpp shape_library.cpp)
target_link_libraries(orrery_physics_shapes PUBLIC Orrery::interfaces)
target_compile_options(orrery_physics_shapes PRIVATE
    ${ORRERY_WARNINGS} $<$<NOT:$<CONFIG:Debug>>:-O3>)
set_target_properties(orrery_physics_shapes PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
