package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Reject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A GROUP BY with a time column among its keys, and no window. */
final class TimeGroupStage extends GroupStage {
    TimeGroupStage(Settings settings) {
        super(settings);
    }

    @Override
    List<Expr> window(Query.Builder builder, Map<Column, Expr> columns) {
        Expr column = columns.get(time);
        builder.groupBy(column).mode(Query.Mode.APPEND);
        return List.of(column, column);
    }

    @Override
    List<Group> groups(List<Fact> rows, History before, DataflowModel model) {
        Map<Long, Group> byTime = new HashMap<>();
        for (Fact row : rows) {
            int closing = before.passes(time, row.time(time), 0);
            if (closing < row.moment()) {
                model.rejects.add(row, Reject.Reason.LATE);
            } else {
                byTime.computeIfAbsent(row.time(time), at -> new Group(at, at, new ArrayList<>(), closing))
                        .rows()
                        .add(row);
            }
        }
        return List.copyOf(byTime.values());
    }

    @Override
    Map<Column, long[]> watermarks(History before) {
        long[] same = before.watermarks().get(time);
        return Map.of(Column.T, same, Column.U, same);
    }

    @Override
    public String toString() {
        return describe("group");
    }
}
