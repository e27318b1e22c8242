package dev.weir.faults;

import dev.weir.ExactlyOnceSink;
import dev.weir.Row;
import java.util.ArrayList;
import java.util.List;

/** An exactly-once sink of ids, which outlives an engine. */
final class Ledger implements ExactlyOnceSink<Row> {
    final List<Long> ids = new ArrayList<>();
    long number;
    int flushes;

    private final List<Long> pending = new ArrayList<>();

    @Override
    public void accept(Row row) {
        pending.add(row.get(Feeds.ID));
    }

    @Override
    public long committed() {
        return number;
    }

    @Override
    public void commit(long number) {
        ids.addAll(pending);
        pending.clear();
        this.number = number;
    }

    @Override
    public void flush() {
        flushes++;
    }

    @Override
    public void close() {
        pending.clear();
    }
}
