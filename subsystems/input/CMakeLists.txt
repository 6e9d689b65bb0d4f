orrery_add_plugin(input SOURCES action_table.cpp device_mapper.cpp input_module.cpp)
