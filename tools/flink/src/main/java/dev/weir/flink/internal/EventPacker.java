package dev.weir.flink.internal;

import dev.weir.Decimal;
import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Schema;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** Writes one event at a time as the steps of the {@link Wire} form, and hashes its key fields on the way. */
public final class EventPacker implements Event {
    private static final int NO_KEY = -1;

    final Wire steps = new Wire();

    private final Schema schema;
    private final Expr[] fields;
    private final Map<Expr, Integer> indexes = new HashMap<>();
    private final int[] keyOfField;
    private final long[] keyHashes;
    private final Runnable onAdd;
    private byte[] scratch = new byte[64];
    private byte[] rawPrefix = new byte[0];
    private int expectedField;
    private long time;
    private boolean hasTime;

    /** The keys are fields of the schema. {@code onAdd} is what {@link #add} does. */
    public EventPacker(Schema schema, List<Expr> keys, Runnable onAdd) {
        this.schema = schema;
        this.onAdd = onAdd;
        fields = schema.fields().toArray(Expr[]::new);
        keyOfField = new int[fields.length];
        keyHashes = new long[keys.size()];
        for (int i = 0; i < fields.length; i++) {
            indexes.put(fields[i], i);
            keyOfField[i] = keys.indexOf(fields[i]);
        }
    }

    /** Puts these bytes before the raw text of every event. */
    public EventPacker prefixRaw(byte[] prefix) {
        rawPrefix = prefix;
        return this;
    }

    public EventPacker begin() {
        steps.length = 0;
        expectedField = 0;
        hasTime = false;
        for (int key = 0; key < keyHashes.length; key++) {
            keyHashes[key] = KeyHash.NULL;
        }
        return this;
    }

    boolean hasTime() {
        return hasTime;
    }

    /** Without a time of its own, that of an earlier event. */
    long epochNanos() {
        return time;
    }

    /** Ends the event's steps. */
    void finish() {
        steps.putTag(hasTime ? Wire.END : Wire.END_WITHOUT_TIME, 0);
    }

    /** Ends the event, and gives it on its own, with its time for padding, for {@link EventUnpacker#unpackOne}. */
    public byte[] toBytes() {
        finish();
        byte[] packed = steps.copy();
        Wire.WORD.set(packed, steps.length, hasTime ? time : Long.MIN_VALUE);
        return packed;
    }

    long keyHash() {
        long hash = 0;
        for (long part : keyHashes) {
            hash = KeyHash.combine(hash, part);
        }
        return hash;
    }

    @Override
    public Event time(long epochNanos) {
        time = epochNanos;
        hasTime = true;
        return this;
    }

    @Override
    public Event set(Expr.OfInteger field, long value) {
        return setBits(field, value, value);
    }

    @Override
    public Event set(Expr.OfDouble field, double value) {
        return setBits(field, Double.doubleToRawLongBits(value), KeyHash.of(value));
    }

    @Override
    public Event set(Expr.OfBoolean field, boolean value) {
        return setBits(field, value ? 1 : 0, KeyHash.of(value));
    }

    @Override
    public Event set(Expr.OfTimestamp field, long epochNanos) {
        return setBits(field, epochNanos, epochNanos);
    }

    private Event setBits(Expr field, long bits, long hash) {
        int key = step(Wire.VALUE, field);
        steps.putNumber(bits);
        if (key != NO_KEY) {
            keyHashes[key] = hash;
        }
        return this;
    }

    @Override
    public Event set(Expr.OfDecimal field, long mantissa, int scale) {
        if (scale < -Decimal.MAX_SCALE || scale > Decimal.MAX_SCALE) {
            throw new IllegalArgumentException(
                    "a decimal's scale is from -" + Decimal.MAX_SCALE + " to " + Decimal.MAX_SCALE + ", not " + scale);
        }
        int key = step(Wire.VALUE, field);
        steps.putNumber(mantissa);
        steps.putNumber(scale);
        if (key != NO_KEY) {
            keyHashes[key] = KeyHash.of(mantissa, scale);
        }
        return this;
    }

    @Override
    public Event set(Expr.OfText field, @Nullable CharSequence text) {
        if (text == null) {
            int key = step(Wire.NULL, field);
            if (key != NO_KEY) {
                keyHashes[key] = KeyHash.NULL;
            }
            return this;
        }
        int length = encode(text);
        return set(field, scratch, 0, length);
    }

    @Override
    public Event set(Expr.OfText field, byte[] utf8, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, utf8.length);
        int key = step(Wire.VALUE, field);
        steps.putText(utf8, offset, length);
        if (key != NO_KEY) {
            keyHashes[key] = KeyHash.of(utf8, offset, length);
        }
        return this;
    }

    @Override
    public Event set(Expr.OfText field, DirectBuffer utf8, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, utf8.capacity());
        utf8.getBytes(offset, scratch(length), 0, length);
        return set(field, scratch, 0, length);
    }

    @Override
    public Event bad(Expr field, CharSequence detail) {
        if (field.equals(Expressions.eventTime())) {
            hasTime = false;
            steps.putTag(Wire.BAD_TIME, 0);
        } else {
            step(Wire.BAD, field);
        }
        return putDetail(detail);
    }

    @Override
    public Event malformed(CharSequence detail) {
        hasTime = false;
        steps.putTag(Wire.MALFORMED, 0);
        return putDetail(detail);
    }

    private Event putDetail(CharSequence detail) {
        byte[] utf8 = detail.toString().getBytes(StandardCharsets.UTF_8);
        steps.putText(utf8, 0, utf8.length);
        return this;
    }

    @Override
    public Event raw(byte[] utf8, int offset, int length, long line) {
        Objects.checkFromIndexSize(offset, length, utf8.length);
        steps.putTag(Wire.RAW, 0);
        steps.putNumber(line);
        steps.putNumber(rawPrefix.length + (long) length);
        steps.putBytes(rawPrefix, 0, rawPrefix.length);
        steps.putBytes(utf8, offset, length);
        return this;
    }

    /** Flink's sources keep their own positions. */
    @Override
    public Event position(long offset, long line, long mark) {
        return this;
    }

    @Override
    public void add() {
        onAdd.run();
    }

    /** Starts a step, and returns which key its field is. Callers tend to set the fields in their order. */
    @SuppressWarnings("ReferenceEquality")
    private int step(int kind, Expr field) {
        int index = expectedField < fields.length && fields[expectedField] == field ? expectedField : lookUp(field);
        expectedField = index + 1;
        steps.putTag(kind, index);
        return keyOfField[index];
    }

    @SuppressWarnings("ReferenceEquality")
    private int lookUp(Expr field) {
        for (int i = 0; i < fields.length; i++) {
            if (fields[i] == field) {
                return i;
            }
        }
        Integer index = indexes.get(field);
        if (index == null) {
            throw new IllegalArgumentException(field + " is no field of the schema " + schema);
        }
        return index;
    }

    /** Puts the text in {@link #scratch} as UTF-8, with a question mark for half a surrogate pair. */
    private int encode(CharSequence text) {
        byte[] utf8 = scratch(3 * text.length());
        int length = 0;
        for (int i = 0; i < text.length(); ) {
            int point = Character.codePointAt(text, i);
            i += Character.charCount(point);
            if (point < 0x80) {
                utf8[length++] = (byte) point;
            } else if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                utf8[length++] = '?';
            } else {
                int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
                utf8[length++] = (byte) (0xFF80 >> following | point >> (6 * following));
                while (following-- > 0) {
                    utf8[length++] = (byte) (0x80 | (point >> (6 * following) & 0x3F));
                }
            }
        }
        return length;
    }

    private byte[] scratch(int length) {
        if (scratch.length < length) {
            scratch = new byte[Math.max(length, 2 * scratch.length)];
        }
        return scratch;
    }
}
