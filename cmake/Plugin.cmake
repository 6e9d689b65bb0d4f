# What builds a plugin, in Orrery's own tree and in any project that finds or fetches Orrery.
# ORRERY_MODULE_DIR is set only in our own tree.
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

# Plugins hold the hot loops.
set(ORRERY_HOT_CODE $<$<NOT:$<CONFIG:Debug>>:-O3> CACHE INTERNAL "")

# orrery_add_plugin(NAME SOURCES ... [LINKS ...] [ASSETS DIR] [OUTPUT_DIR DIR])
#
# Builds NAME.so, as the target NAME_module, with the flags that determinism and unloading need. The
# plugin sees the interfaces and its own folder, and nothing else of Orrery. The files of ASSETS go
# to assets/ beside it. It is installed among Orrery's modules, unless it has an OUTPUT_DIR.
function(orrery_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "ASSETS;OUTPUT_DIR" "SOURCES;LINKS")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
        message(FATAL_ERROR "orrery_add_plugin(${name}) takes SOURCES FILE..., and may take "
                            "LINKS TARGET..., ASSETS DIR and OUTPUT_DIR DIR")
    endif()
    set(target ${name}_module)
    _orrery_places("${ORRERY_MODULE_DIR}" folder installs)
    if(arg_OUTPUT_DIR)
        cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIR BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
                   OUTPUT_VARIABLE folder)
        set(installs OFF)
    endif()

    add_library(${target} MODULE ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE Orrery::interfaces ${arg_LINKS} m)
    target_compile_options(${target} PRIVATE ${ORRERY_WARNINGS} ${ORRERY_HOT_CODE})
    _orrery_export_only_the_entry(${target})
    # With a generator expression, a build of several configurations adds no folder for each.
    set_target_properties(${target} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY $<1:${folder}>)

    if(arg_ASSETS)
        _orrery_copy_assets(${name} ${arg_ASSETS} ${folder}/assets)
    endif()
    if(installs)
        install(TARGETS ${target} LIBRARY DESTINATION lib/orrery)
        if(arg_ASSETS)
            install(DIRECTORY ${arg_ASSETS}/ DESTINATION lib/orrery/assets)
        endif()
    endif()
    if(folder STREQUAL "${ORRERY_MODULE_DIR}")
        add_dependencies(orrery_modules ${target})
    endif()
endfunction()

# orrery_add_scene(FILE)
#
# Installs a file of the current folder among the built-in scenes. Outside our tree, the build also
# copies it beside the plugins, where it finds them by name.
function(orrery_add_scene file)
    _orrery_places("${ORRERY_SHARE_DIR}/scenes" folder installs)
    configure_file(${file} ${folder}/${file} COPYONLY)
    if(installs)
        install(FILES ${file} DESTINATION share/orrery/scenes RENAME ${file})
    endif()
endfunction()

# orrery_add_game(NAME)
#
# Makes the calling folder, which holds a game.toml, the built-in game NAME. That takes all its
# files but CMakeLists.txt, Markdown and hidden ones.
function(orrery_add_game name)
    if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/game.toml)
        message(FATAL_ERROR "orrery_add_game(${name}): ${CMAKE_CURRENT_SOURCE_DIR} has no game.toml")
    endif()
    _orrery_places("${ORRERY_SHARE_DIR}/scenes" folder installs)
    _orrery_list_game_files(files)
    set(copies "")
    foreach(file IN LISTS files)
        set(source ${CMAKE_CURRENT_SOURCE_DIR}/${file})
        set(copy ${folder}/${name}/${file})
        add_custom_command(OUTPUT ${copy} DEPENDS ${source} VERBATIM
                           COMMAND ${CMAKE_COMMAND} -E copy ${source} ${copy})
        list(APPEND copies ${copy})
        if(installs)
            install(FILES ${file} DESTINATION share/orrery/scenes/${name} RENAME ${file})
        endif()
    endforeach()
    add_custom_target(${name}_game ALL DEPENDS ${copies})
    if(ORRERY_MODULE_DIR)
        add_dependencies(orrery_modules ${name}_game)
    endif()
endfunction()

# A build folder inside the game's is not even looked into, or each build would configure again.
function(_orrery_list_game_files result)
    set(root ${CMAKE_CURRENT_SOURCE_DIR})
    set(files "")
    file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*)
    foreach(entry IN LISTS entries)
        set(path ${root}/${entry})
        cmake_path(IS_PREFIX path ${CMAKE_BINARY_DIR} NORMALIZE holds_build)
        if(NOT IS_DIRECTORY ${path})
            list(APPEND files ${entry})
        elseif(NOT holds_build AND NOT entry MATCHES "^\\." AND NOT EXISTS ${path}/CMakeCache.txt)
            file(GLOB_RECURSE inner CONFIGURE_DEPENDS RELATIVE ${root} ${path}/*)
            list(APPEND files ${inner})
        endif()
    endforeach()
    list(FILTER files EXCLUDE REGEX "(^|/)(\\.|CMakeLists\\.txt$)|\\.md$")
    set(${result} ${files} PARENT_SCOPE)
endfunction()

# Says where the calling folder's outputs go, and whether they are installed.
function(_orrery_places ours folder installs)
    if(ORRERY_MODULE_DIR)
        set(${folder} ${ours} PARENT_SCOPE)
        set(${installs} ${ORRERY_INSTALL} PARENT_SCOPE)
    else()
        set(${folder} ${PROJECT_BINARY_DIR} PARENT_SCOPE)
        set(${installs} ON PARENT_SCOPE)
    endif()
endfunction()

function(_orrery_export_only_the_entry target)
    set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
    if(NOT "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "-fsanitize")
        target_link_options(${target} PRIVATE LINKER:--no-undefined)
    endif()
    set_target_properties(${target} PROPERTIES
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
        LINK_DEPENDS ${exports})
endfunction()

# The modules of one folder share its assets/, so no two may bring a file of the same name.
function(_orrery_copy_assets name source destination)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    if(NOT IS_DIRECTORY ${source})
        message(FATAL_ERROR "orrery_add_plugin(${name}): there is no folder ${source}")
    endif()
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${source} ${source}/*)
    set(copies "")
    foreach(file IN LISTS files)
        set(copy ${destination}/${file})
        get_property(owner GLOBAL PROPERTY "orrery asset ${copy}")
        if(owner)
            message(FATAL_ERROR "The plugins ${owner} and ${name} both have the asset ${file}. "
                                "Rename one, or move it to a folder of its own.")
        endif()
        set_property(GLOBAL PROPERTY "orrery asset ${copy}" ${name})
        add_custom_command(OUTPUT ${copy} DEPENDS ${source}/${file} VERBATIM
                           COMMAND ${CMAKE_COMMAND} -E copy ${source}/${file} ${copy})
        list(APPEND copies ${copy})
    endforeach()
    add_custom_target(${name}_assets DEPENDS ${copies})
    add_dependencies(${name}_module ${name}_assets)
endfunction()

cmake_policy(POP)
