package dev.weir.formats.write;

import dev.weir.ExactlyOnceSink;
import dev.weir.Reject;
import dev.weir.Sink;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One destination for the rejects of several queries, each of which numbers its own. A line begins with its query and
 * that number, so the committed lines themselves say where each query goes on.
 */
final class SharedRejects {
    private final Sink<Reject> lines;
    private final @Nullable Path file;
    private final List<Part> parts = new ArrayList<>();
    private long lineCount;
    private int openParts;

    /** Stays open to the end, since to close it would give up the lock on the file. */
    private @Nullable BufferedReader committedLines;

    SharedRejects(List<String> queries, Destination destination, Function<Reject, String> source) {
        lines = destination.sink(false, continued -> new RejectEncoder(source, true));
        file = destination.committedFile;
        for (String query : queries) {
            parts.add(lines instanceof ExactlyOnceSink<Reject> exact ? new ExactPart(query, exact) : new Part(query));
        }
        openParts = parts.size();
    }

    List<Sink<Reject>> sinks() {
        return List.copyOf(parts);
    }

    private void readNumbers(long committed) throws IOException {
        if (lineCount == committed || file == null) {
            return;
        }
        BufferedReader reader = Files.newBufferedReader(file, StandardCharsets.ISO_8859_1);
        committedLines = reader;
        for (; lineCount < committed; lineCount++) {
            String line = Objects.requireNonNullElse(reader.readLine(), "");
            Part part = parts.stream()
                    .filter(each -> line.startsWith(each.prefix))
                    .findFirst()
                    .orElseThrow(() -> Failures.changed(file, "has a line that is of none of the queries"));
            part.resumesAfter = Long.parseLong(line, part.prefix.length(), line.indexOf(',', part.prefix.length()), 10);
        }
    }

    private class Part implements Sink<Reject> {
        /** Its bytes, one to a character. */
        final String prefix;

        long resumesAfter;

        Part(String query) {
            Bytes start = new Bytes();
            RejectEncoder.beginLine(query, start);
            prefix = new String(start.array(), 0, start.length(), StandardCharsets.ISO_8859_1);
        }

        @Override
        public void accept(Reject reject) throws Exception {
            synchronized (SharedRejects.this) {
                lines.accept(reject);
                lineCount++;
            }
        }

        @Override
        public void flush() throws Exception {
            synchronized (SharedRejects.this) {
                lines.flush();
            }
        }

        @Override
        public void close() throws Exception {
            synchronized (SharedRejects.this) {
                if (--openParts == 0) {
                    try (BufferedReader held = committedLines) {
                        lines.close();
                    }
                }
            }
        }
    }

    private final class ExactPart extends Part implements ExactlyOnceSink<Reject> {
        private final ExactlyOnceSink<Reject> exact;

        ExactPart(String query, ExactlyOnceSink<Reject> exact) {
            super(query);
            this.exact = exact;
        }

        @Override
        public long committed() throws Exception {
            synchronized (SharedRejects.this) {
                if (lineCount == 0) {
                    readNumbers(exact.committed());
                }
                return resumesAfter;
            }
        }

        /** This commits the other queries' lines too, which is safe: the journal has their events already. */
        @Override
        public void commit(long number) throws Exception {
            synchronized (SharedRejects.this) {
                exact.commit(lineCount);
            }
        }

        @Override
        public Duration commitInterval() {
            return exact.commitInterval();
        }

        /** A query with no line here had its earlier rejects counted, and they were never meant for this file. */
        @Override
        public boolean acceptsGap() {
            return resumesAfter == 0;
        }
    }
}
