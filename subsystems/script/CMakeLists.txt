add_subdirectory(sandbox)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prelude.lua)
file(READ prelude.lua prelude)
configure_file(prelude.hpp.in generated/prelude.hpp @ONLY)

orrery_add_plugin(script
    SOURCES catalogue.cpp declarations.cpp each_loop.cpp entity_api.cpp entity_scripts.cpp
            event_api.cpp field_reading.cpp field_writing.cpp library.cpp lua_plugin.cpp
            module_table.cpp physics_api.cpp player_api.cpp plugin_file.cpp references.cpp rows.cpp
            runtime.cpp runtime_values.cpp script.cpp services.cpp sources.cpp stack.cpp
            tagged_values.cpp timers.cpp variables.cpp world_api.cpp
    LINKS orrery_script_sandbox)
target_include_directories(script_module PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
# A script's every field access is several calls into Lua's library.
target_compile_options(script_module PRIVATE -fno-plt)

configure_file(orrery.lua ${ORRERY_SHARE_DIR}/lua/orrery.lua COPYONLY)
if(ORRERY_INSTALL)
    install(FILES orrery.lua DESTINATION share/orrery/lua)
endif()
