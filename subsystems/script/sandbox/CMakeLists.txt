pkg_check_modules(lua REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++)

orrery_add_library(script_sandbox
    SOURCES base_library.cpp faults.cpp frozen.cpp key_order.cpp lexer.cpp machine.cpp
            math_library.cpp operators.cpp pattern.cpp pattern_library.cpp power.cpp sandbox.cpp
            source_text.cpp string_library.cpp table_library.cpp translate.cpp translator.cpp
    PUBLIC PkgConfig::lua fmt::fmt)
set_target_properties(orrery_script_sandbox PROPERTIES CXX_VISIBILITY_PRESET hidden
                                                       VISIBILITY_INLINES_HIDDEN ON)
