package dev.weir.cli.internal.reconcile;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Sink;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Builds a query's live result table, and then compares a batch run's rows with it. */
final class Differences {
    /** Doubles that were merged in another order can differ in their last bits. */
    private static final double TOLERANCE = 1e-9;

    /** A row that is not the same on both sides; either side may lack it. */
    record Difference(@Nullable Row live, @Nullable Row batch) {
        Row either() {
            return live != null ? live : Objects.requireNonNull(batch);
        }
    }

    private final Query query;
    private final Table live = new Table();
    private final Table batch = new Table();
    private final Table liveAtEnd = new Table();

    Differences(Query query) {
        this.query = query;
    }

    Sink<Row> live() {
        return live;
    }

    Sink<Row> batch() {
        return batch;
    }

    /** Takes the live result as it would be if the input ended now. Rows that only this has are still to come, not missing. */
    Sink<Row> liveAtEnd() {
        return liveAtEnd;
    }

    /** In the order of their windows, and only among the rows that are final. */
    List<Difference> among(Predicate<Row> isFinal) {
        List<Difference> found = new ArrayList<>();
        live.rows.forEach((identity, row) -> {
            Row other = batch.rows.get(identity);
            if (other == null || !haveSameValues(row, other)) {
                found.add(new Difference(row, other));
            }
        });
        batch.rows.forEach((identity, row) -> {
            if (!live.rows.containsKey(identity) && !liveAtEnd.rows.containsKey(identity)) {
                found.add(new Difference(null, row));
            }
        });
        found.removeIf(difference -> !isFinal.test(difference.either()));
        found.sort(Comparator.comparingLong(difference -> difference.either().windowEnd()));
        return found;
    }

    private boolean haveSameValues(Row a, Row b) {
        return query.columns().stream().allMatch(column -> isSame(a.value(column), b.value(column)));
    }

    private static boolean isSame(@Nullable Object a, @Nullable Object b) {
        if (a instanceof Double x && b instanceof Double y) {
            return x.equals(y) || Math.abs(x - y) <= TOLERANCE * Math.min(Math.abs(x), Math.abs(y));
        }
        return Objects.equals(canonical(a), canonical(b));
    }

    private static @Nullable Object canonical(@Nullable Object value) {
        return value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value;
    }

    /** Applies rows, in any mode, to a table. */
    private final class Table implements Sink<Row> {
        final Map<List<@Nullable Object>, Row> rows = new LinkedHashMap<>();
        private final Map<List<@Nullable Object>, Long> repeats = new HashMap<>();

        @Override
        public void beginTable() {
            rows.clear();
        }

        @Override
        public void accept(Row row) {
            if (row.change() == Row.Change.DELETED) {
                rows.remove(identity(row));
            } else {
                rows.put(identity(row), row.copy());
            }
        }

        /** An aggregate's row is known by its window and keys; any other by its values, and which repeat it is. */
        private List<@Nullable Object> identity(Row row) {
            List<@Nullable Object> identity = new ArrayList<>(List.of(row.windowStart(), row.windowEnd()));
            for (Expr column : query.isAggregated() ? query.keys() : query.columns()) {
                identity.add(canonical(row.value(column)));
            }
            if (!query.isAggregated()) {
                identity.add(repeats.merge(new ArrayList<>(identity), 1L, Long::sum));
            }
            return identity;
        }
    }
}
