package dev.weir.internal.time;

import dev.weir.internal.state.StateReader;
import dev.weir.internal.state.StateWriter;
import dev.weir.internal.value.Times;

/** What the journal has said of one source so far. */
public final class SourceState {
    private static final int RETIRED = 2;

    public final String name;
    public String context = "";
    public long events;
    public long watermark = Times.MINUS_INFINITY;
    /** The greatest time of its events, except those from the future. */
    public long greatestTime = Times.MINUS_INFINITY;

    public boolean idle;
    public boolean ended;

    /** It was left out of the engine, and stays idle until it is added again. */
    public boolean retired;

    public boolean hasPosition;
    /** The offset, line and mark. */
    public final long[] position = new long[3];

    /** The uptime when it last sent anything. */
    long heardAt;

    SourceState(String name) {
        this.name = name;
    }

    boolean counts() {
        return !idle && !ended;
    }

    void write(StateWriter out) {
        out.writeString(name);
        out.writeString(context);
        out.writeLong(events);
        out.writeLong(watermark);
        out.writeLong(greatestTime);
        out.writeLong(heardAt);
        out.writeLong(retired ? RETIRED : idle ? 1 : 0);
        out.writeBoolean(ended);
        out.writeBoolean(hasPosition);
        for (long part : position) {
            out.writeLong(part);
        }
    }

    static SourceState read(StateReader in) {
        SourceState source = new SourceState(in.readString());
        source.context = in.readString();
        source.events = in.readLong();
        source.watermark = in.readLong();
        source.greatestTime = in.readLong();
        source.heardAt = in.readLong();
        long silence = in.readLong();
        source.idle = silence != 0;
        source.retired = silence == RETIRED;
        source.ended = in.readBoolean();
        source.hasPosition = in.readBoolean();
        for (int part = 0; part < source.position.length; part++) {
            source.position[part] = in.readLong();
        }
        return source;
    }
}
