package dev.weir.flink.internal.job;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.weir.cli.internal.Words;
import dev.weir.flink.internal.Figure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;

/** What a job's accumulators say at its end. */
record Summary(Map<String, Object> accumulators) {
    /** False for a job that was stopped before its input ended. */
    boolean isComplete() {
        return accumulators.containsKey(Figure.WATERMARK);
    }

    String text() {
        String counts = String.format(
                Locale.ROOT,
                "%,d events, %,d rows. Left out: %,d late, %,d partly late, %,d duplicates, %,d other rejects.",
                count(Figure.EVENTS),
                count(Figure.ROWS),
                count(Figure.LATE),
                count(Figure.PARTLY_LATE),
                count(Figure.DUPLICATES),
                count(Figure.REJECTED));
        Duration delay = Duration.ofNanos(number(Figure.DELAY_TO_KEEP_ALL));
        return delay.isZero() ? counts : counts + " With --delay " + Words.duration(delay) + " none would be late.";
    }

    void write(Path file) throws IOException {
        long watermark = number(Figure.WATERMARK);
        try (JsonGenerator json = new JsonFactory().createGenerator(Files.newOutputStream(file))) {
            json.writeStartObject();
            for (Figure figure : EnumSet.complementOf(EnumSet.of(Figure.STATE_BYTES))) {
                json.writeNumberField(figure.label(), count(figure));
            }
            json.writeStringField(
                    "watermark",
                    watermark == Long.MIN_VALUE
                            ? null
                            : Instant.ofEpochSecond(0, watermark).toString());
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    private long count(Figure figure) {
        return number(figure.flinkName());
    }

    private long number(String name) {
        return (Long) accumulators.getOrDefault(name, 0L);
    }
}
