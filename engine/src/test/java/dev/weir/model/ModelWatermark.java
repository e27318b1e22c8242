package dev.weir.model;

import dev.weir.model.Options.Watermarks;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** The rules for the watermark. */
final class ModelWatermark {
    static final long MINUS_INFINITY = Long.MIN_VALUE;

    private static final class Feed {
        long watermark = MINUS_INFINITY;
        long lastHeard;
    }

    private final Options options;
    private final Map<String, Feed> unended = new LinkedHashMap<>();
    private long now;
    private long value = MINUS_INFINITY;

    ModelWatermark(Options options) {
        this.options = options;
        now = options.startClock();
        for (String source : options.sources()) {
            unended.put(source, new Feed());
            heard(source);
        }
        update();
    }

    long value() {
        return value;
    }

    long now() {
        return now;
    }

    boolean hasEnded() {
        return unended.isEmpty();
    }

    /** Goes in steps, so that each source turns idle at its very moment, however far the clock jumps. */
    void tick(long clock) {
        while (now < clock) {
            boolean running = !hasEnded() && allAreIdle() && value != MINUS_INFINITY;
            value += running ? Timescale.TICK : 0;
            now += Timescale.TICK;
            update();
        }
    }

    void heard(String source) {
        unended.get(source).lastHeard = now;
    }

    void saw(String source, long time) {
        if (options.watermarks() == Watermarks.EVENTS) {
            raise(source, time - options.delay());
        }
    }

    void raise(String source, long watermark) {
        Feed feed = unended.get(source);
        feed.watermark = Math.max(feed.watermark, watermark);
        update();
    }

    /** Raises the stream's watermark itself, and none of its sources'. */
    void lift(long watermark) {
        value = Math.max(value, watermark);
    }

    void end(String source) {
        unended.remove(source);
        update();
    }

    private void update() {
        if (options.watermarks() == Watermarks.BATCH || hasEnded()) {
            return;
        }
        if (options.followsClock()) {
            value = Math.max(value, now - options.delay());
            return;
        }
        LongStream watermarks = unended.values().stream()
                .filter(feed -> allAreIdle() || !isIdle(feed))
                .mapToLong(feed -> feed.watermark);
        value = Math.max(value, (allAreIdle() ? watermarks.max() : watermarks.min()).orElseThrow());
    }

    boolean allAreIdle() {
        return unended.values().stream().allMatch(this::isIdle);
    }

    private boolean isIdle(Feed feed) {
        return options.idle() != null && now - feed.lastHeard >= options.idle();
    }
}
