# The libraries that more than one folder uses. All come from the system; ./dev installs them.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(Protobuf REQUIRED)
if(NOT ORRERY_CORE_ONLY)
    find_package(gRPC CONFIG REQUIRED)
endif()
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
