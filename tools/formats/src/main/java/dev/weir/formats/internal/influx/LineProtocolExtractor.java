package dev.weir.formats.internal.influx;

import dev.weir.formats.internal.record.Extractor;
import dev.weir.formats.internal.text.Text;
import dev.weir.formats.internal.value.NumberReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks values out of InfluxDB line protocol: {@code measurement,tag=text field=1.5,other="text" time}. */
public final class LineProtocolExtractor extends Extractor {
    private static final byte[] TRUE = {'t', 'r', 'u', 'e'};
    private static final byte[] FALSE = {'f', 'a', 'l', 's', 'e'};

    private final byte[][] keys;
    private final int measurementColumn;
    private final int timeColumn;
    private final int seriesColumn;
    private final @Nullable SeriesText series;
    private final NumberReader numbers = new NumberReader();
    private @Nullable List<String> keysMet;
    private byte[] line = {};
    private int at;
    private int to;
    private int used;

    /**
     * @param hasSeries whether to build the column {@code series} from the tags. A tag or field that is named
     *     {@code series} is then read as {@code label_series}
     */
    public LineProtocolExtractor(List<String> columns, boolean hasSeries) {
        super(columns);
        seriesColumn = hasSeries ? columns.indexOf("series") : -1;
        series = seriesColumn < 0 ? null : new SeriesText();
        // The built column gets the empty key, which no tag or field can match.
        keys = columns.stream()
                .map(name ->
                        !hasSeries ? name : name.equals("series") ? "" : name.equals("label_series") ? "series" : name)
                .map(name -> name.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        measurementColumn = columns.indexOf("measurement");
        timeColumn = columns.indexOf("time");
    }

    /** The line's columns; none if it is malformed. */
    public static List<String> names(byte[] record, int from, int to) {
        List<String> names = new ArrayList<>(List.of("measurement", "time"));
        LineProtocolExtractor extractor = new LineProtocolExtractor(List.of(), false);
        extractor.keysMet = names;
        return extractor.extractAlone(record, from, to) == null ? names : List.of();
    }

    @Override
    @Nullable
    public String extractAlone(byte[] record, int from, int end) {
        Arrays.fill(types, NULL);
        line = record;
        at = Text.skipSpaces(record, from, end);
        to = Text.trimEnd(record, at, end);
        used = 0;
        // At worst each "a=f," becomes "afalse", and a series repeats the tags with every byte escaped.
        reserve((series == null ? 2 : 4) * (end - from) + FALSE.length);
        if (!copyWord(false)) {
            return "the line has no measurement";
        }
        keep(measurementColumn, STRING, 0);
        String fault = readTags();
        if (fault != null) {
            return fault;
        }
        at = Text.skipSpaces(line, at, to);
        do {
            int column = readKey();
            if (column < -1) {
                return "a field is missing, or is not key=value";
            }
            if (!readFieldValue(column)) {
                return "a field's value is not a number, a boolean or text in quotes";
            }
        } while (take(','));
        return readTime();
    }

    private @Nullable String readTags() {
        int measurementEnd = used;
        if (series != null) {
            series.clear();
        }
        while (take(',')) {
            int keyStart = used;
            int column = readKey();
            int start = used;
            if (column < -1 || !copyWord(false)) {
                return "a tag is not key=value";
            }
            keep(column, STRING, start);
            if (series != null && !series.addTag(bytes, keyStart, start, used)) {
                return "the line has more than " + SeriesText.MOST_TAGS + " tags";
            }
        }
        if (series != null) {
            int start = used;
            used = series.write(bytes, measurementEnd, start);
            keep(seriesColumn, STRING, start);
        }
        return null;
    }

    private @Nullable String readTime() {
        if (at == to) {
            return null;
        }
        boolean separated = take(' ');
        at = Text.skipSpaces(line, at, to);
        int start = used;
        copyWord(false);
        if (!separated || at < to || !numbers.read(bytes, start, used, (byte) '.')) {
            return "the fields are followed by something other than a time";
        }
        keep(timeColumn, NUMBER, start);
        return null;
    }

    /** Reads a key and its equals sign. Returns its column, -1 if it has none, or -2 if there is no key. */
    private int readKey() {
        int start = used;
        if (!copyWord(true) || !take('=')) {
            return -2;
        }
        int end = used;
        if (keysMet != null) {
            keysMet.add(Text.decode(bytes, start, end));
        }
        for (int column = 0; column < keys.length; column++) {
            if (keys[column].length == end - start && Arrays.equals(keys[column], 0, end - start, bytes, start, end)) {
                return column == measurementColumn || column == timeColumn ? -1 : column;
            }
        }
        return -1;
    }

    private boolean readFieldValue(int column) {
        int start = used;
        if (take('"')) {
            while (at < to && line[at] != '"') {
                at += line[at] == '\\' && at + 1 < to && (line[at + 1] == '"' || line[at + 1] == '\\') ? 1 : 0;
                bytes[used++] = line[at++];
            }
            keep(column, STRING, start);
            return take('"');
        }
        if (!copyWord(false)) {
            return false;
        }
        byte[] word = (bytes[start] | 0x20) == 't' ? TRUE : FALSE;
        if (Text.equalsIgnoreCase(bytes, start, used, "true")
                || Text.equalsIgnoreCase(bytes, start, used, "false")
                || (used - start == 1 && (bytes[start] | 0x20) == word[0])) {
            System.arraycopy(word, 0, bytes, start, word.length);
            used = start + word.length;
            keep(column, BOOLEAN, start);
            return true;
        }
        used -= used - start > 1 && (bytes[used - 1] == 'i' || bytes[used - 1] == 'u') ? 1 : 0;
        int unsigned = bytes[start] == '+' || bytes[start] == '-' ? start + 1 : start;
        // An infinity is kept as text, so that a query can filter it out like any other word.
        boolean isInfinite = Text.equalsIgnoreCase(bytes, unsigned, used, "inf")
                || Text.equalsIgnoreCase(bytes, unsigned, used, "infinity");
        keep(column, isInfinite ? STRING : NUMBER, start);
        return isInfinite || numbers.read(bytes, start, used, (byte) '.') || Text.meansNull(bytes, start, used);
    }

    /** Copies up to a comma or a space that is not escaped, and says whether there was anything. */
    private boolean copyWord(boolean isKey) {
        int start = used;
        while (at < to && line[at] != ',' && line[at] != ' ' && line[at] != '\n' && !(isKey && line[at] == '=')) {
            if (line[at] == '\\' && at + 1 < to && ", =\\".indexOf(line[at + 1]) >= 0) {
                at++;
            }
            bytes[used++] = line[at++];
        }
        return used > start;
    }

    private void keep(int column, byte type, int start) {
        if (column >= 0) {
            set(column, type, start, used);
        }
    }

    private boolean take(char expected) {
        boolean found = at < to && line[at] == expected;
        at += found ? 1 : 0;
        return found;
    }
}
