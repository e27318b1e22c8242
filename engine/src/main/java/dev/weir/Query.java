package dev.weir;

import dev.weir.internal.plan.Lineage;
import dev.weir.internal.plan.NamedRelation;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryDraft;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.RelationPlan;
import dev.weir.internal.plan.TimeCalls;
import dev.weir.internal.plan.TwinFields;
import dev.weir.internal.plan.Window;
import dev.weir.internal.value.Times;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to compute from streams. Immutable, and free of state: one query can serve many engines.
 *
 * <pre>{@code
 * Query candles = Query.groupBy(symbol).tumbling(Duration.ofMinutes(1)).select(first(price), last(price));
 * }</pre>
 */
public final class Query {
    /** When rows are given. */
    public enum Mode {
        /** Each row once, when its window closes. */
        APPEND,
        /** Each change to the result table. */
        UPDATE,
        /** The whole table, at each trigger and at the end. All state is kept. */
        COMPLETE
    }

    final QueryPlan plan;
    final TwinFields twinFields;
    private final List<Expr> columns;
    private final List<Expr> keys;

    /** Its plan when it is read as a view, where a time column among the keys closes the groups by default. */
    private final QueryPlan asView;

    Query(QueryPlan plan, QueryPlan asView, List<Expr> columns, List<Expr> keys, TwinFields twinFields) {
        this.twinFields = twinFields;
        this.plan = plan;
        this.asView = asView;
        this.columns = columns;
        this.keys = keys;
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Starts a query of a stream or a view. One that is started in any other way reads the engine's only stream. */
    public static Builder from(Relation relation) {
        Builder builder = new Builder();
        builder.draft.from = relation.named;
        return builder;
    }

    /** Short for {@code builder().groupBy(keys)}. */
    public static Builder groupBy(Expr... keys) {
        return builder().groupBy(keys);
    }

    /** Short for {@code builder().where(condition)}. */
    public static Builder where(Expr.OfBoolean condition) {
        return builder().where(condition);
    }

    /** This query as a view, which other queries can read. It must append, and start with {@link #from}. */
    public Relation as(String name) {
        return relation(name, view(name));
    }

    RelationPlan.View view(String name) {
        if (asView.readerOfOnlyStream().isPresent()) {
            throw new IllegalArgumentException(
                    "the view " + name + " must say what it reads: start it with Query.from");
        }
        if (asView.mode() != QueryPlan.OutputMode.APPEND) {
            throw new IllegalArgumentException("the view " + name + " would revise its rows, and a view only appends;"
                    + " group it by a window or a time column, with no trigger and no allowed lateness");
        }
        return RelationPlan.View.of(
                name, asView, columns.stream().map(Expr::name).toList());
    }

    Relation relation(String name, RelationPlan rows) {
        return new Relation(new NamedRelation(
                name,
                rows,
                Builder.nodes(columns),
                columns.stream().map(Expr::name).toList()));
    }

    /** The selected columns. */
    public List<Expr> columns() {
        return columns;
    }

    /** With the window, these identify a row of the result table. Every row holds them, selected or not. */
    public List<Expr> keys() {
        return keys;
    }

    /** The mode in effect. A query without an aggregate always appends. */
    public Mode mode() {
        return Mode.valueOf(plan.mode().name());
    }

    public boolean isAggregated() {
        return plan.aggregated();
    }

    public boolean isWindowed() {
        return plan.windowed();
    }

    /** Whether this watermark has closed a window with this {@link Row#windowEnd}. In complete mode none does. */
    public boolean isClosed(long windowEnd, long watermark) {
        return mode() != Mode.COMPLETE && plan.window().isClosed(windowEnd, watermark);
    }

    /** Whether each event is judged on its own, with neither an aggregate nor dedup. Such a stream splits any way. */
    public boolean isStateless() {
        return plan.isSingleStep()
                && !plan.aggregated()
                && plan.dedup().identity().isEmpty();
    }

    /**
     * What a stream can be split by, so that engines that share its watermark together give the result table of one.
     * These are the keys that the dedup identity has too. There are none for complete mode, fill, views or joins, which need the
     * whole stream.
     */
    public List<Expr> partitionKeys() {
        if (mode() == Mode.COMPLETE || plan.fillNanos() != QueryPlan.OFF || !plan.isSingleStep()) {
            return List.of();
        }
        List<Node> identity = plan.dedup().identity();
        return (plan.aggregated() ? plan.keys() : identity)
                .stream()
                        .filter(key -> identity.isEmpty() || identity.contains(key))
                        .filter(key -> !key.contains(Node.Field.PROCESSING_TIME::equals))
                        .map(key -> Expr.of(key, null))
                        .toList();
    }

    /** The names of the streams that it reads, from left to right, without its lookup tables. One that names none has the empty name. */
    public List<String> streams() {
        return new Lineage(plan)
                .reads().stream()
                        .filter(read -> !read.table())
                        .map(RelationPlan.Read::stream)
                        .distinct()
                        .toList();
    }

    /**
     * Whether its rows can depend on how the events of different streams are interleaved in the journal. If not, that can
     * change only their order, and a feed may take turns between the streams in long blocks.
     */
    public boolean dependsOnInterleaving() {
        return new Lineage(plan).dependsOnInterleaving();
    }

    public ZoneId zone() {
        return plan.zone();
    }

    @Override
    public String toString() {
        return plan.definition().toString();
    }

    /** Collects a query's parts in any order; {@link #select} checks them and builds it. */
    public static final class Builder {
        private final QueryDraft draft = new QueryDraft();
        private final List<Expr> keys = new ArrayList<>();

        private Builder() {}

        /** Joins another relation to all that the query reads so far. */
        public Builder join(Join join) {
            draft.joins.add(join.request);
            return this;
        }

        /**
         * Names the time column that the window, {@code first} and {@code last} go by, and that {@link
         * Expressions#eventTime} stands for. The default is that of the first relation.
         */
        public Builder time(Expr.OfTimestamp column) {
            draft.time = column.node;
            return this;
        }

        /** Keeps only the events that meet this condition, and any given before. */
        public Builder where(Expr.OfBoolean condition) {
            draft.where = and(draft.where, condition);
            return this;
        }

        /** Keeps the first event with these values. They are kept for ever, unless the event's time is among them. */
        public Builder dedup(Expr... identity) {
            return dedup(identity, false);
        }

        /** Keeps the first event with these values, until the watermark is a delay past its time. */
        public Builder dedupWithinWatermark(Expr... identity) {
            return dedup(identity, true);
        }

        private Builder dedup(Expr[] identity, boolean withinWatermark) {
            if (identity.length == 0 || !draft.dedup.identity().isEmpty()) {
                throw new IllegalArgumentException("a query takes one kind of dedup, with at least one column");
            }
            draft.dedup = new QueryPlan.Dedup(nodes(List.of(identity)), withinWatermark);
            return this;
        }

        public Builder groupBy(Expr... keys) {
            this.keys.addAll(List.of(keys));
            return this;
        }

        public Builder tumbling(Duration size) {
            return sliding(size, size, Duration.ZERO);
        }

        public Builder tumbling(Duration size, Duration offset) {
            return sliding(size, size, offset);
        }

        /** Windows of whole months or years by the zone's calendar, counted from January 1970. */
        public Builder tumbling(Period size) {
            return tumbling(size, Duration.ZERO);
        }

        /** The same, each starting the offset after the first midnight of its month, on the local clock. */
        public Builder tumbling(Period size, Duration offset) {
            return window(Window.Grid.ofMonths(
                    TimeCalls.months(size, "a window's size"), Times.nanos(offset, "a window's offset")));
        }

        public Builder sliding(Duration size, Duration slide) {
            return sliding(size, slide, Duration.ZERO);
        }

        /** Windows of {@code size} that start at {@code offset} plus any multiple of {@code slide}. */
        public Builder sliding(Duration size, Duration slide, Duration offset) {
            return window(new Window.Grid(
                    Times.positive(size, "a window's size"),
                    Times.positive(slide, "a window's slide"),
                    Times.nanos(offset, "a window's offset")));
        }

        /** A key's events belong to one session while they are at most {@code gap} apart. */
        public Builder sessions(Duration gap) {
            return window(new Window.Sessions(Times.nonNegative(gap, "a session's gap")));
        }

        /**
         * Volume, dollar or tick bars. A key's events are taken in the order of time, and a bar closes with the one that
         * takes its sum of {@code amount} to {@code size} or beyond.
         */
        public Builder bars(Expr.OfNumber amount, BigDecimal size) {
            Decimal.checkScale(size.scale());
            if (size.signum() <= 0) {
                throw new IllegalArgumentException("the size of a bar is more than 0, not " + size);
            }
            return window(new Window.Bars(amount.toDecimal().node, size, QueryPlan.OFF));
        }

        private Builder window(Window window) {
            if (!(draft.window instanceof Window.None)) {
                throw new IllegalArgumentException("a query has one window; use a second query for another");
            }
            draft.window = window;
            return this;
        }

        /** The zone whose clock the windows follow. The default is UTC. */
        public Builder zone(ZoneId zone) {
            draft.zone = zone;
            return this;
        }

        /** Gives a key rows for empty windows too, up to this long after its last window with events. */
        public Builder fill(Duration duration) {
            draft.fillNanos = Times.nonNegative(duration, "the fill");
            return this;
        }

        /** Keeps a closed window this much longer, so that late events revise its row. */
        public Builder allowedLateness(Duration duration) {
            draft.latenessNanos = Times.nonNegative(duration, "the allowed lateness");
            return this;
        }

        /** The default is append; or update for an aggregate with allowed lateness, a trigger or no window. */
        public Builder mode(Mode mode) {
            draft.mode = QueryPlan.OutputMode.valueOf(mode.name());
            return this;
        }

        /** Gives the rows of open windows after every event. */
        public Builder triggerEveryEvent() {
            draft.triggerNanos = QueryPlan.EVERY_EVENT;
            return this;
        }

        /** Gives the rows of open windows at this interval. In complete mode or with no window, the default is 1 s. */
        public Builder triggerEvery(Duration interval) {
            draft.triggerNanos = Times.positive(interval, "a trigger's interval");
            return this;
        }

        /** Keeps only the rows that meet this condition, and any given before. */
        public Builder having(Expr.OfBoolean condition) {
            draft.having = and(draft.having, condition);
            return this;
        }

        /** Keeps only the rows that meet this condition on a function with {@link Over}, and any given before. */
        public Builder qualify(Expr.OfBoolean condition) {
            draft.qualify = and(draft.qualify, condition);
            return this;
        }

        /** After a longer silence than this, a running partition of an {@link Over} starts afresh, and a bar closes. */
        public Builder forgetAfter(Duration silence) {
            draft.forgetNanos = Times.nonNegative(silence, "the time to forget after");
            return this;
        }

        /** Adds a sort term, for complete mode. */
        public Builder orderBy(Expr by, boolean descending, boolean nullsFirst) {
            draft.order.add(new QueryPlan.Sort(by.node, descending, nullsFirst));
            return this;
        }

        /** Adds an ascending sort term, with nulls last. */
        public Builder orderBy(Expr by) {
            return orderBy(by, false, false);
        }

        /** Adds a descending sort term, with nulls last. */
        public Builder orderByDescending(Expr by) {
            return orderBy(by, true, false);
        }

        /** Keeps the first rows of each table, for complete mode. */
        public Builder limit(long rows) {
            if (rows < 0) {
                throw new IllegalArgumentException("LIMIT cannot be negative");
            }
            draft.limit = rows;
            return this;
        }

        /** Builds the query, or throws an {@link IllegalArgumentException} that says what would work. */
        public Query select(Expr... columns) {
            if (columns.length == 0) {
                throw new IllegalArgumentException("a query selects at least one column");
            }
            List<Expr> selected = List.of(columns);
            List<Expr> distinct =
                    draft.distinct(nodes(keys)).stream().map(keys::get).toList();
            return new Query(
                    draft.plan(nodes(selected), nodes(distinct), false),
                    draft.plan(nodes(selected), nodes(distinct), true),
                    selected,
                    draft.hasOver(nodes(selected)) ? List.of() : distinct,
                    draft.twinFields());
        }

        private static Node and(@Nullable Node earlier, Expr.OfBoolean condition) {
            return earlier == null ? condition.node : new Expr.OfBoolean(earlier, null).and(condition).node;
        }

        private static List<Node> nodes(List<Expr> exprs) {
            return exprs.stream().map(expr -> expr.node).toList();
        }
    }
}
