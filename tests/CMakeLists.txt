orrery_add_subdirectories(.)
