# The builds of `./dev sanitize` and `./dev fuzz`.

set(ORRERY_SANITIZE "" CACHE STRING "address (with undefined behaviour), thread, or fuzz")
if(NOT ORRERY_SANITIZE)
    return()
endif()

set(address -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
            -D_GLIBCXX_ASSERTIONS)
if(ORRERY_SANITIZE MATCHES "^(address|fuzz)$")
    list(JOIN address " " flags)
elseif(ORRERY_SANITIZE STREQUAL "thread")
    set(flags -fsanitize=thread)
else()
    message(FATAL_ERROR "ORRERY_SANITIZE is address, thread or fuzz, and not ${ORRERY_SANITIZE}")
endif()

foreach(language C CXX)
    string(APPEND CMAKE_${language}_FLAGS " ${flags} -fno-omit-frame-pointer")
    set(CMAKE_${language}_FLAGS_RELEASE "-O1 -g1 -DNDEBUG")
endforeach()

# Higher levels take twice as long to compile, and optimise away some of what should be found.
set(ORRERY_HOT_CODE -O1)
