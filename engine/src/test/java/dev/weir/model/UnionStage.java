package dev.weir.model;

import dev.weir.Query;
import dev.weir.Relation;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of all its parts. A time column's watermark is the least of theirs. */
final class UnionStage extends Stage {
    private final List<Stage> parts;

    UnionStage(List<Stage> parts) {
        this.parts = parts;
    }

    @Override
    List<Stage> inputs() {
        return parts;
    }

    @Override
    List<Column> timeColumns() {
        return Column.TIMES.stream()
                .filter(column ->
                        parts.stream().allMatch(part -> part.timeColumns().contains(column)))
                .toList();
    }

    @Override
    Clause clause() {
        return Clause.FROM;
    }

    @Override
    Draft draft(Views views) {
        return views.from(this);
    }

    @Override
    Relation relation(Views views, String name) {
        Query[] queries = parts.stream()
                .map(part -> views.after(part, Clause.OVER).select(Column.ALL))
                .toArray(Query[]::new);
        return Relation.unionAll(name, queries[0], Arrays.copyOfRange(queries, 1, queries.length));
    }

    @Override
    void use(DataflowModel model, Use use) {
        parts.forEach(part -> model.use(part, use));
    }

    @Override
    History history(DataflowModel model) {
        List<History> all = parts.stream().map(model::history).toList();
        Map<Column, long[]> watermarks = new HashMap<>();
        for (Column column : timeColumns()) {
            watermarks.put(
                    column,
                    model.track(moment -> all.stream()
                            .mapToLong(part -> part.watermark(column, moment))
                            .min()
                            .orElseThrow()));
        }
        return new History(all.stream().flatMap(part -> part.facts().stream()).toList(), watermarks);
    }

    @Override
    public String toString() {
        return "union" + parts;
    }
}
