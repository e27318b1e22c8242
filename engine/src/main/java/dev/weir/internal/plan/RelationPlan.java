package dev.weir.internal.plan;

import dev.weir.internal.value.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Rows that a query reads. Relations are told apart by identity: one that is read twice is computed once. */
public sealed interface RelationPlan
        permits RelationPlan.Read, RelationPlan.View, RelationPlan.Union, JoinPlan, OverPlan {
    Traits traits();

    /** The same rows of the engine's only stream, if it was planned for {@link Read#ONLY_STREAM}. */
    default RelationPlan reading(Read stream) {
        return equals(Read.ONLY_STREAM) ? stream : this;
    }

    /** The events of a stream, or the changes to a lookup table. */
    record Read(String stream, List<Node.Field> columns, boolean table) implements RelationPlan {
        /** For a query that names no stream. The engine puts its own in place of this. */
        public static final Read ONLY_STREAM = new Read("", List.of(), false);

        @Override
        public Traits traits() {
            return new Traits(
                    columns.stream().map(Node.Field::type).toList(),
                    table ? List.of() : List.of(Node.Field.EVENT_TIME.index()),
                    table ? Set.of() : Set.of(stream),
                    false,
                    false);
        }
    }

    /** The rows of a query, whose first outputs are the named columns. */
    record View(String name, QueryPlan query, List<String> columnNames, Traits traits) implements RelationPlan {
        @Override
        public RelationPlan reading(Read stream) {
            return of(name, query.reading(stream), columnNames);
        }

        public static View of(String name, QueryPlan query, List<String> columnNames) {
            List<Node> columns = query.outputs().subList(0, columnNames.size());
            Traits input = query.from().traits();
            return new View(
                    name,
                    query,
                    columnNames,
                    new Traits(
                            columns.stream().map(Node::type).toList(),
                            IntStream.range(0, columns.size())
                                    .filter(column -> OutputTime.of(columns.get(column), query) != null)
                                    .boxed()
                                    .toList(),
                            input.streams(),
                            input.waits() || query.aggregated(),
                            query.isStepwise()));
        }
    }

    /** The rows of all its parts, which have the same types. */
    record Union(List<View> parts, Traits traits) implements RelationPlan {
        public static Union of(List<View> parts) {
            Traits all = parts.get(0).traits();
            for (View part : parts.subList(1, parts.size())) {
                if (!part.traits.types().equals(all.types())) {
                    throw new IllegalArgumentException("the parts of a union have the same types of columns, not "
                            + labels(all) + " and " + labels(part.traits) + "; cast those that differ");
                }
                List<Integer> times = all.timeColumns().stream()
                        .filter(part.traits.timeColumns()::contains)
                        .toList();
                all = Traits.ofBoth(all.types(), times, all, part.traits);
            }
            return new Union(parts, all);
        }

        private static List<String> labels(Traits traits) {
            return traits.types().stream().map(Type::label).toList();
        }
    }
}
