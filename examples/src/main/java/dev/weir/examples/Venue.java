package dev.weir.examples;

import java.util.List;

/** A made-up exchange feed. Like a real one it numbers its trades, and can resend from any number. */
final class Venue {
    private static final long OPENING_NANOS = 1_704_205_800_000_000_000L;
    private static final long NANOS_BETWEEN_TRADES = 2_000_000;
    private static final List<String> SYMBOLS = List.of("ALDER", "BIRCH", "CEDAR", "ELM");

    private final String name;
    private final int id;
    private long sequence;
    private long dice;

    Venue(String name, int id) {
        this.name = name;
        this.id = id;
    }

    String name() {
        return name;
    }

    /** Makes that trade the current one. */
    void seek(long sequence) {
        this.sequence = sequence;
        long mixed = (sequence * 2 + id + 1) * 0x9E37_79B9_7F4A_7C15L;
        dice = ((mixed ^ mixed >>> 29) * 0xBF58_476D_1CE4_E5B9L) >>> 8;
    }

    /** Up to 50 ms out of order, and never the same for two trades. */
    long epochNanos() {
        long heldUp = dice % 25;
        return OPENING_NANOS + (sequence - heldUp) * NANOS_BETWEEN_TRADES + 2 * heldUp + id;
    }

    String symbol() {
        return SYMBOLS.get((int) ((dice >>> 8) % SYMBOLS.size()));
    }

    long priceCents() {
        return 10_000 + (dice >>> 16) % 200;
    }

    long size() {
        return 1 + (dice >>> 28) % 500;
    }

    long trader() {
        return (dice >>> 38) % 5_000;
    }
}
