// OpenAL Soft with its extensions, and the owner of one of its names.
#pragma once

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>

#include <orrery/error.hpp>

namespace orrery::audio {

/// It is made and destroyed while its device is current.
template <auto Make, auto Destroy> class AlName {
public:
    AlName() {
        Make(1, &name_);
        if (name_ == 0) {
            throw Error("OpenAL has run out of memory");
        }
    }
    AlName(const AlName&) = delete;
    AlName& operator=(const AlName&) = delete;
    ~AlName() { Destroy(1, &name_); }

    [[nodiscard]] ALuint operator*() const { return name_; }

    /// As a property of another object.
    [[nodiscard]] ALint value() const { return static_cast<ALint>(name_); }

private:
    ALuint name_ = 0;
};

using AlSource = AlName<alGenSources, alDeleteSources>;
using AlBuffer = AlName<alGenBuffers, alDeleteBuffers>;
using AlFilter = AlName<alGenFilters, alDeleteFilters>;
using AlEffect = AlName<alGenEffects, alDeleteEffects>;
using AlSlot = AlName<alGenAuxiliaryEffectSlots, alDeleteAuxiliaryEffectSlots>;

} // namespace orrery::audio
