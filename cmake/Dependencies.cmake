# The libraries that more than one folder uses. All come from the system; ./dev installs them.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(Protobuf REQUIRED)
if(NOT ORRERY_CORE_ONLY)
    find_package(gRPC CONFIG REQUIRED)
    find_package(OpenAL REQUIRED)
    pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET GLOBAL sndfile)
endif()
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

find_package(hwy CONFIG REQUIRED)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    # Highway marks its NEON code as needing this, and GCC then cannot inline it into templates such
    # as std::array's. None of those instructions is emitted.
    target_compile_options(hwy::hwy INTERFACE -march=armv8-a+crypto)
endif()
