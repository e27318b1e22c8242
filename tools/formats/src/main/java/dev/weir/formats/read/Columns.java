package dev.weir.formats.read;

import dev.weir.formats.internal.csv.Header;
import java.util.List;
import java.util.Optional;

/**
 * The columns of an input.
 *
 * @param file the file in which they were found
 * @param names for CSV the header, trimmed, where an unnamed third column is {@code column3} and a repeated {@code v}
 *     is {@code v_1} and {@code v_2}; otherwise the top-level fields of the first records, in order of appearance
 */
public record Columns(String file, InputFormat format, List<String> names) {
    public Columns {
        names = List.copyOf(names);
    }

    /**
     * The columns that a source's context describes, or nothing if it describes none. Only CSV has its
     * names there.
     */
    public static Optional<Columns> ofContext(String context) {
        return Context.parse(context)
                .filter(Context::hasLayout)
                .map(parsed -> parsed.layout().columns(parsed.file()));
    }

    /** Whether there can be no other columns, as in CSV. */
    public boolean isComplete() {
        return format == InputFormat.CSV || format == InputFormat.LINES;
    }

    /**
     * The name in {@link #names} that a {@link Binding} would take for this one. A name that fits several columns stays
     * as it is: its value is theirs where they agree, and bad elsewhere.
     */
    public Optional<String> resolve(String name) {
        if (!isComplete()) {
            return names.contains(name) ? Optional.of(name) : Optional.empty();
        }
        int[] places = new Header(names).find(name);
        if (places.length == 1) {
            return Optional.of(names.get(places[0]));
        }
        return places.length > 1 || Header.isRepeated(names, name) ? Optional.of(name) : Optional.empty();
    }
}
