package dev.weir.internal.operator.window;

import dev.weir.internal.value.Vector;

/** A cursor that cycles through the keys, for a watcher. It is read-only, and stays valid as the windows change. */
public interface OpenCells {
    /** Loads the key that it stands at into the first lane, or returns false if there is none with an open cell. */
    boolean loadKey(Vector[] into);

    void next();

    /** The state of one of that key's open slices or sessions, whose bounds follow. */
    int state();

    long start();

    long end();
}
