package dev.weir.model;

import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Reject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tumbling or sliding windows. */
final class GridStage extends GroupStage {
    private final long size;
    private final long slide;
    private final long offset;

    GridStage(Settings settings, long size, long slide, long offset) {
        super(settings);
        this.size = size;
        this.slide = slide;
        this.offset = offset;
    }

    @Override
    List<Expr> window(Query.Builder builder, Map<Column, Expr> columns) {
        builder.sliding(Duration.ofNanos(size), Duration.ofNanos(slide), Duration.ofNanos(offset));
        return List.of(Expressions.windowStart(), Expressions.windowEnd());
    }

    /** The start of the first window that ends after this time. */
    private long firstStart(long after) {
        return offset + (Math.floorDiv(after - size - offset, slide) + 1) * slide;
    }

    @Override
    List<Group> groups(List<Fact> rows, History before, DataflowModel model) {
        Map<Long, Group> byStart = new HashMap<>();
        for (Fact row : rows) {
            boolean entered = false;
            for (long start = firstStart(row.time(time)); start <= row.time(time); start += slide) {
                int closing = before.reaches(time, start + size, 0);
                if (closing >= row.moment()) {
                    byStart.computeIfAbsent(start, at -> new Group(at, at + size, new ArrayList<>(), closing))
                            .rows()
                            .add(row);
                    entered = true;
                }
            }
            if (!entered) {
                model.rejects.add(row, Reject.Reason.LATE);
            }
        }
        return List.copyOf(byStart.values());
    }

    @Override
    Map<Column, long[]> watermarks(History before) {
        return Map.of(
                Column.T, before.watermarks(time, this::firstStart),
                Column.U, before.watermarks(time, watermark -> firstStart(watermark) + size));
    }

    @Override
    public String toString() {
        return describe("grid " + size + "/" + slide + "+" + offset);
    }
}
