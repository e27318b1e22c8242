package dev.weir.model;

import static java.time.Duration.ofNanos;

import dev.weir.Weir;
import java.util.List;

/** A stream's rules for time, in nanoseconds. {@code idle} and {@code maxAhead} are null when off. */
record Options(List<String> sources, Watermarks watermarks, long delay, Long idle, Long maxAhead, long startClock) {
    /** What moves the watermark. */
    enum Watermarks {
        EVENTS,
        EXPLICIT,
        CLOCK,
        PROCESSING_TIME,
        BATCH
    }

    Weir.Builder builder() {
        Weir.Builder builder = Weir.builder(Fields.SCHEMA).delay(ofNanos(delay));
        sources.forEach(builder::source);
        if (idle != null) {
            builder.idle(ofNanos(idle));
        }
        return withEngineRules(builder);
    }

    /** Sets what all the streams of an engine share. */
    Weir.Builder withEngineRules(Weir.Builder builder) {
        if (maxAhead == null) {
            builder.noMaxAhead();
        } else {
            builder.maxAhead(ofNanos(maxAhead));
        }
        return switch (watermarks) {
            case EVENTS -> builder;
            case EXPLICIT -> builder.explicitWatermarks();
            case CLOCK -> builder.clockWatermark();
            case PROCESSING_TIME -> builder.processingTime();
            case BATCH -> builder.batch();
        };
    }

    Options withDelay(long newDelay) {
        return new Options(sources, watermarks, newDelay, idle, maxAhead, startClock);
    }

    boolean followsClock() {
        return watermarks == Watermarks.CLOCK || watermarks == Watermarks.PROCESSING_TIME;
    }
}
