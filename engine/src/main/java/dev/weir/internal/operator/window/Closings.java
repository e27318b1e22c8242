package dev.weir.internal.operator.window;

import dev.weir.internal.state.KeyQueue;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;

/**
 * Queues each key under the next window that it must close. When a key moves to an earlier window, its old entry stays
 * in the queue, and {@link #claim} finds it stale.
 */
final class Closings {
    static final long NO_WINDOW = Long.MAX_VALUE;

    final KeyQueue queue;

    private final Slab keys;
    private final int awaited;

    Closings(KeyTable keys, MemoryBudget budget) {
        this.keys = keys.records;
        queue = new KeyQueue(keys, budget);
        awaited = this.keys.addWords(1);
    }

    /** Makes the key wait for this window, unless it waits for an earlier one. */
    void await(int key, long window) {
        if (window < awaited(key)) {
            setAwaited(key, window);
            queue.add(window, key);
        }
    }

    /** For a key just taken from the queue: ends its wait, or returns false if the entry was stale. */
    boolean claim(int key) {
        if (awaited(key) != queue.current()) {
            return false;
        }
        setAwaited(key, NO_WINDOW);
        return true;
    }

    /** Stored so that a new key's zero means {@link #NO_WINDOW}. */
    private long awaited(int key) {
        return keys.words[key + awaited] ^ NO_WINDOW;
    }

    private void setAwaited(int key, long window) {
        keys.words[key + awaited] = window ^ NO_WINDOW;
    }

    void write(int key, StateWriter out) {
        out.writeLong(awaited(key));
    }

    void read(int key, StateReader in) {
        setAwaited(key, in.readLong());
    }
}
