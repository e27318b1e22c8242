package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Over;
import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.model.OverCall.Partition;
import dev.weir.model.OverCall.Trait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What both kinds of OVER share: partitions, functions whose results replace columns, and a QUALIFY on B. */
abstract class OverStage extends Stage {
    /**
     * @param timeKey a time column that is a key too, once it is rounded down to {@code bucket}; or null
     * @param qualify null if there is none
     */
    record Settings(
            Stage input,
            List<Column> keys,
            Column timeKey,
            long bucket,
            Map<Column, OverCall> calls,
            Qualify qualify) {}

    /** Compares B with a limit. */
    record Qualify(Test test, long limit) {
        enum Test {
            AT_MOST,
            LESS,
            EQUAL,
            GREATER
        }

        private Expr.OfBoolean of(Expr b) {
            Expr bound = Expressions.literal(limit);
            return switch (test) {
                case AT_MOST -> b.atMost(bound);
                case LESS -> b.lessThan(bound);
                case EQUAL -> b.equalTo(bound);
                case GREATER -> b.greaterThan(bound);
            };
        }

        private boolean holdsFor(Fact row) {
            return row.get(Column.B) instanceof Long b
                    && switch (test) {
                        case AT_MOST -> b <= limit;
                        case LESS -> b < limit;
                        case EQUAL -> b == limit;
                        case GREATER -> b > limit;
                    };
        }
    }

    /** A row as it is given, and the moment since which it was held. */
    private record Held(Fact given, int since) {}

    final Settings settings;

    OverStage(Settings settings) {
        this.settings = settings;
    }

    /** The columns that order the rows of a partition. */
    abstract List<Column> orderColumns();

    /** Adds the order to a function's clause, and any option to its query. */
    abstract Over complete(Over over, Column result, Map<Column, Expr> columns, Query.Builder query);

    /** Puts one key's rows in order, and cuts them where they start afresh. */
    abstract List<Partition> partitions(List<Fact> rows);

    /** The moment at which a row is given. */
    abstract int moment(Fact row, History before);

    /** Whether it may drop a row that QUALIFY will refuse at any moment before that. */
    abstract boolean dropsEarly();

    final boolean has(Trait trait) {
        return settings.calls.values().stream().anyMatch(call -> call.is(trait));
    }

    @Override
    final List<Stage> inputs() {
        return List.of(settings.input);
    }

    @Override
    final List<Column> timeColumns() {
        return settings.input.timeColumns();
    }

    @Override
    final boolean waits() {
        return true;
    }

    @Override
    final Clause clause() {
        return Clause.OVER;
    }

    @Override
    final Draft draft(Views views) {
        // One SELECT has one time to forget after, so bars get their own.
        Draft draft = views.after(settings.input, settings.input instanceof BarStage ? Clause.DEDUP : Clause.GROUP_BY);
        Map<Column, Expr> in = draft.columns();
        List<Expr> keys = new ArrayList<>(settings.keys.stream().map(in::get).toList());
        if (settings.timeKey != null) {
            Expr.OfTimestamp time = (Expr.OfTimestamp) in.get(settings.timeKey);
            keys.add(settings.bucket == 1 ? time : time.bucket(Duration.ofNanos(settings.bucket)));
        }
        Over over = Over.partitionBy(keys.toArray(Expr[]::new));
        Map<Column, Expr> out = new EnumMap<>(in);
        settings.calls.forEach((column, call) ->
                out.put(column, call.expr().apply(complete(over, column, in, draft.builder()), in)));
        if (settings.qualify != null) {
            draft.builder().qualify(settings.qualify.of(out.get(Column.B)));
        }
        return new Draft(draft.builder(), out);
    }

    /** What the step itself needs of a row. */
    private Use own(Fact row) {
        return new Use(settings.keys, true, false)
                .and(Stream.ofNullable(settings.timeKey).toList(), true, false)
                .and(orderColumns(), true, false)
                .and(
                        settings.calls.values().stream()
                                .flatMap(call -> call.reads().apply(row).stream())
                                .toList(),
                        true,
                        false);
    }

    private List<Column> passedOn(Use use) {
        return use.columns().stream()
                .filter(column -> !settings.calls.containsKey(column))
                .toList();
    }

    @Override
    final void use(DataflowModel model, Use use) {
        Fact passesAnyFilter = Fact.made(0, Map.of(Column.V, Long.MIN_VALUE));
        model.use(
                settings.input,
                own(passesAnyFilter)
                        .and(passedOn(use), true, use.conditional() || settings.qualify != null || has(Trait.FILTERS)));
    }

    final long timeKey(Fact row) {
        return FilterStage.bucketOf(row.time(settings.timeKey), settings.bucket);
    }

    @Override
    final History history(DataflowModel model) {
        History before = model.history(settings.input);
        Map<List<Object>, List<Fact>> byKey = new LinkedHashMap<>();
        for (Fact row : before.facts()) {
            Use own = own(row);
            if (model.judgeOnArrival(
                    this, row, own, use -> settings.qualify != null ? own : own.and(passedOn(use), true, false))) {
                continue;
            }
            if (row.behind()) {
                model.rejects.add(row, Reject.Reason.LATE);
            } else {
                List<Object> key = List.of(row.get(settings.keys), settings.timeKey == null ? 0 : timeKey(row));
                byKey.computeIfAbsent(key, any -> new ArrayList<>()).add(row);
            }
        }
        List<Held> all = byKey.values().stream()
                .flatMap(rows -> partitions(rows).stream())
                .flatMap(partition -> compute(partition, before).stream())
                .toList();
        Predicate<Held> qualifies = held -> settings.qualify == null || settings.qualify.holdsFor(held.given);
        List<Held> kept = all.stream().filter(qualifies).toList();
        Map<Column, long[]> watermarks = new HashMap<>();
        for (Column column : timeColumns()) {
            watermarks.put(column, watermark(model, column, all));
            if (dropsEarly()
                    && !model.isLast(this)
                    && !Arrays.equals(watermarks.get(column), watermark(model, column, kept))) {
                throw new Unspecified("how long a row outside the top holds a watermark back");
            }
        }
        return new History(kept.stream().map(Held::given).toList(), watermarks);
    }

    private List<Held> compute(Partition partition, History before) {
        List<Held> held = new ArrayList<>();
        for (Fact row : partition.rows()) {
            Map<Column, Object> values = new EnumMap<>(row.values());
            settings.calls.forEach(
                    (column, call) -> values.put(column, call.value().apply(partition, held.size())));
            held.add(new Held(Fact.made(moment(row, before), values), row.moment()));
        }
        return held;
    }

    /** A later row holds the time of a row that has yet to come, or of one that is held. */
    private long[] watermark(DataflowModel model, Column column, List<Held> rows) {
        History before = model.history(settings.input);
        return model.track(moment -> rows.stream()
                .filter(held -> held.since <= moment && moment < held.given.moment())
                .mapToLong(held -> held.given.time(column))
                .reduce(before.watermark(column, moment), Math::min));
    }

    final String describe(String kind) {
        return kind + "(" + settings.input + ", by " + settings.keys
                + (settings.timeKey == null ? "" : " and " + settings.timeKey + " by " + settings.bucket) + ", "
                + settings.calls + (settings.qualify == null ? "" : ", " + settings.qualify) + ")";
    }
}
