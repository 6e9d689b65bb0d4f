orrery_add_test(renderer SOURCES colliders_test.cpp lines_test.cpp renderer_test.cpp
                LINKS orrery_graphics)

pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
orrery_add_test(overlays SOURCES hud_test.cpp sprites_test.cpp LINKS orrery_graphics PkgConfig::stb)
target_compile_definitions(overlays_test PRIVATE ORRERY_DEFAULT_FONT="${ORRERY_DEFAULT_FONT}")
target_sources(renderer_test PRIVATE lights_test.cpp material_samples_test.cpp materials_test.cpp)
orrery_add_test(geometry
    SOURCES detail_test.cpp picking_test.cpp plugin_geometry_test.cpp posed_test.cpp
    LINKS orrery_graphics orrery_glad)
