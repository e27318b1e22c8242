package dev.weir.internal.operator.window;

import dev.weir.internal.state.IntList;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.MemoryBudget;
import dev.weir.internal.state.Section;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;

/** The keys that have had events since it was last cleared, in order of arrival, each with the span of those events. */
final class TouchedKeys implements Section {
    private static final int FROM = 1;
    private static final int TO = 2;

    private final KeyTable keys;
    private final IntList listed;
    private final int isListed;

    TouchedKeys(KeyTable keys, MemoryBudget budget) {
        this.keys = keys;
        listed = new IntList(budget);
        isListed = keys.records.addWords(3);
    }

    void add(int key, long position) {
        long[] words = keys.records.words;
        int at = key + isListed;
        if (words[at] == 0) {
            keys.hold(key);
            listed.add(key);
            words[at] = 1;
            words[at + FROM] = position;
            words[at + TO] = position;
        } else {
            words[at + FROM] = Math.min(words[at + FROM], position);
            words[at + TO] = Math.max(words[at + TO], position);
        }
    }

    void sizeFor(int count) {
        listed.reserve(count);
    }

    void addAll(TouchedKeys others) {
        for (int i = 0; i < others.size(); i++) {
            int key = others.key(i);
            add(key, others.from(key));
            add(key, others.to(key));
        }
    }

    int size() {
        return listed.size();
    }

    int key(int index) {
        return listed.get(index);
    }

    long from(int key) {
        return keys.records.words[key + isListed + FROM];
    }

    long to(int key) {
        return keys.records.words[key + isListed + TO];
    }

    void clear() {
        for (int i = 0; i < size(); i++) {
            keys.records.words[key(i) + isListed] = 0;
            keys.release(key(i));
        }
        listed.clear();
    }

    @Override
    public String layout() {
        return "touched keys";
    }

    @Override
    public void write(StateWriter out) {
        out.writeLong(size());
        for (int i = 0; i < size(); i++) {
            keys.writeReference(key(i), out);
            out.writeLong(from(key(i)));
            out.writeLong(to(key(i)));
        }
    }

    @Override
    public void read(StateReader in) {
        for (int left = in.readInt(); left > 0; left--) {
            int key = keys.readReference(in);
            add(key, in.readLong());
            add(key, in.readLong());
        }
    }
}
