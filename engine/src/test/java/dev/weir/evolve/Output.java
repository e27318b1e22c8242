package dev.weir.evolve;

import dev.weir.ExactlyOnceSink;
import dev.weir.NamedQuery;
import dev.weir.Query;
import dev.weir.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** An exactly-once sink that outlives engines and queries. A row is its window's first second, then its columns. */
final class Output {
    final List<String> rows = new ArrayList<>();
    boolean startsNow;
    private long number;

    ExactlyOnceSink<Row> of(Query query) {
        List<String> pending = new ArrayList<>();
        return new ExactlyOnceSink<>() {
            @Override
            public void accept(Row row) {
                String window = row.windowStart() == Long.MIN_VALUE ? "" : row.windowStart() / Gateway.SECOND + ":";
                pending.add(window
                        + query.columns().stream()
                                .map(column -> String.valueOf(row.value(column)))
                                .collect(Collectors.joining(",")));
            }

            @Override
            public long committed() {
                return number;
            }

            @Override
            public boolean startsNow() {
                return startsNow;
            }

            @Override
            public void commit(long through) {
                rows.addAll(pending);
                pending.clear();
                number = through;
            }
        };
    }

    NamedQuery named(String name, Query query) {
        return NamedQuery.of(name, query).rowsTo(of(query));
    }
}
