package dev.weir.internal.api;

import static dev.weir.internal.access.ApiAccess.API;
import static dev.weir.internal.api.SealedTypes.SEALED;

import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.operator.Origin;
import dev.weir.internal.operator.Rejection;
import dev.weir.internal.operator.Scan;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.runtime.QuerySetup;
import dev.weir.internal.runtime.SinkOutput;
import dev.weir.internal.value.Vector;
import java.util.IdentityHashMap;
import java.util.List;

/** Passes a query's rows and rejects to the user's sinks, except those that the sinks already have. */
final class QueryOutput implements SinkOutput {
    /** For rejects that are only counted. */
    static final Sink<Reject> COUNTED = reject -> {};

    /** For the rows of a query that has no sink. */
    static final Sink<Row> UNREAD = row -> {};

    private static final Row.Change[] CHANGES = Row.Change.values();

    final Query query;

    private final Streams streams;
    private final String name;
    private final SinkDelivery<Row> rows;
    private final SinkDelivery<Reject> rejects;
    private final boolean showsRejects;
    private final RowView row;
    /** The row view again, under the API's type. */
    private final Row shown;

    private final IdentityHashMap<Origin, RejectView> rejectViews = new IdentityHashMap<>();

    @SuppressWarnings("ReferenceEquality")
    QueryOutput(Streams streams, String name, Query query, Sink<Row> rows, Sink<Reject> rejects) {
        this.streams = streams;
        this.name = name;
        this.query = query;
        this.rows = new SinkDelivery<>(rows, "the sink of query '" + name + "'");
        this.rejects = new SinkDelivery<>(rejects, "the rejects sink of query '" + name + "'");
        showsRejects = rejects != COUNTED;
        row = RowView.of(query);
        row.recovered = true;
        shown = (Row) row;
    }

    QuerySetup setup(QueryPlan plan, QuerySetup.Options options) {
        return new QuerySetup(name, plan, this, rows, rejects, options);
    }

    @Override
    public void onLive() {
        row.recovered = false;
    }

    @Override
    public void onNewGraph() {
        rejectViews.clear();
    }

    @Override
    public void beginTable(long number) {
        if (rows.isNew(number)) {
            rows.beginTable();
        }
    }

    @Override
    public void row(long number, Change change, long windowStart, long windowEnd, Vector[] columns, int lane) {
        if (rows.isNew(number)) {
            show(change, columns);
            give(number, windowStart, windowEnd, lane);
        }
    }

    @SuppressWarnings("EnumOrdinal")
    private void show(Change change, Vector[] columns) {
        // Storing a reference costs a barrier of the collector, and these two seldom change.
        if (row.vectors() != columns || row.change != CHANGES[change.ordinal()]) {
            row.show(columns);
            row.change = CHANGES[change.ordinal()];
        }
    }

    private void give(long number, long windowStart, long windowEnd, int lane) {
        row.number = number;
        row.windowStart = windowStart;
        row.windowEnd = windowEnd;
        row.lane = lane;
        rows.accept(shown);
    }

    @Override
    public void rows(long firstNumber, Batch batch) {
        show(batch.change, batch.columns);
        for (int i = (int) Math.min(batch.count, Math.max(0, rows.committed() + 1 - firstNumber));
                i < batch.count;
                i++) {
            int lane = batch.lanes[i];
            give(firstNumber + i, batch.windowStarts[lane], batch.windowEnds[lane], lane);
        }
    }

    @Override
    public void reject(long number, Rejection rejection) {
        if (showsRejects && rejects.isNew(number)) {
            RejectView reject = rejectViews.get(rejection.origin);
            if (reject == null) {
                reject = rejection.origin instanceof Scan scan
                        ? SEALED.newReject(
                                API.columns(streams.named(scan.stream.name()).schema()),
                                scan.record.columns,
                                name,
                                rejection)
                        : SEALED.newReject(List.of(), new Vector[0], name, rejection);
                rejectViews.put(rejection.origin, reject);
            }
            rejects.accept(reject.at(number, row.recovered));
        }
    }
}
