#pragma once

#include "observers.hpp"

#include <orrery/scene.hpp>

namespace orrery::streaming {

/// Opens the folds that an observer is near, and closes the others.
class Folds {
public:
    Folds(World world, SceneFiles files)
        : world_(world), files_(files), observers_(world), folds_(world), unfolded_(world),
          parts_(world), events_(world) {}

    /// Counts the parts of each open fold, and closes those that every observer has left.
    void fold() const;

    /// Removes the parts whose fold has closed or gone, and opens the folds that an observer has
    /// come near.
    void unfold(std::uint64_t seed) const;

private:
    [[nodiscard]] bool is_open(Entity whole) const;
    [[nodiscard]] bool is_watched(Entity whole, std::span<const Viewpoint> viewpoints,
                                  double distance) const;

    /// Takes and returns the number of entities in all the open folds.
    [[nodiscard]] std::uint64_t make_parts(Entity whole, const Fold& fold, std::uint64_t seed,
                                           std::uint64_t parts) const;

    Entities world_;
    SceneFiles files_;
    Observers observers_;
    Write<Fold> folds_;
    Write<Unfolded> unfolded_;
    Write<FoldPart> parts_;
    Write<FoldEvent> events_;
};

} // namespace orrery::streaming
