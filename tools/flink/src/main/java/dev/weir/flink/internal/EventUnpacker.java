package dev.weir.flink.internal;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Schema;
import dev.weir.Source;
import java.nio.charset.StandardCharsets;

/** Reads the {@link Wire} form, and repeats on an event the calls that an {@link EventPacker} took. */
public final class EventUnpacker {
    private final Expr[] fields;
    private byte[] bytes = new byte[0];
    private int at;

    public EventUnpacker(Schema schema) {
        fields = schema.fields().toArray(Expr[]::new);
    }

    static int shardOf(byte[] batch) {
        return (int) numberAt(batch, 0);
    }

    /** Adds a batch's events to the source. */
    void unpackBatch(byte[] batch, Source source) {
        open(batch, 0);
        number();
        long time = 0;
        for (int end = batch.length - Wire.PADDING; at < end; ) {
            time += number();
            Event event = source.event();
            if (repeatSteps(event)) {
                event.time(time);
            }
            event.add();
        }
    }

    /** Fills the event from {@link EventPacker#toBytes}. */
    public void unpackOne(byte[] packed, Event event) {
        if (unpackSteps(packed, 0, event)) {
            event.time(timeOfOne(packed));
        }
    }

    /** {@link Long#MIN_VALUE} if the event has none. */
    public static long timeOfOne(byte[] packed) {
        return (long) Wire.WORD.get(packed, packed.length - Wire.PADDING);
    }

    /** Returns whether the event has a time, which the caller sets. */
    boolean unpackSteps(byte[] from, int offset, Event event) {
        open(from, offset);
        return repeatSteps(event);
    }

    private void open(byte[] from, int offset) {
        bytes = from;
        at = offset;
    }

    private boolean repeatSteps(Event event) {
        while (true) {
            int tag = (char) Wire.TAG.get(bytes, at);
            at += Character.BYTES;
            int kind = tag & ((1 << Wire.KIND_BITS) - 1);
            if (kind == Wire.VALUE) {
                setValue(event, fields[tag >>> Wire.KIND_BITS]);
            } else if (kind == Wire.END || kind == Wire.END_WITHOUT_TIME) {
                return kind == Wire.END;
            } else {
                repeatRareStep(event, kind, tag >>> Wire.KIND_BITS);
            }
        }
    }

    private void setValue(Event event, Expr field) {
        long number = number();
        if (field instanceof Expr.OfInteger integer) {
            event.set(integer, number);
        } else if (field instanceof Expr.OfDecimal decimal) {
            event.set(decimal, number, (int) number());
        } else if (field instanceof Expr.OfText text) {
            event.set(text, bytes, at, (int) number);
            at += (int) number;
        } else if (field instanceof Expr.OfDouble real) {
            event.set(real, Double.longBitsToDouble(number));
        } else if (field instanceof Expr.OfBoolean bool) {
            event.set(bool, number != 0);
        } else {
            event.set((Expr.OfTimestamp) field, number);
        }
    }

    private void repeatRareStep(Event event, int kind, int field) {
        switch (kind) {
            case Wire.NULL -> event.set((Expr.OfText) fields[field], null);
            case Wire.BAD -> event.bad(fields[field], text());
            case Wire.BAD_TIME -> event.bad(Expressions.eventTime(), text());
            case Wire.MALFORMED -> event.malformed(text());
            default -> {
                long line = number();
                int length = (int) number();
                event.raw(bytes, at, length, line);
                at += length;
            }
        }
    }

    private String text() {
        int length = (int) number();
        at += length;
        return new String(bytes, at - length, length, StandardCharsets.UTF_8);
    }

    private long number() {
        long value = numberAt(bytes, at);
        at += 1 + bytes[at];
        return value;
    }

    private static long numberAt(byte[] bytes, int at) {
        long zigzag = (long) Wire.WORD.get(bytes, at + 1) & -1L >>> (Long.SIZE - Byte.SIZE * bytes[at]);
        return zigzag >>> 1 ^ -(zigzag & 1);
    }
}
