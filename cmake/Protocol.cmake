# orrery_add_protocol(NAME [GRPC] ROOT DIR FILES ... [LINKS ...])
#
# The static library orrery_NAME of the code generated from .proto files, which are given relative to
# ROOT and included by the same paths.
function(orrery_add_protocol name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "GRPC" "ROOT" "FILES;LINKS")
    set(folder ${PROJECT_BINARY_DIR}/generated/proto)
    file(MAKE_DIRECTORY ${folder})

    foreach(file ${arg_FILES})
        string(REGEX REPLACE "\\.proto$" "" stem ${folder}/${file})
        set(outputs ${stem}.pb.h ${stem}.pb.cc)
        set(flags --cpp_out=${folder})
        if(arg_GRPC)
            list(APPEND outputs ${stem}.grpc.pb.h ${stem}.grpc.pb.cc)
            list(APPEND flags --grpc_out=${folder}
                              --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
        endif()
        add_custom_command(OUTPUT ${outputs}
            COMMAND protobuf::protoc -I ${arg_ROOT} ${flags} ${arg_ROOT}/${file}
            DEPENDS ${arg_ROOT}/${file}
            COMMENT "Generating code from ${file}")
        list(APPEND sources ${outputs})
    endforeach()

    add_library(orrery_${name} STATIC ${sources})
    set_target_properties(orrery_${name} PROPERTIES UNITY_BUILD OFF)
    target_include_directories(orrery_${name} SYSTEM PUBLIC ${folder})
    target_link_libraries(orrery_${name} PUBLIC protobuf::libprotobuf ${arg_LINKS})
    if(arg_GRPC)
        target_link_libraries(orrery_${name} PUBLIC gRPC::grpc++)
    endif()
endfunction()
