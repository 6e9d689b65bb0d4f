cmake_minimum_required(VERSION 3.25)
project(my_plugin LANGUAGES CXX)

# The hint is the Orrery that wrote this file. CMAKE_PREFIX_PATH comes before it, and PATH after.
find_package(Orrery @VERSION@ REQUIRED HINTS "@PREFIX@")

orrery_add_plugin(my_plugin SOURCES my_plugin.cpp)
orrery_add_scene(my_plugin.toml)

enable_testing()

# In one second at half a turn a second, the moon goes to the far side of its orbit.
add_test(NAME my_plugin.MovesTheMoon
         COMMAND Orrery::orrery run my_plugin.toml --ticks 120
                 --expect "moon/transform.position.x < -2.99")
add_test(NAME my_plugin.KeepsTheRules
         COMMAND Orrery::orrery check-plugin $<TARGET_FILE:my_plugin_module> --scene my_plugin.toml)
