package dev.weir.internal.runtime;

import java.util.concurrent.atomic.AtomicLong;

/** The memory limit that the state of all queries shares. Followers get only what the live copies leave, and never crowd those out. */
final class MemoryLimit {
    final long maxBytes;
    private final AtomicLong liveBytes = new AtomicLong();
    private final AtomicLong followersBytes = new AtomicLong();

    MemoryLimit(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    boolean grant(long change, boolean live) {
        add(change, live);
        if (change > 0 && (live ? liveBytes.get() > maxBytes : isExceeded())) {
            add(-change, live);
            return false;
        }
        return true;
    }

    void add(long change, boolean live) {
        (live ? liveBytes : followersBytes).addAndGet(change);
    }

    /** Whether the followers must make room. */
    boolean isExceeded() {
        return liveBytes.get() + followersBytes.get() > maxBytes;
    }

    @Override
    public String toString() {
        return maxBytes >= 10 << 20 ? (maxBytes >> 20) + " MB" : maxBytes + " bytes";
    }
}
