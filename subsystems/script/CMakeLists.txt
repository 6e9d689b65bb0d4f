add_subdirectory(sandbox)
