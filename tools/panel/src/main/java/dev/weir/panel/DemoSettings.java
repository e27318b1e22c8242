package dev.weir.panel;

/** Where the demo's controls stand. The rate is in events a second. */
record DemoSettings(long rate, long windowMillis, long graceMillis, long latePercent) {
    static final DemoSettings FIRST = new DemoSettings(50, 3_000, 1_000, 10);

    /** With whatever the request changes. */
    DemoSettings adjusted(Request request) {
        return new DemoSettings(
                request.number("rate", 1, 1_000_000, rate),
                request.number("window", 100, 60_000, windowMillis),
                request.number("grace", 0, 60_000, graceMillis),
                request.number("late", 0, 100, latePercent));
    }

    boolean fitsEngineOf(DemoSettings other) {
        return windowMillis == other.windowMillis && graceMillis == other.graceMillis;
    }

    Json toJson() {
        return new Json()
                .put("rate", rate)
                .put("window", windowMillis)
                .put("grace", graceMillis)
                .put("late", latePercent);
    }
}
