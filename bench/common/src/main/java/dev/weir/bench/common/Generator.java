package dev.weir.bench.common;

/** The deterministic event stream: every field is a pure function of the event index. */
public final class Generator {
    public static final long ORIGIN_MS = 1_000_000;
    public static final int EVENTS_PER_MS = 1_000;
    public static final int WATERMARK_DELAY_MS = 100;

    private Generator() {}

    public static long splitmix64(long x) {
        long z = x + 0x9E3779B97F4A7C15L;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    /** Event time of event {@code i}, where {@code h = splitmix64(i)}. */
    public static long time(long i, long h) {
        return ORIGIN_MS + i / EVENTS_PER_MS - (h & 0xFFFF) % 101;
    }

    /** In a join, one event in ten is a trade, and the others are quotes. */
    public static boolean isTrade(long i) {
        return i % 10 == 0;
    }

    public static int key(long h, int keys) {
        return (int) (((h >>> 16) & 0xFFFF_FFFFL) % keys);
    }

    public static int value(long h) {
        return (int) ((h >>> 48) % 1_000);
    }

    public static int id(long h) {
        return (int) ((splitmix64(h) >>> 1) % 10_000_000);
    }
}
