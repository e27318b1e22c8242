package dev.weir.internal.watch;

/** Every n-th of some events, where n doubles whenever the sample is full, so that it stays even. */
final class EventSample {
    private static final int CAPACITY = 32;

    final long[] times = new long[CAPACITY];
    final long[] stamps = new long[CAPACITY];
    final long[] watermarks = new long[CAPACITY];
    final Fate[] fates = new Fate[CAPACITY];
    int size;

    /** How many events to pass over before the next one is taken. */
    long skip;

    private long stride = 1;

    void add(long time, long stamp, long watermark, Fate fate) {
        if (size == CAPACITY) {
            halve();
        }
        times[size] = time;
        stamps[size] = stamp;
        watermarks[size] = watermark;
        fates[size++] = fate;
        skip = stride - 1;
    }

    private void halve() {
        size /= 2;
        stride *= 2;
        for (int i = 0; i < size; i++) {
            times[i] = times[2 * i];
            stamps[i] = stamps[2 * i];
            watermarks[i] = watermarks[2 * i];
            fates[i] = fates[2 * i];
        }
    }

    void clear() {
        size = 0;
        skip = 0;
        stride = 1;
    }
}
