// Lists the files that a file needs: `resources.acquire<orr_linked_files>("fox.gltf")`.
#pragma once

#include <orrery/abi/linked_files.h>
#include <orrery/interface.hpp>

ORRERY_INTERFACE(orr_linked_files, ORR_LINKED_FILES_ID);
