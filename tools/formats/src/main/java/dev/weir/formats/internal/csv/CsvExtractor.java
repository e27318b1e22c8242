package dev.weir.formats.internal.csv;

import dev.weir.formats.internal.record.Extractor;
import dev.weir.formats.internal.record.Framer;
import dev.weir.formats.internal.record.RecordBlock;
import dev.weir.formats.internal.text.Limits;
import dev.weir.formats.internal.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Picks cells by their place in the header. If a name matches several columns, their values must agree. */
public final class CsvExtractor extends Extractor {
    private final CsvFramer ownFramer;
    private final Header header;
    private final int[] places;
    private final int[][] allPlaces;
    private final boolean hasRepeats;
    private final boolean padded;
    private final byte delimiter;
    private final int width;
    private final int leastCells;
    private byte[] unescaped = {};

    /** Every one of the {@code columns} must be among the header's {@code cells}. */
    public CsvExtractor(byte delimiter, List<String> cells, List<String> columns) {
        super(columns);
        header = new Header(cells);
        this.delimiter = delimiter;
        ownFramer = new CsvFramer(delimiter);
        padded = header.isPadded();
        width = cells.size();
        leastCells = header.namedWidth();
        places = new int[columns.size()];
        allPlaces = new int[columns.size()][];
        boolean repeats = false;
        for (int i = 0; i < places.length; i++) {
            allPlaces[i] = header.find(columns.get(i));

            places[i] = allPlaces[i][0];
            repeats |= allPlaces[i].length > 1;
        }
        hasRepeats = repeats;
        Arrays.fill(seen, true);
    }

    @Override
    @Nullable
    public String extractAlone(byte[] record, int from, int to) {
        int next = ownFramer.frame(record, from, to, true);
        if (ownFramer.fault == null && Text.skipSpaces(record, next, to) < to) {
            return "the record has more than one row";
        }
        return extract(record, ownFramer);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    public String extract(byte[] buffer, Framer record) {
        CsvFramer row = (CsvFramer) record;
        if (row.fault != null) {
            return row.fault;
        }
        if (row.cells != width && !fits(buffer, row)) {
            return "the row has " + row.cells + (row.cells == 1 ? " cell" : " cells") + " where the header has "
                    + width;
        }
        byte[] source = buffer;
        if (row.hasEscapes) {
            source = unescape(buffer, row.start, row.end);
            row = ownFramer;
        }
        if (bytes != source) { // spares the collector's write barrier
            bytes = source;
        }
        for (int i = 0; i < places.length; i++) {
            int place = places[i];
            int from = place < row.cells ? row.starts[place] : 0;
            int to = place < row.cells ? row.ends[place] : 0;
            if (padded) {
                from = Text.skipSpaces(source, from, to);
                to = Text.trimEnd(source, from, to);
            }
            starts[i] = from;
            ends[i] = to;
            types[i] = from == to ? NULL : STRING;
        }
        if (hasRepeats) {
            compareRepeats(row);
        }
        return null;
    }

    /** Null if the rows have to be taken one by one, since cells of the same name must be compared. */
    @Nullable
    public PlainRows newPlainRows(int mostRows, Asides asides) {
        return hasRepeats || width > Limits.COLUMNS ? null : new PlainRows(delimiter, width, mostRows, asides);
    }

    /** Adds the rows that were just found to a block. */
    public void extract(byte[] buffer, PlainRows rows, int count, RecordBlock block) {
        int first = block.addLanes(count);
        for (int column = 0; column < places.length; column++) {
            extractColumn(buffer, rows, column, block, first);
        }
    }

    private void extractColumn(byte[] buffer, PlainRows rows, int column, RecordBlock block, int first) {
        int place = places[column];
        byte[] valueTypes = block.types[column];
        int[] valueStarts = block.starts[column];
        int[] valueEnds = block.ends[column];
        for (int lane = first; lane < block.count; lane++) {
            int from = rows.cellStart(lane - first, place);
            int to = rows.cellEnd(lane - first, place);
            if (padded) {
                from = Text.skipSpaces(buffer, from, to);
                to = Text.trimEnd(buffer, from, to);
            }
            valueStarts[lane] = from;
            valueEnds[lane] = to;
            valueTypes[lane] = from == to ? NULL : STRING;
        }
    }

    @Override
    public String conflict(int column) {
        return super.conflict(column) + "; name one of "
                + Arrays.stream(allPlaces[column]).mapToObj(header.names::get).collect(Collectors.joining(", "));
    }

    private boolean fits(byte[] buffer, CsvFramer row) {
        for (int cell = width; cell < Math.min(row.cells, Limits.COLUMNS); cell++) {
            if (!row.isEmpty(buffer, cell)) {
                return false;
            }
        }
        return row.cells >= leastCells;
    }

    /** Frames a copy of the row and undoubles its quotes, since the record must stay as it came. */
    private byte[] unescape(byte[] buffer, int from, int to) {
        int length = to - from;
        if (unescaped.length < length) {
            unescaped = new byte[length + length / 2];
        }
        System.arraycopy(buffer, from, unescaped, 0, length);
        ownFramer.frame(unescaped, 0, length, true);
        ownFramer.unescape(unescaped);
        return unescaped;
    }

    private void compareRepeats(CsvFramer row) {
        for (int i = 0; i < places.length; i++) {
            int first = places[i];
            for (int other : allPlaces[i]) {
                if (other != first
                        && other < row.cells
                        && !Arrays.equals(
                                bytes, row.starts[first], row.ends[first], bytes, row.starts[other], row.ends[other])) {
                    types[i] = CONFLICT;
                }
            }
        }
    }
}
