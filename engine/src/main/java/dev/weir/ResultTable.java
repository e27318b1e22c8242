package dev.weir;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A sink that keeps a query's result table in memory, in any mode, for any thread to read. Readers see whole batches
 * only. After a restart it is filled again from the journal. Where retention has deleted that, the query's state gives
 * the rows that it still holds, numbered afresh; see {@link #isComplete}. It allocates for each row.
 */
public final class ResultTable implements Sink<Row> {
    private final Query query;
    private final int maxRows;
    private final Map<Object, Row> rows = new LinkedHashMap<>();
    private final List<Row> batch = new ArrayList<>();
    private boolean replacing;
    private volatile boolean complete = true;

    /** Keeps every row. */
    public ResultTable(Query query) {
        this(query, Integer.MAX_VALUE);
    }

    /** Keeps at most {@code maxRows}: those that first appeared last. */
    public ResultTable(Query query, int maxRows) {
        if (maxRows < 1) {
            throw new IllegalArgumentException("a table keeps at least one row");
        }
        this.query = query;
        this.maxRows = maxRows;
    }

    /** Copies of the rows, in the order in which they first appeared. */
    public synchronized List<Row> rows() {
        return rows.values().stream().map(Row::copy).toList();
    }

    /** False if rows that were final before a restart may be missing, since the journal no longer has their events. */
    public boolean isComplete() {
        return complete;
    }

    void markIncomplete() {
        complete = false;
    }

    @Override
    public void accept(Row row) {
        batch.add(row.copy());
    }

    @Override
    public void beginTable() {
        batch.clear();
        replacing = true;
    }

    @Override
    public synchronized void endBatch(long batchId) {
        if (replacing) {
            rows.clear();
            replacing = false;
        }
        for (Row row : batch) {
            if (row.change() == Row.Change.DELETED) {
                rows.remove(identity(row));
            } else {
                rows.put(identity(row), row);
            }
        }
        batch.clear();
        for (Iterator<Row> oldest = rows.values().iterator(); rows.size() > maxRows; oldest.remove()) {
            oldest.next();
        }
    }

    private Object identity(Row row) {
        if (query.mode() != Query.Mode.UPDATE) {
            return row.number();
        }
        List<@Nullable Object> identity = new ArrayList<>(List.of(row.windowStart(), row.windowEnd()));
        query.keys().forEach(key -> identity.add(row.value(key)));
        return identity;
    }
}
