package dev.weir.internal.operator.window;

import dev.weir.internal.operator.Batch;
import dev.weir.internal.operator.Change;
import dev.weir.internal.plan.QueryPlan;
import dev.weir.internal.plan.Window;
import dev.weir.internal.state.KeyTable;
import dev.weir.internal.state.Slab;
import dev.weir.internal.state.SoughtKey;
import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.Objects;

/**
 * Bars, of rows that come in the order of time. A key lives while it has an open bar, and its record is that bar's cell.
 * The open bars are linked in the order of their last rows, which is the order in which silence closes them.
 *
 * <pre>
 * key:  | first | last | earlier bar, later bar | sum: low, high, scale | aggregates ... |
 * </pre>
 */
final class BarWindows extends Windows {
    private static final int LAST = 1;
    private static final int LINKS = 2;
    private static final int SUM = 3;
    private static final int WORDS = 6;

    private final KeyTable keys;
    private final Slab bars;
    private final int bar;
    private final Vector amounts;
    private final Decimal128 size;
    private final Decimal128 sum = new Decimal128();
    private final long longestSilence;
    private final int[] keysByPlace;
    private int oldest = Slab.NONE;
    private int newest = Slab.NONE;

    /** The greatest time of a row or a watermark. */
    private long now = Times.MINUS_INFINITY;

    BarWindows(Parts parts, Window.Bars window) {
        super(parts);
        keys = new KeyTable(parts.keys(), parts.capacity(), parts.budget());
        bars = keys.records;
        bar = bars.addWords(WORDS);
        cells.placeIn(bars);
        own = cells.addState();
        amounts = Objects.requireNonNull(parts.amounts());
        size = new Decimal128().set(window.size());
        longestSilence = window.forgetNanos() == QueryPlan.OFF ? Times.PLUS_INFINITY : window.forgetNanos();
        keysByPlace = new int[parts.capacity()];
    }

    @Override
    void prepare(Batch batch) {
        keys.resolve(batch.lanes, batch.count, keysByPlace);
    }

    @Override
    int addPunctual(Batch batch, int from) {
        for (int place = from; place < batch.count; place++) {
            add(place, batch.lanes[place], Times.MINUS_INFINITY);
        }
        return batch.count;
    }

    @Override
    Entry add(int place, int lane, long watermark) {
        int key = keysByPlace[place];
        long[] words = bars.words;
        advance(times[lane]);
        if (keys.isHeld(key)) {
            unlink(key);
        } else {
            keys.hold(key);
            words[key + bar] = times[lane];
        }
        words[key + bar + LAST] = times[lane];
        link(key);
        cells.add(key + own, lane);
        if (amounts.isPresent(lane) && fills(words, key + bar + SUM, lane)) {
            close(key, times[lane]);
        }
        return Entry.WHOLE;
    }

    private boolean fills(long[] words, int at, int lane) {
        sum.set(words[at + 1], words[at], (int) words[at + 2])
                .add(amounts.highs[lane], amounts.values[lane], amounts.scales[lane]);
        words[at] = sum.low;
        words[at + 1] = sum.high;
        words[at + 2] = sum.scale;
        return sum.compareTo(size.high, size.low, size.scale) >= 0;
    }

    @Override
    void advance(long watermark) {
        now = Math.max(now, watermark);
        while (oldest != Slab.NONE
                && longestSilence != Times.PLUS_INFINITY
                && Times.plus(last(oldest), longestSilence) < now) {
            close(oldest, last(oldest));
        }
    }

    @Override
    void end(long greatestTime) {
        advance(greatestTime);
        while (oldest != Slab.NONE) {
            close(oldest, now);
        }
    }

    private long last(int key) {
        return bars.words[key + bar + LAST];
    }

    private void close(int key, long end) {
        cells.settle();
        keys.load(
                key,
                rows.keyColumns,
                rows.add(Change.CLOSED, key, 0, bars.words[key + bar], end, key + own, Slab.NONE));
        rows.finish();
        cells.clear(key + own);
        unlink(key);
        Arrays.fill(bars.words, key + bar, key + bar + WORDS, 0);
        keys.release(key);
    }

    private void link(int key) {
        join(newest, key);
        join(key, Slab.NONE);
    }

    private void unlink(int key) {
        join(bars.high(key + bar + LINKS), bars.low(key + bar + LINKS));
    }

    private void join(int earlier, int later) {
        if (earlier == Slab.NONE) {
            oldest = later;
        } else {
            bars.setLow(earlier + bar + LINKS, later);
        }
        if (later == Slab.NONE) {
            newest = earlier;
        } else {
            bars.setHigh(later + bar + LINKS, earlier);
        }
    }

    @Override
    void sweep() {
        keys.sweep();
    }

    @Override
    boolean showCurrent(SoughtKey sought, long watermark, CurrentWindow into) {
        int key = keys.seek(sought);
        if (key == Slab.NONE || !keys.isHeld(key)) {
            return false;
        }
        keys.load(key, into.keyColumns, 0);
        into.show(cells, bars.words[key + bar], last(key), key + own, Slab.NONE);
        return true;
    }

    @Override
    public int keyCount() {
        return keys.size();
    }

    @Override
    public void sizeFor(int count) {
        keys.sizeFor(count);
    }

    @Override
    public OpenCells newCursor() {
        return new Cursor();
    }

    @Override
    public String layout() {
        return "bars";
    }

    @Override
    public void write(StateWriter out) {
        out.writeLong(now);
        keys.write(out);
        for (int key = oldest; key != Slab.NONE; key = bars.low(key + bar + LINKS)) {
            keys.writeReference(key, out);
            for (int word = 0; word < WORDS; word++) {
                if (word != LINKS) {
                    out.writeLong(bars.words[key + bar + word]);
                }
            }
            cells.write(key + own, out);
        }
    }

    @Override
    public void read(StateReader in) {
        now = in.readLong();
        keys.read(in);
        for (int left = keys.size(); left > 0; left--) {
            int key = keys.readReference(in);
            for (int word = 0; word < WORDS; word++) {
                bars.words[key + bar + word] = word == LINKS ? 0 : in.readLong();
            }
            cells.read(key + own, in);
            keys.hold(key);
            link(key);
        }
        keys.finishReading();
    }

    private final class Cursor implements OpenCells {
        private int key = Slab.NONE;

        @Override
        public boolean loadKey(Vector[] into) {
            if (key == Slab.NONE || !keys.isHeld(key)) {
                return false;
            }
            keys.load(key, into, 0);
            return true;
        }

        @Override
        public void next() {
            key = keys.step(key);
        }

        @Override
        public int state() {
            return key + own;
        }

        @Override
        public long start() {
            return bars.words[key + bar];
        }

        @Override
        public long end() {
            return last(key);
        }
    }
}
