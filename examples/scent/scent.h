/// The smells in the air. List SCENT_ID in a module's `needs`. Its functions serve the simulation
/// thread, and the caller declares no table for them. A point is three doubles in the world's
/// frame.
#ifndef SCENT_H
#define SCENT_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define SCENT_ID "example.scent/1"

/// Odours are numbered, and a game says what each one is. An array of them has this many floats.
enum { SCENT_ODOURS = 4 };

typedef struct ScentInterface {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// Any phase. Writes how much of each odour a cubic metre holds at a point; none outside the
    /// grid.
    void (*sample)(const struct ScentInterface* self, const double* point, float* odours);

    /// Any phase. Returns how strong the smell is to an entity's `scent_nose`, and writes each
    /// odour's share of it. With no nose, all is zero.
    float (*smell)(const struct ScentInterface* self, orr_entity nose, float* mix);

    /// In a phase that writes the world. Lets out an amount of each odour at a point. Outside the
    /// grid it is lost. Fails if an amount is negative or not finite.
    orr_status (*release)(const struct ScentInterface* self, const double* point,
                          const float* amounts, orr_error* error);
} ScentInterface;

ORR_END_C
#endif
