package dev.weir.formats.read;

import dev.weir.formats.internal.csv.Asides;
import dev.weir.formats.internal.csv.CsvFramer;
import dev.weir.formats.internal.csv.Header;
import dev.weir.formats.internal.influx.LineProtocolExtractor;
import dev.weir.formats.internal.json.JsonExtractor;
import dev.weir.formats.internal.record.Framer;
import dev.weir.formats.internal.record.LineFramer;
import dev.weir.formats.internal.text.Limits;
import dev.weir.formats.internal.text.Text;
import dev.weir.formats.internal.value.NumberReader;
import dev.weir.internal.codec.TimeParser;
import dev.weir.internal.codec.TimeZoneText;
import dev.weir.internal.value.ZoneOffsets;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Learns a file's layout from its first bytes. It decides at the first line that allows it. */
final class LayoutDetector {
    /**
     * The layout, and the bytes and lines that come before the records, of which some may be captions under the header.
     */
    record Found(Layout layout, int offset, int lines, int captions) {
        Found(Layout layout, int offset, int lines) {
            this(layout, offset, lines, 0);
        }
    }

    private record Line(int start, int end, int next, int number) {}

    private record Row(byte delimiter, List<String> cells, int next, int lines, long score) {}

    private static final byte[] DELIMITERS = {',', '\t', ';', '|'};

    private static final byte[] DELIMITERS_OF_LOGS = {' ', '\t', ','};
    private static final int MOST_CAPTIONS = 3;

    private final String file;
    private final InputOptions options;
    private final byte[] bytes;
    private final int origin;
    private final int limit;
    private final boolean last;
    private int widest;

    /** @param last whether no byte will follow the limit */
    LayoutDetector(String file, InputOptions options, byte[] bytes, int limit, boolean last) {
        this.file = file;
        this.options = options;
        this.bytes = bytes;
        this.limit = limit;
        this.last = last;
        origin = startsWith("\u00EF\u00BB\u00BF") ? 3 : 0;
    }

    /**
     * Returns null if there is nothing to go by yet.
     *
     * @param mayWait whether to ask for more lines when none so far holds a column that the query names
     */
    @Nullable
    Found detect(boolean mayWait) {
        refuseBinary();
        int first = Text.skipSpaces(bytes, origin, limit);
        if (first == limit) {
            return null;
        }
        InputFormat format = options.records != null ? InputFormat.JSON : options.format;
        if (format == InputFormat.JSONL || format == InputFormat.INFLUX || format == InputFormat.LINES) {
            return plain(format);
        }
        List<Line> lines = topLines();
        if (bytes[first] == '['
                && format == null
                && options.delimiter == 0
                && !lines.isEmpty()
                && isArrayOfValues(lines.get(0))) {
            return plain(InputFormat.JSONL);
        }
        if (format == null && (options.delimiter != 0 || (!options.columns.isEmpty() && bytes[first] != '['))) {
            format = InputFormat.CSV;
        }
        if (bytes[first] == '[' && format != InputFormat.CSV) {
            int next = Text.skipSpaces(bytes, first + 1, limit);
            if (next == limit && !last) {
                return null;
            }
            if (format != null || next == limit || "{[]".indexOf(bytes[next]) >= 0 || hasExtension("json")) {
                return array(first);
            }
        }
        if (format == InputFormat.JSON) {
            return plain(format);
        }
        if (lines.isEmpty()) {
            return null;
        }
        if (format == null && bytes[first] == '{') {
            return plain(spansLines(lines.get(0)) ? InputFormat.JSON : InputFormat.JSONL);
        }
        return detectInLines(lines, format == InputFormat.CSV, mayWait && !last);
    }

    private @Nullable Found detectInLines(List<Line> all, boolean isCsv, boolean mayWait) {
        List<Line> lines = all;
        byte[] delimiters = options.delimiter == 0 ? DELIMITERS : new byte[] {options.delimiter};
        Line top = lines.get(0);
        if (top.end - top.start == 5 && Text.startsWithIgnoreCase(bytes, top.start, top.end, "sep=")) {
            delimiters =
                    options.delimiter == 0 && bytes[top.end - 1] > 0 ? new byte[] {bytes[top.end - 1]} : delimiters;
            lines = lines.subList(1, lines.size());
        }
        if (!options.columns.isEmpty()) {
            return lines.isEmpty() ? null : withoutHeader(lines.get(0), delimiters);
        }
        Found fallback = null;
        for (Line line : lines) {
            if (!isCsv && Text.startsWithIgnoreCase(bytes, line.start, line.end, "{\"")) {
                return plain(InputFormat.JSONL);
            }
            Line names = withoutLabel(line);
            boolean isLabelled = names.start > line.start;
            if (!isLabelled && Asides.isAnnotation(bytes, line.start, line.end)) {
                continue;
            }
            Row row = bestRow(
                    names, isLabelled && options.delimiter == 0 ? DELIMITERS_OF_LOGS : delimiters, options.mentioned);
            if (row != null && (row.score > 0 || isLabelled) && line.number < Limits.HEADER_LINES) {
                return headed(line, row);
            }
            if (row != null && fallback == null && !row.cells.stream().allMatch(String::isBlank)) {
                fallback = headed(line, row);
            }
        }
        if (!isCsv && isLineProtocol(lines)) {
            return plain(InputFormat.INFLUX);
        }
        if (!isCsv && (hasExtension("jsonl") || hasExtension("ndjson"))) {
            return plain(InputFormat.JSONL);
        }
        if (widest > Limits.COLUMNS) {
            throw new InputException(file + " has " + widest + " columns, and the limit is " + Limits.COLUMNS + ".");
        }
        boolean moreCouldTell = all.get(all.size() - 1).number < Limits.HEADER_LINES - 1
                && (!options.mentioned.isEmpty() || (!isCsv && all.stream().allMatch(this::isComment)));
        return mayWait && moreCouldTell ? null : fallback;
    }

    private Found plain(InputFormat format) {
        return new Found(Layout.of(format, format == InputFormat.INFLUX ? List.of() : options.columns), origin, 0);
    }

    /** Whether the line is a record by itself, and not a list of records. */
    private boolean isArrayOfValues(Line line) {
        int first = Text.skipSpaces(bytes, Text.skipSpaces(bytes, line.start, line.end) + 1, line.end);
        return first < line.end
                && "{[".indexOf(bytes[first]) < 0
                && !JsonExtractor.names(bytes, line.start, line.end, List.of()).isEmpty();
    }

    private Found array(int bracket) {
        int lines = 0;
        for (int at = origin; at < bracket; at++) {
            lines += bytes[at] == '\n' ? 1 : 0;
        }
        return new Found(new Layout(InputFormat.JSON, (byte) 0, options.columns, true, false), bracket + 1, lines);
    }

    /** Whether the first line is that of a printed object, and not a record that was cut off. */
    private boolean spansLines(Line line) {
        int end = Text.trimEnd(bytes, line.start, line.end);
        boolean opensOnly = end - Text.skipSpaces(bytes, line.start, end) == 1;
        int next = line.next + (line.next < limit && bytes[line.next] == '\n' ? 1 : 0);
        return opensOnly || (bytes[end - 1] != '}' && next < limit && (bytes[next] == ' ' || bytes[next] == '\t'));
    }

    private boolean isLineProtocol(List<Line> lines) {
        return hasExtension("lp")
                || lines.stream()
                        .filter(line -> !isComment(line))
                        .limit(2)
                        .anyMatch(line -> !LineProtocolExtractor.names(bytes, line.start, line.end)
                                .isEmpty());
    }

    private boolean isComment(Line line) {
        return bytes[line.start] == '#';
    }

    private @Nullable Found withoutHeader(Line line, byte[] delimiters) {
        Row best = null;
        int width = options.columns.size();
        for (byte delimiter : delimiters) {
            Row row = split(line, delimiter, options.columns);
            // In 1;2,5;3,5 both fit, but a comma is the likelier to be part of a value.
            if (row != null
                    && (best == null
                            || (row.cells.size() == width && width > 1)
                            || (best.cells.size() != width && row.cells.size() > best.cells.size()))) {
                best = row;
            }
        }
        if (best == null) {
            return last ? new Found(Layout.csv(delimiters[0], options.columns), line.start, line.number) : null;
        }
        Layout layout = Layout.csv(best.delimiter, options.columns);
        boolean isHeader = best.score == width && best.cells.size() == width;
        return isHeader
                ? new Found(layout, best.next, line.number + best.lines)
                : new Found(layout, line.start, line.number);
    }

    /** Logs in the W3C's format put "#Fields:" before their header. */
    private Line withoutLabel(Line line) {
        int next = line.start + "#fields".length();
        boolean has = Text.startsWithIgnoreCase(bytes, line.start, line.end, "#fields")
                && next < line.end
                && (bytes[next] == ':' || bytes[next] == '\t');
        return has ? new Line(Text.skipSpaces(bytes, next + 1, line.end), line.end, line.next, line.number) : line;
    }

    /** Rows of units and the like are captions only if a row of values follows them, since a file can be all words. */
    private Found headed(Line line, Row header) {
        List<String> names = new ArrayList<>(header.cells);
        Found bare = new Found(Layout.csv(header.delimiter, header.cells), header.next, line.number + header.lines);
        int next = header.next;
        int lines = bare.lines;
        for (int captions = 0; captions <= MOST_CAPTIONS; captions++) {
            int start = next < limit && bytes[next - 1] == '\r' && bytes[next] == '\n' ? next + 1 : next;
            Row row = start < limit ? split(new Line(start, start, start, lines), header.delimiter, List.of()) : null;
            if (row == null || row.cells.stream().allMatch(String::isBlank)) {
                break;
            }
            if (row.cells.stream().anyMatch(LayoutDetector::isValue)) {
                Layout layout = new Layout(
                        InputFormat.CSV, header.delimiter, List.copyOf(names), false, isValue(row.cells.get(0)));
                return captions == 0 || isNamedValue(row, names) ? new Found(layout, next, lines, captions) : bare;
            }
            String first = names.get(0);
            if (row.cells.size() > 1
                    && row.cells.stream().skip(1).allMatch(String::isBlank)
                    && options.mentioned.stream().noneMatch(name -> Header.matches(first, name))) {
                names.set(0, row.cells.get(0));
            }
            next = row.next;
            lines += row.lines;
        }
        return bare;
    }

    /** Whether a column that the query names has a value in this row, or the query names none. */
    private boolean isNamedValue(Row row, List<String> names) {
        return options.mentioned.isEmpty()
                || IntStream.range(0, Math.min(names.size(), row.cells.size()))
                        .anyMatch(cell -> isValue(row.cells.get(cell))
                                && options.mentioned.stream().anyMatch(name -> Header.matches(names.get(cell), name)));
    }

    /** Whether it is a number or a time. */
    private static boolean isValue(String cell) {
        byte[] text = cell.strip().getBytes(StandardCharsets.UTF_8);
        NumberReader numbers = new NumberReader();
        return numbers.read(text, 0, text.length, (byte) '.')
                || numbers.read(text, 0, text.length, (byte) ',')
                || new TimeParser(new TimeZoneText(new ZoneOffsets(ZoneOffset.UTC)))
                                .parse(text, 0, text.length, (byte) 0)
                        != TimeParser.Outcome.UNREADABLE;
    }

    /** The reading of the line that finds the most of the names, and then the most cells. */
    private @Nullable Row bestRow(Line line, byte[] delimiters, List<String> names) {
        Row best = null;
        for (byte delimiter : delimiters) {
            Row row = split(line, delimiter, names);
            if (row != null
                    && (best == null
                            || row.score > best.score
                            || (row.score == best.score && row.cells.size() > best.cells.size()))) {
                best = row;
            }
        }
        return best;
    }

    private @Nullable Row split(Line line, byte delimiter, List<String> names) {
        CsvFramer framer = new CsvFramer(delimiter);
        int next = framer.frame(bytes, line.start, limit, last);
        widest = Math.max(widest, framer.cells);
        if (next == Framer.INCOMPLETE || framer.fault != null || framer.cells > Limits.COLUMNS) {
            return null;
        }
        byte[] copy = Arrays.copyOfRange(bytes, line.start, next);
        framer.frame(copy, 0, copy.length, true);
        framer.unescape(copy);
        List<String> cells = new ArrayList<>();
        for (int cell = 0; cell < framer.cells; cell++) {
            cells.add(Text.decode(copy, framer.starts[cell], framer.ends[cell]));
        }
        long score = names.stream()
                .filter(name -> cells.stream().anyMatch(cell -> Header.matches(cell, name)))
                .count();
        return new Row(delimiter, List.copyOf(cells), next, framer.lines, score);
    }

    /** The whole lines that are not blank, among the top ones or else the first, each numbered from 0. */
    private List<Line> topLines() {
        List<Line> lines = new ArrayList<>();
        Framer framer = new LineFramer(false);
        int at = origin;
        for (int number = 0; at < limit && (number < Limits.HEADER_LINES || lines.isEmpty()); number++) {
            int next = framer.frame(bytes, at, limit, last);
            if (next == Framer.INCOMPLETE) {
                break;
            }
            if (!framer.blank) {
                lines.add(new Line(at, framer.end, next, number));
            }
            at = next < limit && bytes[next - 1] == '\r' && bytes[next] == '\n' ? next + 1 : next;
        }
        return lines;
    }

    private void refuseBinary() {
        String kind = null;
        if (startsWith("PK\3\4") || startsWith("\u00D0\u00CF\u0011\u00E0")) {
            kind = "a workbook, or a zip archive inside another. Unpack it, or save it as CSV";
        } else if (startsWith("PAR1\u0015")) {
            kind = "Parquet, which is read only from a plain file, and in Java only with InputOptions.Builder.parquet";
        } else if (startsWith("BZh91AY")) {
            kind = "bzip2. Pipe it in with bzcat";
        } else if (hasManyZeros()) {
            kind = "not text. Inputs are CSV, JSON or line protocol, plain or in gzip, zstd, xz or zip";
        }
        if (kind != null) {
            throw new InputException(file + " is " + kind + ".");
        }
    }

    /** Text may have a stray zero byte in a value, but none in its first line. */
    private boolean hasManyZeros() {
        int zeros = 0;
        boolean firstLine = true;
        for (int at = 0; at < Math.min(limit, 512); at++) {
            firstLine &= bytes[at] != '\n' && bytes[at] != '\r';
            if (bytes[at] == 0 && (firstLine || ++zeros > 16)) {
                return true;
            }
        }
        return false;
    }

    private boolean startsWith(String latin1) {
        byte[] expected = latin1.getBytes(StandardCharsets.ISO_8859_1);
        return limit >= expected.length && Arrays.equals(bytes, 0, expected.length, expected, 0, expected.length);
    }

    private boolean hasExtension(String extension) {
        return file.toLowerCase(Locale.ROOT)
                .replaceFirst("\\.(gz|zst|xz|zip)$", "")
                .endsWith("." + extension);
    }
}
