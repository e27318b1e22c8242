package dev.weir.model;

import dev.weir.Metrics;
import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.Weir;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** All that the engine gave for one query. It can go on collecting across restarts. */
public final class Outcome {
    /** A reject, by the line of its event. */
    record Rejected(Reject.Reason reason, String source, long line) {}

    /** The figures of {@link Metrics.OfQuery} that the rules fix. */
    record Counts(
            long events,
            long late,
            long partlyLate,
            long duplicates,
            long future,
            long rejected,
            long rows,
            long windowsClosed,
            OptionalLong watermark) {}

    final List<Result> rows = new ArrayList<>();
    /** For each table of complete mode, the index of its first row. */
    final List<Integer> tableStarts = new ArrayList<>();

    final List<Rejected> rejects = new ArrayList<>();
    Metrics.OfQuery metrics;

    private final Query query;
    private final List<String> rowLines = new ArrayList<>();
    private final List<String> rejectLines = new ArrayList<>();
    private final List<String> batchEnds = new ArrayList<>();

    public Outcome(Query query) {
        this.query = query;
    }

    /** Adds the query to an engine, with sinks that write here. */
    public Weir.Builder addTo(Weir.Builder builder, String name) {
        return builder.query(name, query, new Rows(), reject -> {
            rejects.add(new Rejected(reject.reason(), reject.source(), reject.line()));
            rejectLines.add(Render.reject(reject));
        });
    }

    /** Every row, start of a table and reject, to the last digit. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>(rowLines);
        lines.addAll(rejectLines);
        return lines;
    }

    /** The id of each batch, and where among the rows it ended. */
    public List<String> batchEnds() {
        return batchEnds;
    }

    Counts counts() {
        return new Counts(
                metrics.events(),
                metrics.late(),
                metrics.partlyLate(),
                metrics.duplicates(),
                metrics.future(),
                metrics.rejected(),
                metrics.rows(),
                metrics.windowsClosed(),
                metrics.watermark());
    }

    private final class Rows implements Sink<Row> {
        @Override
        public void accept(Row row) {
            rows.add(Result.of(query, row));
            rowLines.add(Render.row(query, row));
        }

        @Override
        public void beginTable() {
            tableStarts.add(rows.size());
            rowLines.add("table");
        }

        @Override
        public void endBatch(long batchId) {
            batchEnds.add("batch " + batchId + " ends at " + rowLines.size());
        }
    }
}
