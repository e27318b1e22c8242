package dev.weir;

import dev.weir.internal.plan.NamedRelation;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.RelationPlan;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Named rows that a query can read: an {@link EventStream}, a {@linkplain Query#as view}, or a union. Immutable.
 *
 * <p>In a query of one relation, or where only one side of a join has it, a field of a schema names its column. {@link
 * #column} names any other.
 */
public sealed class Relation permits EventStream {
    final NamedRelation named;

    Relation(NamedRelation named) {
        this.named = named;
    }

    /**
     * A view of the rows of all these queries, which select the same types in the same order. Its columns are known by the
     * expressions of the first.
     */
    public static Relation unionAll(String name, Query first, Query... more) {
        List<RelationPlan.View> parts = Stream.concat(Stream.of(first), Stream.of(more))
                .map(part -> part.view(name))
                .toList();
        return first.relation(name, RelationPlan.Union.of(parts));
    }

    public final String name() {
        return named.name();
    }

    /** The same rows under another name, by which a query can read them twice. */
    public final Relation as(String alias) {
        return new Relation(new NamedRelation(alias, named.plan(), named.handles(), named.columnNames()));
    }

    /** All columns, in order. A stream's are its event time, its processing time and its fields. */
    public final List<Expr> columns() {
        return IntStream.range(0, named.handles().size())
                .mapToObj(index -> expose(named.column(index)))
                .toList();
    }

    /** The columns that have a watermark, so that a window or a join can go by them. */
    public final List<Expr> timeColumns() {
        return named.plan().traits().timeColumns().stream()
                .map(index -> expose(named.column(index)))
                .toList();
    }

    /** The column that a field of the schema, {@link Expressions#eventTime} or an expression that the view selects is. */
    @SuppressWarnings("unchecked")
    public final <E extends Expr> E column(E declared) {
        List<Node.Column> found = named.find(declared.node, false);
        found = found.isEmpty() ? named.find(declared.node, true) : found;
        if (found.isEmpty()) {
            throw new IllegalArgumentException(
                    declared + " is no column of '" + name() + "', which has " + named.columnNames());
        }
        return (E) expose(found.get(0));
    }

    private static Expr expose(Node.Column column) {
        return Expr.of(column, column.name());
    }

    @Override
    public final String toString() {
        return name() + " " + named.columnNames();
    }
}
