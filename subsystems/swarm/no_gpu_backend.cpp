// Takes the place of gpu_backend.cpp in a build without graphics.
#include "gpu_backend.hpp"

namespace orrery::swarm {

std::unique_ptr<GpuBackend> make_gpu_backend(Host /*host*/) {
    refuse_gpu("this build has no graphics");
}

} // namespace orrery::swarm
