package dev.weir.internal.expr;

import dev.weir.internal.codec.TimeParser;
import dev.weir.internal.codec.TimePrinter;
import dev.weir.internal.codec.TimeZoneText;
import dev.weir.internal.sketch.SketchEntries;
import dev.weir.internal.sketch.SketchKind;
import dev.weir.internal.sketch.SketchReader;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.DecimalParser;
import dev.weir.internal.value.Doubles;
import dev.weir.internal.value.Type;
import dev.weir.internal.value.Vector;
import dev.weir.internal.value.ZoneOffsets;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Converts to and from text. Reading ignores surrounding white space, and the case of words. */
final class TextCasts {
    /** The limit on an event's decimals holds for those read here too. */
    private static final int MAX_SCALE = 1000;

    private static final String[] TRUE = {"true", "t", "yes", "y", "1"};
    private static final String[] FALSE = {"false", "f", "no", "n", "0"};
    private static final String[] NAN = {"nan"};
    private static final String[] INFINITY = {"infinity", "+infinity", "inf", "+inf"};
    private static final String[] MINUS_INFINITY = {"-infinity", "-inf"};

    private final Decimal128 decimal = new Decimal128();
    private final Vector source;
    private final Vector result;

    /** The bounds of the trimmed text that is being read. */
    private int start;

    private int end;

    private TextCasts(Vector source, Vector result) {
        this.source = source;
        this.result = result;
    }

    static Kernel format(Vector source, Vector result, Supplier<ZoneOffsets> zone) {
        if (source.type == Type.TIMESTAMP) {
            TimePrinter times = new TimePrinter(zone.get());
            return Kernel.perLane(lane -> result.setText(lane, times.text, 0, times.print(source.values[lane])));
        }
        StringBuilder text = new StringBuilder();
        IntConsumer printer = printer(source, text);
        return Kernel.perLane(lane -> {
            text.setLength(0);
            printer.accept(lane);
            Texts.set(result, lane, text);
        });
    }

    static Kernel parse(Vector source, Vector result, Supplier<ZoneOffsets> zone) {
        TextCasts casts = new TextCasts(source, result);
        IntConsumer reader = casts.reader(zone);
        return Kernel.perLane(lane -> {
            casts.trim(lane);
            reader.accept(lane);
        });
    }

    static Kernel sketch(Vector source, SketchKind kind, Vector result) {
        SketchReader reader = new SketchReader(kind);
        SketchEntries entries = new SketchEntries(reader);
        return Kernel.perLane(lane -> {
            reader.begin(source, lane);
            if (entries.areSound()) {
                result.copy(lane, source, lane);
            } else {
                result.setBad(lane, Vector.FAILED_CAST);
            }
        });
    }

    private static IntConsumer printer(Vector source, StringBuilder text) {
        Decimal128 decimal = new Decimal128();
        return switch (source.type) {
            case INTEGER -> lane -> text.append(source.values[lane]);
            case DECIMAL -> lane -> decimal.set(source, lane).appendTo(text);
            case DOUBLE -> lane -> Doubles.append(source.getDouble(lane), decimal, text);
            case BOOLEAN -> lane -> text.append(source.isTrue(lane));
            case TEXT, TIMESTAMP -> throw new IllegalArgumentException("that is not printed here");
        };
    }

    private IntConsumer reader(Supplier<ZoneOffsets> zone) {
        return switch (result.type) {
            case INTEGER -> this::readInteger;
            case DECIMAL -> this::readDecimal;
            case DOUBLE -> this::readDouble;
            case BOOLEAN -> this::readBoolean;
            case TIMESTAMP -> {
                TimeParser parser = new TimeParser(new TimeZoneText(zone.get()));
                yield lane -> readTimestamp(parser, lane);
            }
            case TEXT -> throw new IllegalArgumentException("text needs no cast to text");
        };
    }

    private void trim(int lane) {
        start = source.textOffset(lane);
        end = Texts.end(source, lane);
        while (start < end && isSpace(source.bytes[start])) {
            start++;
        }
        while (start < end && isSpace(source.bytes[end - 1])) {
            end--;
        }
    }

    private void readInteger(int lane) {
        if (parseNumber()) {
            Casts.setWhole(result, lane, decimal);
        } else {
            fail(lane);
        }
    }

    private void readDecimal(int lane) {
        if (parseNumber() && Math.abs(decimal.scale) <= MAX_SCALE) {
            decimal.storeIn(result, lane);
        } else {
            fail(lane);
        }
    }

    private void readDouble(int lane) {
        if (parseNumber()) {
            Casts.setNearest(result, lane, decimal);
        } else if (isAny(NAN)) {
            result.setDouble(lane, Double.NaN);
        } else if (isAny(INFINITY)) {
            result.setDouble(lane, Double.POSITIVE_INFINITY);
        } else if (isAny(MINUS_INFINITY)) {
            result.setDouble(lane, Double.NEGATIVE_INFINITY);
        } else {
            fail(lane);
        }
    }

    private void readBoolean(int lane) {
        if (isAny(TRUE)) {
            result.setLong(lane, 1);
        } else if (isAny(FALSE)) {
            result.setLong(lane, 0);
        } else {
            fail(lane);
        }
    }

    private void readTimestamp(TimeParser parser, int lane) {
        if (parser.parse(source.bytes, start, end, (byte) 0) == TimeParser.Outcome.READ && parser.hasDate) {
            result.setLong(lane, parser.nanos);
        } else {
            fail(lane);
        }
    }

    private boolean parseNumber() {
        return DecimalParser.parse(source.bytes, start, end, decimal);
    }

    private void fail(int lane) {
        result.setBad(lane, Vector.FAILED_CAST);
    }

    private boolean isAny(String[] words) {
        for (String word : words) {
            if (is(word)) {
                return true;
            }
        }
        return false;
    }

    private boolean is(String word) {
        boolean same = word.length() == end - start;
        for (int i = 0; same && i < word.length(); i++) {
            same = Character.toLowerCase(source.bytes[start + i] & 0xFF) == word.charAt(i);
        }
        return same;
    }

    private static boolean isSpace(byte b) {
        return b == ' ' || (b >= '\t' && b <= '\r');
    }
}
