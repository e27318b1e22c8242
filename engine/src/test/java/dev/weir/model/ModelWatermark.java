package dev.weir.model;

import dev.weir.model.Options.Watermarks;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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

    void tick(long clock) {
        now = clock;
        update();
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

    void end(String source) {
        unended.remove(source);
        update();
    }

    private void update() {
        if (options.watermarks() != Watermarks.BATCH && !hasEnded()) {
            value = Math.max(value, options.followsClock() ? now - options.delay() : ofSources());
        }
    }

    private long ofSources() {
        List<Feed> feeds = List.copyOf(unended.values());
        return feeds.stream()
                .filter(feed -> options.idle() == null || now - feed.lastHeard < options.idle())
                .mapToLong(feed -> feed.watermark)
                .min()
                .orElseGet(() -> whileAllAreIdle(feeds));
    }

    private long whileAllAreIdle(List<Feed> feeds) {
        long greatest = feeds.stream().mapToLong(feed -> feed.watermark).max().orElseThrow();
        long since = feeds.stream().mapToLong(feed -> feed.lastHeard).max().orElseThrow() + options.idle();
        return greatest == MINUS_INFINITY ? greatest : greatest + (now - since);
    }
}
