# The builds of `./dev sanitize` and `./dev fuzz`, which need Clang.

set(ORRERY_SANITIZE "" CACHE STRING "address (with undefined behaviour) or thread")
if(NOT ORRERY_SANITIZE)
    return()
endif()

if(ORRERY_SANITIZE STREQUAL "address")
    set(flags -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
              -fsanitize-ignorelist=${PROJECT_SOURCE_DIR}/tools/sanitize/unchecked.txt
              -D_GLIBCXX_ASSERTIONS)
    # With these checks, a source of vector code takes many minutes to compile.
    set(ORRERY_VECTOR_CODE -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr
                           -fno-sanitize-address-use-after-scope)
elseif(ORRERY_SANITIZE STREQUAL "thread")
    set(flags -fsanitize=thread -DORRERY_THREAD_SANITIZER)
else()
    message(FATAL_ERROR "ORRERY_SANITIZE is address or thread, and not ${ORRERY_SANITIZE}")
endif()

list(JOIN flags " " flags)
foreach(language C CXX)
    string(APPEND CMAKE_${language}_FLAGS " ${flags} -fno-omit-frame-pointer")
    set(CMAKE_${language}_FLAGS_RELEASE "-O1 -g1 -DNDEBUG")
endforeach()

# Higher levels take twice as long to compile, and optimise away some of what should be found.
set(ORRERY_HOT_CODE -O1)
