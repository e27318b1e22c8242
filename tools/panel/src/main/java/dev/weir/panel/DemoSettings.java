package dev.weir.panel;

/** Where the demo's controls stand. The rate is in events a second. */
record DemoSettings(long rate, long windowMillis, long delayMillis, long latePercent, int precision) {
    static final DemoSettings FIRST = new DemoSettings(50, 3_000, 1_000, 10, 6);

    /** With whatever the request changes. {@code grace} is another name of the delay. */
    DemoSettings adjusted(Request request) {
        return new DemoSettings(
                request.number("rate", 1, 1_000_000, rate),
                request.number("window", 100, 60_000, windowMillis),
                request.number("delay", 0, 60_000, request.number("grace", 0, 60_000, delayMillis)),
                request.number("late", 0, 100, latePercent),
                (int) request.number("precision", 4, 14, precision));
    }

    boolean fitsEngineOf(DemoSettings other) {
        return windowMillis == other.windowMillis && delayMillis == other.delayMillis && precision == other.precision;
    }

    Json toJson() {
        return new Json()
                .put("rate", rate)
                .put("window", windowMillis)
                .put("delay", delayMillis)
                .put("grace", delayMillis)
                .put("precision", precision)
                .put("late", latePercent);
    }
}
