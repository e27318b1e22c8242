package dev.weir.formats.internal.csv;

import dev.weir.formats.internal.text.Text;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the rows of a CSV file that are not records: a repeated header, an annotation, or a last row of totals.
 */
public final class Asides {
    static final String TOTAL = "a last row of totals";
    private static final String[] ANNOTATIONS = {
        "#group",
        "#datatype",
        "#default",
        "#fields",
        "#software:",
        "#version:",
        "#date:",
        "#remark:",
        "#types\t",
        "#close\t"
    };
    private static final String[] TOTALS = {"total", "totals", "total:", "grand total", "sum", "summe", "gesamt"};
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

    private final byte[][] header;
    private final byte[] plainHeader;
    private final boolean beginsWithValue;

    public Asides(byte delimiter, List<String> cells, boolean beginsWithValue) {
        this.beginsWithValue = beginsWithValue;
        header = cells.stream()
                .map(cell -> cell.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        plainHeader = String.join(Character.toString(delimiter), cells).getBytes(StandardCharsets.UTF_8);
    }

    /**
     * A quick test of a row that has no quotes, with false positives. A row near the limit may be the last, of totals.
     */
    boolean mayBe(byte[] bytes, int from, int to, int limit) {
        return bytes[from] == '#'
                || bytes[from] == BYTE_ORDER_MARK[0]
                || limit - to < Long.BYTES
                || (to - from == plainHeader.length
                        && bytes[from] == plainHeader[0]
                        && Arrays.equals(bytes, from, to, plainHeader, 0, plainHeader.length));
    }

    /** Describes the row, or returns null if it is a record. The caller checks that a row of totals is the last. */
    @Nullable
    String kindOf(byte[] bytes, CsvFramer row) {
        if (bytes[row.start] == '#' && isAnnotation(bytes, row.start, row.end)) {
            return "an annotation";
        }
        return row.cells == 0 ? null : isHeader(bytes, row) ? "the header again" : isTotal(bytes, row) ? TOTAL : null;
    }

    public static boolean isAnnotation(byte[] bytes, int from, int to) {
        for (String word : ANNOTATIONS) {
            int next = from + word.length();
            if (Text.startsWithIgnoreCase(bytes, from, to, word)
                    && (next == to || !Character.isLetter(bytes[next - 1]) || ",;:\t ".indexOf(bytes[next]) >= 0)) {
                return true;
            }
        }
        return false;
    }

    /** Skips a byte order mark, since in concatenated files each repeated header can have one. */
    private boolean isHeader(byte[] bytes, CsvFramer row) {
        boolean same = row.cells == header.length;
        for (int cell = 0; same && cell < header.length; cell++) {
            int from = row.starts[cell];
            from += cell == 0 && row.ends[0] - from >= 3 && Arrays.equals(bytes, from, from + 3, BYTE_ORDER_MARK, 0, 3)
                    ? 3
                    : 0;
            same = Arrays.equals(bytes, from, row.ends[cell], header[cell], 0, header[cell].length);
        }
        return same;
    }

    private boolean isTotal(byte[] bytes, CsvFramer row) {
        int from = Text.skipSpaces(bytes, row.starts[0], row.ends[0]);
        int to = Text.trimEnd(bytes, from, row.ends[0]);
        for (int i = 0; beginsWithValue && i < TOTALS.length; i++) {
            if (Text.equalsIgnoreCase(bytes, from, to, TOTALS[i])) {
                return true;
            }
        }
        return false;
    }
}
