orrery_add_library(pack
    SOURCES game_files.cpp licences.cpp pack.cpp pack_folder.cpp shared_libraries.cpp
    PUBLIC orrery_engine
    PRIVATE PkgConfig::xxhash ${CMAKE_DL_LIBS})

# The licences of what is compiled into our programs and modules, and so is in no shared library.
# One that this system keeps elsewhere becomes an empty file, of which `orrery pack` warns.
function(orrery_carry_licence name package)
    file(GLOB found /usr/share/doc/${package}/copyright)
    set(copy ${ORRERY_SHARE_DIR}/licences/${name}.txt)
    if(found)
        list(GET found -1 file)
        configure_file(${file} ${copy} COPYONLY)
    else()
        file(CONFIGURE OUTPUT ${copy} CONTENT "")
    endif()
    orrery_install(FILES ${copy} DESTINATION share/orrery/licences)
endfunction()

orrery_carry_licence(boost libboost[0-9]*-dev)
orrery_carry_licence(cli11 libcli11-dev)
orrery_carry_licence(glad python3-glad)
orrery_carry_licence(glm libglm-dev)
orrery_carry_licence(grpc-proto grpc-proto)
orrery_carry_licence(imgui libimgui-dev)
orrery_carry_licence(nlohmann-json nlohmann-json3-dev)

execute_process(COMMAND dpkg-query --search ${ORRERY_DEFAULT_FONT} OUTPUT_VARIABLE owner ERROR_QUIET)
string(REGEX REPLACE ":.*" "" font_package "${owner}")
orrery_carry_licence(default-font "${font_package}")

configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${ORRERY_SHARE_DIR}/licences/orrery.txt COPYONLY)
orrery_install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/orrery/licences RENAME orrery.txt)
