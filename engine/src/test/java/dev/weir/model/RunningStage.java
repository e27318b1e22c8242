package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Over;
import dev.weir.Query;
import dev.weir.model.OverCall.Partition;
import dev.weir.model.OverCall.Trait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Functions that run along a time column. */
final class RunningStage extends OverStage {
    private final Column time;
    private final Long forgetAfter;

    /** With a null {@code forgetAfter}, a partition never starts afresh. */
    RunningStage(Settings settings, Column time, Long forgetAfter) {
        super(settings);
        this.time = time;
        this.forgetAfter = forgetAfter;
    }

    @Override
    List<Column> orderColumns() {
        return List.of(time);
    }

    @Override
    Over complete(Over over, Column result, Map<Column, Expr> columns, Query.Builder query) {
        if (forgetAfter != null) {
            query.forgetAfter(Duration.ofNanos(forgetAfter));
        }
        return over.orderBy(columns.get(time));
    }

    @Override
    List<Partition> partitions(List<Fact> rows) {
        Comparator<Fact> order = Comparator.comparingLong(row -> row.time(time));
        List<Fact> sorted = has(Trait.ORDERED)
                ? Fact.sorted(rows, order)
                : rows.stream().sorted(order).toList();
        List<Partition> runs = new ArrayList<>();
        for (int from = 0, to = 1; to <= sorted.size(); to++) {
            if (to == sorted.size()
                    || (forgetAfter != null
                            && sorted.get(to).time(time) - sorted.get(to - 1).time(time) > forgetAfter)) {
                runs.add(new Partition(sorted.subList(from, to), time, order));
                from = to;
            }
        }
        return runs;
    }

    @Override
    int moment(Fact row, History before) {
        return has(Trait.AWAITS_PEERS)
                ? before.passes(time, row.time(time), row.moment())
                : before.reaches(time, row.time(time), row.moment());
    }

    @Override
    boolean dropsEarly() {
        return false;
    }

    @Override
    boolean remembersKeys() {
        boolean allEmpty = settings.calls().values().stream().allMatch(call -> call.is(Trait.EMPTIES));
        boolean freed = settings.timeKey() != null || allEmpty || (forgetAfter != null && !has(Trait.COLLECTS_KEYS));
        return !freed || super.remembersKeys();
    }

    @Override
    public String toString() {
        return describe("running along " + time + (forgetAfter == null ? "" : " forgetting after " + forgetAfter));
    }
}
