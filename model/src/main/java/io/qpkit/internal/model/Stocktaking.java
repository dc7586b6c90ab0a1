package io.qpkit.internal.model;

import io.qpkit.internal.model.observation.Observation;
import io.qpkit.model.internal.state.Inventory;
import io.qpkit.verbs.Ah;
import io.qpkit.verbs.Mr;

/** Keeps the inventory in step with the calls that succeeded. */
final class Stocktaking {
    private Stocktaking() {}

    static Inventory after(Inventory inventory, Observation observation) {
        if (observation instanceof Observation.MrRegistered registered
                && registered.made().handle() != null) {
            return inventory.with(
                    registered.made().handle(),
                    new Inventory.Region(registered.pd(), registered.access(), registered.fast()));
        }
        if (observation instanceof Observation.AhCreated created
                && created.made().handle() != null) {
            return inventory.with(created.made().handle(), new Inventory.Address(created.pd(), created.attr()));
        }
        if (observation instanceof Observation.GroupChanged changed && changed.refusal() == null) {
            return inventory.with(new Inventory.Membership(changed.qp(), changed.group()), changed.attach());
        }
        if (observation instanceof Observation.Destroyed destroyed && destroyed.refusal() == null) {
            if (destroyed.handle() instanceof Mr mr) {
                return inventory.with(mr, null);
            }
            if (destroyed.handle() instanceof Ah ah) {
                return inventory.with(ah, null);
            }
        }
        return inventory;
    }
}
