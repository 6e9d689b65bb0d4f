orrery_add_plugin(spinner SOURCES spinner.cpp)
