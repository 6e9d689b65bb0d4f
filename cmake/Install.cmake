# The functions with which a folder says what it installs. A prefix is laid out as the build folder
# is, and programs find the rest from their own place, so the destinations are fixed.

# As install(), unless Orrery is part of a project that did not ask for it.
function(orrery_install)
    if(ORRERY_INSTALL)
        install(${ARGN})
    endif()
endfunction()

# orrery_export(TARGET [AS NAME])
#
# Installs a program or a library, and offers it to other projects as Orrery::NAME.
function(orrery_export target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "AS" "")
    if(NOT arg_AS)
        set(arg_AS ${target})
    endif()
    get_target_property(type ${target} TYPE)
    if(type STREQUAL "EXECUTABLE")
        add_executable(Orrery::${arg_AS} ALIAS ${target})
    else()
        add_library(Orrery::${arg_AS} ALIAS ${target})
    endif()
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${arg_AS})
    orrery_install(TARGETS ${target} EXPORT Orrery RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
endfunction()

# Puts files of the current folder in share/orrery, under the same relative paths.
function(orrery_share)
    foreach(file ${ARGN})
        configure_file(${file} ${ORRERY_SHARE_DIR}/${file} COPYONLY)
        orrery_install(FILES ${file} DESTINATION share/orrery RENAME ${file})
    endforeach()
endfunction()
