# Compiles for 64-bit Arm, against the libraries that ./dev cross unpacks in ORRERY_ARM_ROOT.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ORRERY_ARM_ROOT)

set(CMAKE_FIND_ROOT_PATH ${ORRERY_ARM_ROOT})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)

# Debian's luaconf.h includes a header from here, and Lua's pkg-config file does not say so.
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${ORRERY_ARM_ROOT}/usr/include/aarch64-linux-gnu)

set(arm_libraries ${ORRERY_ARM_ROOT}/usr/lib/aarch64-linux-gnu)
set(ENV{PKG_CONFIG_LIBDIR} ${arm_libraries}/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${ORRERY_ARM_ROOT})
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${ORRERY_ARM_ROOT}/lib/aarch64-linux-gnu)
