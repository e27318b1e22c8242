package dev.weir;

import dev.weir.internal.api.EngineBuilder;
import dev.weir.journal.SimulatedDisk;

/** Lets tests in other packages run an engine on a simulated disk. */
public final class SimulatedStores {
    private SimulatedStores() {}

    public static Weir.Builder on(SimulatedDisk disk, Weir.Builder builder) {
        return ((EngineBuilder) builder).store(disk.open());
    }
}
