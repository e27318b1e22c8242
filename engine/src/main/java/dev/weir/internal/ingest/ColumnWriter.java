package dev.weir.internal.ingest;

import static dev.weir.internal.access.ApiAccess.API;

import dev.weir.EventBatch;
import dev.weir.EventBatch.Columns;
import dev.weir.Expr;
import dev.weir.internal.plan.Node;
import dev.weir.internal.record.BatchBuilder;
import dev.weir.internal.value.Vector;
import java.util.Arrays;
import java.util.Objects;

/** Writes many events into a batch, a column at a time. A call checks all that the user passes before it sets a value. */
public abstract class ColumnWriter {
    private final BatchWriter owner;
    private final BatchBuilder batch;
    /** The first event's index in the user's arrays. */
    private int from;

    private int count;

    protected ColumnWriter(BatchWriter owner) {
        this.owner = owner;
        batch = owner.staged;
    }

    public Columns begin(int from, int to) {
        owner.dropUnadded();
        Objects.checkFromToIndex(from, to, Integer.MAX_VALUE - 1);
        owner.reserve(to - from);
        this.from = from;
        count = to - from;
        owner.openEvents = count;
        return (Columns) this;
    }

    public Columns times(long[] epochNanos) {
        return setLongs(batch.columns[Node.Field.EVENT_TIME.index()], epochNanos);
    }

    public Columns set(Expr.OfInteger field, long[] values) {
        return setLongs(column(field), values);
    }

    public Columns set(Expr.OfTimestamp field, long[] epochNanos) {
        return setLongs(column(field), epochNanos);
    }

    public Columns set(Expr.OfDecimal field, long[] mantissas, int scale) {
        Vector column = column(field);
        API.checkScale(scale);
        setLongs(column, mantissas);
        Arrays.fill(column.scales, batch.count, batch.count + count, scale);
        return (Columns) this;
    }

    public Columns set(Expr.OfDecimal field, long[] mantissas, int[] scales) {
        Vector column = column(field);
        checkCovers(scales.length);
        for (int i = 0; i < count; i++) {
            API.checkScale(scales[from + i]);
        }
        setLongs(column, mantissas);
        System.arraycopy(scales, from, column.scales, batch.count, count);
        return (Columns) this;
    }

    private Columns setLongs(Vector column, long[] values) {
        checkCovers(values.length);
        System.arraycopy(values, from, column.values, batch.count, count);
        return present(column);
    }

    public Columns set(Expr.OfDouble field, double[] values) {
        Vector column = column(field);
        checkCovers(values.length);
        for (int i = 0; i < count; i++) {
            column.values[batch.count + i] = Double.doubleToRawLongBits(values[from + i]);
        }
        return present(column);
    }

    public Columns set(Expr.OfBoolean field, boolean[] values) {
        Vector column = column(field);
        checkCovers(values.length);
        for (int i = 0; i < count; i++) {
            column.values[batch.count + i] = values[from + i] ? 1 : 0;
        }
        return present(column);
    }

    public Columns set(Expr.OfText field, byte[] utf8, int[] offsets) {
        return setTexts(column(field), utf8, offsets);
    }

    private Columns setTexts(Vector column, byte[] utf8, int[] offsets) {
        int length = checkTexts(utf8, offsets);
        if (batch.textBytes() + (long) length > EventBatch.MAX_BYTES) {
            throw BatchWriter.tooLarge();
        }
        column.reserve(length);
        batch.chargeText(length);
        System.arraycopy(utf8, offsets[from], column.bytes, column.used, length);
        for (int i = 0; i < count; i++) {
            column.takeText(batch.count + i, offsets[from + i + 1] - offsets[from + i]);
        }
        return (Columns) this;
    }

    /** Returns the length of all the texts together. */
    private int checkTexts(byte[] utf8, int[] offsets) {
        checkCovers(offsets.length);
        Objects.checkIndex(from + count, offsets.length);
        for (int i = from; i < from + count; i++) {
            Objects.checkFromToIndex(offsets[i], offsets[i + 1], utf8.length);
        }
        return offsets[from + count] - offsets[from];
    }

    public Columns nulls(Expr field, boolean[] isNull) {
        Vector column = column(field);
        checkCovers(isNull.length);
        for (int i = 0; i < count; i++) {
            if (isNull[from + i]) {
                column.setNull(batch.count + i);
            }
        }
        return (Columns) this;
    }

    public Columns raw(byte[] utf8, int[] offsets, long[] lines) {
        checkCovers(lines.length);
        setTexts(batch.origins.raw, utf8, offsets);
        batch.origins.setLines(batch.count, lines, from, count);
        return (Columns) this;
    }

    public Columns positions(long[] offsets, long[] lines, long[] marks) {
        checkCovers(Math.min(offsets.length, Math.min(lines.length, marks.length)));
        for (int i = 0; i < count; i++) {
            batch.origins.setPosition(batch.count + i, offsets[from + i], lines[from + i], marks[from + i]);
        }
        return (Columns) this;
    }

    public Columns offsets(long[] offsets) {
        checkCovers(offsets.length);
        for (int i = 0; i < count; i++) {
            batch.origins.setPosition(batch.count + i, offsets[from + i], 0, 0);
        }
        return (Columns) this;
    }

    public void add() {
        checkOpen();
        if (batch.hasOversizedEvent(count)) {
            owner.dropUnadded();
            throw EventWriter.oversized();
        }
        batch.add(count);
        owner.openEvents = -1;
    }

    private Columns present(Vector column) {
        column.setPresent(batch.count, batch.count + count);
        return (Columns) this;
    }

    private Vector column(Expr field) {
        return batch.columns[owner.writer.indexOf(field)];
    }

    private void checkCovers(int arrayLength) {
        checkOpen();
        Objects.checkFromIndexSize(from, count, arrayLength);
    }

    private void checkOpen() {
        if (owner.openEvents < 0) {
            throw new IllegalStateException(
                    "these events were already added or dropped; start the next with batch.columns(...)");
        }
    }
}
