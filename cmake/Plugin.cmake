# orrery_add_plugin(NAME SOURCES ... [LINKS ...] [OUTPUT_DIR DIR])
#
# Builds NAME.so, as the target NAME_module, with the flags that determinism and unloading need. The
# plugin sees the interfaces and its own folder, and nothing else of Orrery.
function(orrery_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIR" "SOURCES;LINKS")
    if(NOT arg_OUTPUT_DIR)
        set(arg_OUTPUT_DIR ${ORRERY_MODULE_DIR})
    endif()
    set(target ${name}_module)
    set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)

    add_library(${target} MODULE ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE Orrery::interfaces ${arg_LINKS})
    target_compile_options(${target} PRIVATE ${ORRERY_WARNINGS} $<$<NOT:$<CONFIG:Debug>>:-O3>)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
    if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
        target_link_options(${target} PRIVATE LINKER:--no-undefined)
    endif()
    set_target_properties(${target} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${arg_OUTPUT_DIR}
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
        LINK_DEPENDS ${exports})

    if(arg_OUTPUT_DIR STREQUAL ORRERY_MODULE_DIR)
        add_dependencies(orrery_modules ${target})
    endif()
endfunction()
