package dev.weir.internal.state;

/** Keys by deadline. Each entry counts as a hold on its key, which the caller of {@link #take} must release. */
public final class KeyQueue {
    private final KeyTable keys;
    private final DeadlineQueue entries;

    public KeyQueue(KeyTable keys, MemoryBudget budget) {
        this.keys = keys;
        entries = new DeadlineQueue(budget);
    }

    public void sizeFor(int count) {
        entries.sizeFor(count);
    }

    public void add(long deadline, int key) {
        keys.hold(key);
        entries.add(deadline, key);
    }

    /** See {@link DeadlineQueue#take}. */
    public int take(long limit, int[] into) {
        return entries.take(limit, into);
    }

    /** Takes and releases every entry up to {@code limit}. */
    public void expire(long limit, int[] scratch) {
        for (int count = take(limit, scratch); count > 0; count = take(limit, scratch)) {
            for (int i = 0; i < count; i++) {
                keys.release(scratch[i]);
            }
        }
    }

    public long current() {
        return entries.current();
    }

    public long earliest() {
        return entries.earliest();
    }

    /** See {@link DeadlineQueue#forEach}. */
    public void forEach(DeadlineQueue.Visitor visitor) {
        entries.forEach(visitor);
    }

    public void write(StateWriter out) {
        entries.forEach((deadline, key) -> {
            out.writeBoolean(true);
            out.writeLong(deadline);
            keys.writeReference(key, out);
        });
        out.writeBoolean(false);
    }

    public void read(StateReader in) {
        while (in.readBoolean()) {
            long deadline = in.readLong();
            add(deadline, keys.readReference(in));
        }
    }
}
