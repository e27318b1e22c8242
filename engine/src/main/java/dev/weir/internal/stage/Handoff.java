package dev.weir.internal.stage;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.Decimal;
import dev.weir.Event;
import dev.weir.EventStream;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.internal.api.Streams;
import dev.weir.internal.graph.Demands;
import dev.weir.internal.plan.Calls;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.Op;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.RelationPlan;
import dev.weir.internal.value.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of a relation into the events of a stream, and that stream back into the relation. Only the columns that later
 * steps ask for travel. The one whose watermark they go by becomes the event's time.
 */
public final class Handoff {
    /**
     * A column on its way.
     *
     * @param wide takes a decimal as text if it does not fit an event's 64 bits
     */
    private record Carried(Expr column, Expr field, Expr.@Nullable OfText wide) {}

    public final EventStream stream;

    private final List<Carried> carried = new ArrayList<>();
    private final List<Node> restored = new ArrayList<>();
    private final List<String> names;
    private final ZoneId zone;
    private final boolean hasTime;

    Handoff(String name, List<Node.Field> columns, Demands.Demand demand, ZoneId zone) {
        this.zone = zone;
        names = columns.stream().map(Node.Field::name).toList();
        hasTime = !demand.clocks().isEmpty();
        Schema.Builder fields = Schema.builder();
        for (Node.Field column : columns) {
            if (demand.clocks().contains(column.index())) {
                carried.add(0, new Carried(API.newExpr(column), Expressions.eventTime(), null));
                restored.add(Node.Field.EVENT_TIME);
            } else if (demand.columns().contains(column.index())) {
                restored.add(carry(column, fields));
            } else {
                restored.add(new Node.Literal(column.type(), null));
            }
        }
        stream = API.newStreamOfRows(name, fields.build());
    }

    private Node carry(Node.Field column, Schema.Builder fields) {
        // Two columns of a join can have one name.
        String name = column.name() + "#" + column.index();
        Expr field = switch (column.type()) {
            case INTEGER -> fields.integer(name);
            case DECIMAL -> fields.decimal(name);
            case DOUBLE -> fields.real(name);
            case TEXT -> fields.text(name);
            case BOOLEAN -> fields.bool(name);
            case TIMESTAMP -> fields.timestamp(name);
        };
        Expr.OfText wide = column.type() == Type.DECIMAL ? fields.text(name + " as text") : null;
        carried.add(new Carried(API.newExpr(column), field, wide));
        return wide == null
                ? API.node(field)
                : Calls.of(Op.COALESCE, Type.DECIMAL, API.node(field), API.node(wide.toDecimal()));
    }

    /** The query that gives the columns that travel. */
    Query queryOf(RelationPlan rows) {
        List<Expr> columns = carried.isEmpty()
                ? List.of(Expressions.literal(0))
                : carried.stream().map(Carried::column).toList();
        return API.newQuery(
                QueryPlan.projection(rows, columns.stream().map(API::node).toList(), zone, hasTime),
                columns,
                List.of());
    }

    /** The relation again, from a stream that has the fields of {@link #stream}. */
    RelationPlan restore(EventStream from) {
        return RelationPlan.View.of("", QueryPlan.projection(Streams.read(from), restored, zone, false), names);
    }

    /** An expression of the relation's columns, as one of the stream's. */
    Node ofFields(Node expression) {
        return StepKeys.inTermsOf(expression, restored);
    }

    /** Sets an event of {@link #stream} to a row of the stage. */
    public void write(Row row, Event event) {
        for (Carried each : carried) {
            if (!row.isNull(each.column)) {
                write(row, each, event);
            }
        }
    }

    private void write(Row row, Carried each, Event event) {
        if (each.column instanceof Expr.OfTimestamp time) {
            if (hasTime && each.equals(carried.get(0))) {
                event.time(row.get(time));
            } else {
                event.set((Expr.OfTimestamp) each.field, row.get(time));
            }
        } else if (each.column instanceof Expr.OfInteger integer) {
            event.set((Expr.OfInteger) each.field, row.get(integer));
        } else if (each.column instanceof Expr.OfDouble real) {
            event.set((Expr.OfDouble) each.field, row.get(real));
        } else if (each.column instanceof Expr.OfBoolean bool) {
            event.set((Expr.OfBoolean) each.field, row.get(bool));
        } else if (each.column instanceof Expr.OfText text) {
            event.set((Expr.OfText) each.field, row.get(text));
        } else {
            Decimal value = Objects.requireNonNull(row.get((Expr.OfDecimal) each.column));
            if (value.isCompact() && Math.abs(value.scale()) <= Decimal.MAX_SCALE) {
                event.set((Expr.OfDecimal) each.field, value.mantissa(), value.scale());
            } else {
                event.set(
                        Objects.requireNonNull(each.wide), value.toBigDecimal().toString());
            }
        }
    }
}
