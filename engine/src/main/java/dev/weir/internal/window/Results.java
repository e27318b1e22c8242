package dev.weir.internal.window;

/** Hears what becomes of windows. A window's id orders it among its key's windows. */
public interface Results {
    /**
     * A window's aggregates, which are read before this returns.
     *
     * @param previous the state of the key's last window with events, or 0
     */
    void row(Change change, int key, long id, long start, long end, int state, int previous);

    /** The window no longer exists with the bounds that it had. */
    void retract(int key, long id);

    /** The key's windows up to this one can no longer change. */
    void forget(int key, long id);
}
