package dev.weir.formats.internal.value;

import dev.weir.Event;
import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.formats.internal.record.Extractor;
import dev.weir.formats.internal.record.RecordBlock;
import dev.weir.formats.internal.text.Text;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One field's values for a block of records, converted from one column. Each subclass has a loop of its own, so that
 * the compiler sees one small job at a time.
 */
public abstract class FieldColumn {
    /** What a field is read from: a column of a block, and its name for messages. */
    public record Origin(RecordBlock block, Extractor extractor, int index, String name) {}

    public final Expr field;
    public final String name;
    public final RecordBlock block;
    public final byte[] types;
    public final int[] starts;
    public final int[] ends;
    public final boolean[] isNull;

    /** The lane that is being converted, or at which {@link #convert} threw. */
    public int current;

    private final Origin origin;
    private final @Nullable String[] faults;
    private boolean hasFaults;

    public FieldColumn(Expr field, Origin origin) {
        this.field = field;
        this.origin = origin;
        name = origin.name();
        block = origin.block();
        types = block.types[origin.index()];
        starts = block.starts[origin.index()];
        ends = block.ends[origin.index()];
        isNull = new boolean[block.capacity];
        faults = new String[block.capacity];
    }

    /** Converts these lanes of the block. It may throw an {@link Ambiguity} or a {@link Facts.Frozen}. */
    public abstract void convert(int from, int to);

    abstract void setValues(EventBatch.Columns events);

    abstract void setValue(int lane, Event event);

    /** Comes before the block is emptied. */
    public void clear() {
        if (hasFaults) {
            Arrays.fill(faults, null);
            hasFaults = false;
        }
    }

    /** Sets the field of events that have no bad value. */
    public final void writeTo(EventBatch.Columns events) {
        setValues(events);
        events.nulls(field, isNull);
    }

    public final void writeTo(int lane, Event event) {
        String fault = faults[lane];
        if (fault != null) {
            event.bad(field, fault);
        } else if (!isNull[lane]) {
            setValue(lane, event);
        }
    }

    /** Makes a lane the current one, and returns whether it has anything to convert. */
    final boolean begin(int lane) {
        current = lane;
        byte type = types[lane];
        if (type == Extractor.CONFLICT) {
            markBad(origin.extractor().conflict(origin.index()));
        }
        return type >= Extractor.STRING;
    }

    /** Makes the current value bad, unless it is a way of writing null. Returns false, since it has no value. */
    final boolean refuse(String fault) {
        byte[] bytes = block.bytes(current);
        int from = Text.skipSpaces(bytes, starts[current], ends[current]);
        int to = Text.trimEnd(bytes, from, ends[current]);
        if (!Text.meansNull(bytes, from, to)) {
            markBad("column " + name + ": " + Text.quote(bytes, from, to) + " " + fault);
        }
        return false;
    }

    private void markBad(String detail) {
        faults[current] = detail;
        hasFaults = true;
        block.markFlawed(current);
    }
}
