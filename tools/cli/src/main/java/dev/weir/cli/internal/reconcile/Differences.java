package dev.weir.cli.internal.reconcile;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import dev.weir.cli.internal.reconcile.SpilledRows.Entry;
import dev.weir.cli.internal.reconcile.SpilledRows.Side;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes a query's rows from a live run and from a batch, and compares their result tables, a part at a time. */
final class Differences {
    /** Doubles that were merged in another order can differ in their last bits. */
    private static final double TOLERANCE = 1e-9;

    /** A row that is not the same on both sides; either side may lack it. */
    record Difference(@Nullable Entry live, @Nullable Entry batch) {
        Entry either() {
            return live != null ? live : Objects.requireNonNull(batch);
        }
    }

    private final Query query;
    private final RowText text;
    private final SpilledRows rows;

    Differences(Query query, RowText text, SpilledRows rows) {
        this.query = query;
        this.text = text;
        this.rows = rows;
    }

    Sink<Row> sink(Side side) {
        return new Sink<>() {
            /** In complete mode only the last table counts. It fits in memory, since the engine holds it too. */
            private final List<Entry> table = new ArrayList<>();

            @Override
            public void beginTable() {
                table.clear();
            }

            @Override
            public void accept(Row row) throws Exception {
                if (query.mode() == Query.Mode.COMPLETE) {
                    table.add(entry(side, row));
                } else {
                    rows.add(entry(side, row));
                }
            }

            @Override
            public void close() throws IOException {
                for (Entry row : table) {
                    rows.add(row);
                }
            }
        };
    }

    /** An aggregate's row is known by its window and keys, and any other by its values. */
    private Entry entry(Side side, Row row) throws Exception {
        StringBuilder identity =
                new StringBuilder().append(row.windowStart()).append(' ').append(row.windowEnd());
        (query.isAggregated() ? query.keys() : query.columns()).forEach(column -> spell(row.value(column), identity));
        StringBuilder exact = new StringBuilder();
        List<Double> doubles = new ArrayList<>();
        for (Expr column : query.columns()) {
            Object value = row.value(column);
            if (value instanceof Double number) {
                doubles.add(number);
            }
            spell(value instanceof Double ? "" : value, exact);
        }
        return new Entry(
                side,
                identity.toString(),
                row.windowEnd(),
                exact.toString(),
                doubles,
                row.change() == Row.Change.DELETED ? "" : text.of(row));
    }

    private static void spell(@Nullable Object value, StringBuilder out) {
        String spelled = String.valueOf(value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value);
        out.append(' ')
                .append(value == null ? -1 : spelled.length())
                .append(':')
                .append(spelled);
    }

    /** Finds the differences, in the order of their windows. It compares only rows whose window's end is final. */
    List<Difference> among(LongPredicate isFinal) throws IOException {
        List<Difference> found = new ArrayList<>();
        for (int part = 0; part < SpilledRows.PARTS; part++) {
            Map<Side, Table> tables =
                    Map.of(Side.LIVE, new Table(), Side.BATCH, new Table(), Side.LIVE_AT_END, new Table());
            rows.read(part, row -> {
                if (isFinal.test(row.windowEnd())) {
                    Objects.requireNonNull(tables.get(row.side())).apply(row);
                }
            });
            compare(side -> Objects.requireNonNull(tables.get(side)).rows, found);
        }
        found.sort(Comparator.comparingLong(
                        (Difference difference) -> difference.either().windowEnd())
                .thenComparing(difference -> difference.either().line()));
        return found;
    }

    /** A batch row that the live run would give once its input ended is still to come, and is no difference. */
    private static void compare(Function<Side, Map<String, Entry>> tables, List<Difference> found) {
        Map<String, Entry> live = tables.apply(Side.LIVE);
        Map<String, Entry> batch = tables.apply(Side.BATCH);
        live.forEach((identity, row) -> {
            Entry other = batch.get(identity);
            if (other == null || !haveSameValues(row, other)) {
                found.add(new Difference(row, other));
            }
        });
        batch.forEach((identity, row) -> {
            if (!live.containsKey(identity) && !tables.apply(Side.LIVE_AT_END).containsKey(identity)) {
                found.add(new Difference(null, row));
            }
        });
    }

    private static boolean haveSameValues(Entry a, Entry b) {
        return a.exact().equals(b.exact())
                && IntStream.range(0, a.doubles().size())
                        .allMatch(i -> isSame(a.doubles().get(i), b.doubles().get(i)));
    }

    private static boolean isSame(double x, double y) {
        return Double.compare(x, y) == 0 || Math.abs(x - y) <= TOLERANCE * Math.min(Math.abs(x), Math.abs(y));
    }

    /**
     * Applies rows, in any mode, to a table. Equal rows of a query that does not aggregate are told apart by which
     * repeat each is.
     */
    private final class Table {
        final Map<String, Entry> rows = new HashMap<>();
        private final Map<String, Long> repeats = new HashMap<>();

        void apply(Entry row) {
            if (row.line().isEmpty()) {
                rows.remove(row.identity());
            } else {
                rows.put(
                        query.isAggregated()
                                ? row.identity()
                                : row.identity() + " " + repeats.merge(row.identity(), 1L, Long::sum),
                        row);
            }
        }
    }
}
