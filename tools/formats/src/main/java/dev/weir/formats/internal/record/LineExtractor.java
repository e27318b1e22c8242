package dev.weir.formats.internal.record;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a whole line as its one column. */
public final class LineExtractor extends Extractor {
    public LineExtractor(List<String> columns) {
        super(columns);
    }

    @Override
    @Nullable
    public String extractAlone(byte[] record, int from, int to) {
        bytes = record;
        for (int column = 0; column < types.length; column++) {
            set(column, STRING, from, to);
        }
        return null;
    }
}
