package dev.weir.compatibility;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.weir.Query;
import dev.weir.Weir;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.SortedMap;

/** A stream that is stored: its rules for time, and its queries. */
enum Sample {
    SHAPES,
    ZONES,
    IDLE,
    EXPLICIT_WATERMARKS,
    CLOCK_WATERMARK,
    PROCESSING_TIME,
    BATCH;

    /** Holds its archives, and a transcript for each query. */
    Path folder() {
        return Path.of(
                "src/test/resources/format-1", name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    SortedMap<String, Query> queries() {
        return switch (this) {
            case SHAPES -> Shapes.all();
            case ZONES -> Shapes.ofZones();
            default -> Shapes.ofTime();
        };
    }

    Feed feedFrom(int event) {
        return new Feed(step(), event);
    }

    /** An engine that has no queries yet. */
    Weir.Builder engine(Feed feed) {
        Weir.Builder engine = Weir.builder(Feed.SCHEMA)
                .waiting(Weir.Waiting.THREADLESS)
                .clock(feed::clock)
                .property("sample", name())
                .source("first")
                .source("second");
        Duration delay = step().multipliedBy(3);
        return switch (this) {
            case SHAPES, ZONES -> engine.delay(delay);
            case IDLE -> engine.delay(delay).idle(ofSeconds(10));
            case EXPLICIT_WATERMARKS -> engine.explicitWatermarks();
            case CLOCK_WATERMARK -> engine.delay(delay).clockWatermark();
            case PROCESSING_TIME -> engine.processingTime();
            case BATCH -> engine.batch().noMaxAhead();
        };
    }

    private Duration step() {
        return this == ZONES ? ofHours(1) : ofSeconds(1);
    }
}
