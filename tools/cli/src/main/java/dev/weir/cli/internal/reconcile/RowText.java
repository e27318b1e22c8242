package dev.weir.cli.internal.reconcile;

import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.cli.internal.run.PlannedQuery;
import dev.weir.formats.write.Destination;
import dev.weir.formats.write.Format;
import dev.weir.formats.write.Writers;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** Spells a query's rows one at a time, as {@code run} would in CSV, but without the column {@code change}. */
final class RowText {
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final boolean hasChange;
    private final Sink<Row> csv;
    private final String header;

    RowText(PlannedQuery plan) throws Exception {
        hasChange = plan.query().mode() == Query.Mode.UPDATE;
        csv = Writers.rows(Format.CSV, plan.query(), plan.columns(), Destination.stream(buffer));
        csv.beginTable();
        header = flushed();
    }

    String header() {
        return header;
    }

    String of(Row row) throws Exception {
        csv.accept(row);
        return flushed();
    }

    private String flushed() throws Exception {
        csv.flush();
        String line = buffer.toString(StandardCharsets.UTF_8);
        buffer.reset();
        return hasChange ? line.substring(line.indexOf(',') + 1) : line;
    }
}
