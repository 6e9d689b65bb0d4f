# What find_package(Orrery) reads, in a prefix or in a build folder. It needs no other package.
if(CMAKE_VERSION VERSION_LESS 3.25)
    set(Orrery_FOUND FALSE)
    set(Orrery_NOT_FOUND_MESSAGE "Orrery needs CMake 3.25 or later, and this is ${CMAKE_VERSION}.")
    return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/OrreryTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Plugin.cmake")
