package dev.weir;

import dev.weir.internal.plan.NamedRelation;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.RelationPlan;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.value.Times;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named stream of an engine, with its own fields, sources and watermark; or a lookup table. Immutable.
 *
 * <pre>{@code
 * EventStream quotes = EventStream.named("quotes", quoteSchema).delay(Duration.ofMillis(200));
 * }</pre>
 */
public final class EventStream extends Relation {
    private enum Kind {
        EVENTS,
        TABLE,
        /** The rows of a query in another engine. */
        ROWS
    }

    private final Schema schema;
    private final Kind kind;
    private final @Nullable Duration delay;
    private final @Nullable Duration idle;

    private EventStream(String name, Schema schema, Kind kind, @Nullable Duration delay, @Nullable Duration idle) {
        super(relation(name, schema, kind == Kind.TABLE));
        this.schema = schema;
        this.kind = kind;
        this.delay = delay;
        this.idle = idle;
    }

    private static NamedRelation relation(String name, Schema schema, boolean table) {
        List<Node.Field> columns = schema.columns().stream()
                .map(column -> (Node.Field) column.node)
                .toList();
        return new NamedRelation(
                name,
                new RelationPlan.Read(name, columns, table),
                List.copyOf(columns),
                columns.stream().map(Node.Field::name).toList());
    }

    /** The stream of {@link Weir#builder(Schema)} has the empty name. */
    public static EventStream named(String name, Schema schema) {
        return new EventStream(name, schema, Kind.EVENTS, null, null);
    }

    /** A table whose rows are put and removed through {@link Weir#lookupTable}. It can only be the right side of a {@link Join}. */
    public static EventStream lookupTable(String name, Schema schema) {
        return new EventStream(name, schema, Kind.TABLE, null, null);
    }

    static EventStream ofRows(String name, Schema schema) {
        return new EventStream(name, schema, Kind.ROWS, null, null);
    }

    EventStream renamed(String other) {
        return new EventStream(other, schema, kind, delay, idle);
    }

    boolean hasOtherRulesThan(EventStream declared) {
        return (delay != null && !delay.equals(declared.delay)) || (idle != null && !idle.equals(declared.idle));
    }

    /** This stream with a delay of its own, in place of {@link Weir.Builder#delay}. */
    public EventStream delay(Duration own) {
        Times.nonNegative(own, "the delay");
        return new EventStream(name(), schema, kind, own, idle);
    }

    /** This stream with an idle timeout of its own, in place of {@link Weir.Builder#idle}. */
    public EventStream idle(Duration timeout) {
        Times.positive(timeout, "the idle timeout");
        return new EventStream(name(), schema, kind, delay, timeout);
    }

    public Schema schema() {
        return schema;
    }

    public boolean isLookupTable() {
        return kind == Kind.TABLE;
    }

    /** Short for {@code column(Expressions.eventTime())}. */
    public Expr.OfTimestamp time() {
        return column(Expressions.eventTime());
    }

    /** Its rules for time, where the engine's hold unless it has its own. */
    StreamPlan plan(int id, StreamPlan engine) {
        List<Node.Field> columns = ((RelationPlan.Read) named.plan()).columns();
        if (isLookupTable()) {
            return new StreamPlan(id, name(), columns, StreamPlan.Driver.TABLE, 0, QueryPlan.OFF, QueryPlan.OFF, false);
        }
        return new StreamPlan(
                id,
                name(),
                columns,
                engine.driver(),
                delay == null ? engine.delayNanos() : delay.toNanos(),
                idle == null || engine.driver() == StreamPlan.Driver.BATCH ? engine.idleNanos() : idle.toNanos(),
                kind == Kind.ROWS ? QueryPlan.OFF : engine.maxAheadNanos(),
                engine.processingTime());
    }
}
