package dev.weir;

import dev.weir.journal.SimulatedDisk;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** A transactional sink that outlives crashes, and can die just before or just after a commit takes effect. */
final class SimulatedSink<T> implements ExactlyOnceSink<T> {
    final List<String> lines = new ArrayList<>();

    private final Supplier<SimulatedDisk> disk;
    private final Function<T, String> render;
    private final Duration interval;
    private final boolean atomic;
    private final List<String> uncommitted = new ArrayList<>();
    private final List<String> begun = new ArrayList<>();
    private long committed;

    SimulatedSink(Supplier<SimulatedDisk> disk, Function<T, String> render, Duration interval, boolean atomic) {
        this.disk = disk;
        this.render = render;
        this.interval = interval;
        this.atomic = atomic;
    }

    @Override
    public long committed() {
        uncommitted.clear();
        begun.clear();
        return committed;
    }

    @Override
    public void accept(T item) {
        uncommitted.add(render.apply(item));
    }

    @Override
    public void beginTable() {
        uncommitted.add("table");
    }

    @Override
    public void commit(long number) {
        disk.get().ioPoint();
        lines.addAll(uncommitted);
        uncommitted.clear();
        if (!atomic) {
            disk.get().ioPoint();
        }
        committed = number;
        disk.get().ioPoint();
    }

    /** Two commits in three are finished later, while more items come. */
    @Override
    public boolean beginCommit(long number) {
        if (!atomic || number % 3 == 0) {
            commit(number);
            return false;
        }
        begun.addAll(uncommitted);
        uncommitted.clear();
        return true;
    }

    @Override
    public void finishCommit(long number) {
        disk.get().ioPoint();
        lines.addAll(begun);
        begun.clear();
        committed = number;
        disk.get().ioPoint();
    }

    @Override
    public Duration commitInterval() {
        return interval;
    }
}
