package dev.weir.flink.internal;

import dev.weir.Event;
import dev.weir.EventBatch;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.ValueTypeInfo;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.CopyableValue;
import org.jspecify.annotations.Nullable;

/**
 * One event, as an input or a stage gives it to Flink. The next operator is normally in the same task, so the event
 * stays in its reader's batch. Only if Flink copies or sends it does it become a {@link Parcel} of its own.
 */
public final class InputEvent implements CopyableValue<InputEvent> {
    public static final TypeInformation<InputEvent> TYPE = new ValueTypeInfo<>(InputEvent.class);
    public static final long NO_TIME = Long.MIN_VALUE;

    private static final long serialVersionUID = 1;
    private static final byte[] NO_PARCEL = {};

    /** The batch of a reader, and another of the same schema that the task's thread may use to make a parcel. */
    public record Home(EventBatch events, EventBatch scratch) {}

    private transient @Nullable Home home;
    private transient int index;
    private transient long epochNanos;
    private transient byte[] parcel = NO_PARCEL;

    /** For Flink, which then reads into it. */
    public InputEvent() {}

    public InputEvent(Home home, int index, long epochNanos) {
        this.home = home;
        this.index = index;
        this.epochNanos = epochNanos;
    }

    /** {@link #NO_TIME} if it has none. */
    public long epochNanos() {
        return epochNanos;
    }

    public void fill(Event event, EventBatch scratch) {
        if (home != null) {
            home.events.copyTo(index, event);
        } else {
            Parcel.open(parcel, scratch);
            scratch.copyTo(0, event);
        }
    }

    private byte[] toParcel() {
        if (home == null) {
            return parcel;
        }
        home.scratch.clear();
        home.events.copyTo(index, home.scratch.event()).add();
        return Parcel.of(epochNanos, home.scratch);
    }

    private void become(byte[] bytes) {
        home = null;
        parcel = bytes;
        epochNanos = Parcel.label(bytes);
    }

    @Override
    public void write(DataOutputView out) throws IOException {
        byte[] bytes = toParcel();
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    @Override
    public void read(DataInputView in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        become(bytes);
    }

    @Override
    public int getBinaryLength() {
        return -1;
    }

    @Override
    public void copyTo(InputEvent target) {
        target.become(toParcel());
    }

    @Override
    public InputEvent copy() {
        InputEvent copy = new InputEvent();
        copyTo(copy);
        return copy;
    }

    @Override
    public void copy(DataInputView in, DataOutputView out) throws IOException {
        int length = in.readInt();
        out.writeInt(length);
        out.write(in, length);
    }
}
