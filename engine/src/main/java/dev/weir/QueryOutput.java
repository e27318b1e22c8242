package dev.weir;

import dev.weir.internal.core.Output;
import dev.weir.internal.core.Rejection;
import dev.weir.internal.runtime.QuerySetup;
import dev.weir.internal.value.Vector;
import dev.weir.internal.window.Change;
import org.jspecify.annotations.Nullable;

/** Shows a query's rows and rejects to the user's sinks, but for those that they already have. */
final class QueryOutput implements Output {
    /** For rejects that are only counted. */
    static final Sink<Reject> COUNTED = reject -> {};

    private static final Row.Change[] CHANGES = Row.Change.values();

    final Query query;

    private final Schema schema;
    private final String name;
    private final SinkDelivery<Row> rows;
    private final SinkDelivery<Reject> rejects;
    private final boolean showsRejects;
    private final RowView row;
    private @Nullable RejectView reject;

    @SuppressWarnings("ReferenceEquality")
    QueryOutput(Schema schema, String name, Query query, Sink<Row> rows, Sink<Reject> rejects) {
        this.schema = schema;
        this.name = name;
        this.query = query;
        this.rows = new SinkDelivery<>(rows, "the sink of query '" + name + "'");
        this.rejects = new SinkDelivery<>(rejects, "the rejects sink of query '" + name + "'");
        showsRejects = rejects != COUNTED;
        row = new RowView(query);
    }

    QuerySetup setup() {
        return new QuerySetup(name, query.plan, this, rows, rejects);
    }

    @Override
    public void beginTable(long number) {
        if (rows.isNew(number)) {
            rows.beginTable();
        }
    }

    @Override
    @SuppressWarnings("EnumOrdinal")
    public void row(long number, Change change, long windowStart, long windowEnd, Vector[] columns, int lane) {
        if (!rows.isNew(number)) {
            return;
        }
        // Storing a reference costs a barrier of the collector, and these two seldom change.
        if (row.vectors != columns || row.change != CHANGES[change.ordinal()]) {
            row.vectors = columns;
            row.change = CHANGES[change.ordinal()];
        }
        row.number = number;
        row.windowStart = windowStart;
        row.windowEnd = windowEnd;
        row.lane = lane;
        rows.accept(row);
    }

    @Override
    public void reject(long number, Rejection rejection) {
        if (showsRejects && rejects.isNew(number)) {
            if (reject == null) {
                reject = new RejectView(schema, name, rejection);
            }
            rejects.accept(reject.at(number));
        }
    }
}
