package dev.weir.formats.internal.csv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The names of a CSV file's columns. */
public final class Header {
    /** Trimmed, and made distinct. */
    public final List<String> names = new ArrayList<>();

    private final List<String> cells;

    public Header(List<String> cells) {
        this.cells = cells;
        Map<String, Integer> counts = new HashMap<>();
        cells.forEach(cell -> counts.merge(trim(cell), 1, Integer::sum));
        Set<String> taken = new HashSet<>(counts.keySet());
        Map<String, Integer> numbered = new HashMap<>();
        for (String cell : cells) {
            String name = trim(cell);
            if (name.isEmpty() || counts.getOrDefault(name, 0) > 1) {
                name = name.isEmpty()
                        ? "column" + (names.size() + 1)
                        : name + "_" + numbered.merge(name, 1, Integer::sum);
                while (!taken.add(name)) {
                    name += "_";
                }
            }
            names.add(name);
        }
    }

    public static boolean matches(String cell, String name) {
        return trim(cell).equalsIgnoreCase(trim(name));
    }

    /** Whether these distinct names came from a header that repeated this one. */
    public static boolean isRepeated(List<String> names, String name) {
        return names.stream().anyMatch(other -> matches(other, trim(name) + "_1"))
                && names.stream().anyMatch(other -> matches(other, trim(name) + "_2"));
    }

    /** The places of the columns that fit the name best. */
    public int[] find(String name) {
        List<IntPredicate> tests = List.of(
                place -> names.get(place).equals(name),
                place -> trim(cells.get(place)).equals(name),
                place -> matches(cells.get(place), name) || matches(names.get(place), name));
        for (IntPredicate test : tests) {
            int[] places = IntStream.range(0, cells.size()).filter(test).toArray();
            if (places.length > 0) {
                return places;
            }
        }
        return new int[0];
    }

    /** Whether a space follows every delimiter, so that the spaces around cells are layout and not text. */
    boolean isPadded() {
        return cells.size() > 1 && cells.stream().skip(1).allMatch(cell -> cell.startsWith(" "));
    }

    /** The columns up to the last that has a name. */
    int namedWidth() {
        int width = cells.size();
        while (width > 1 && trim(cells.get(width - 1)).isEmpty()) {
            width--;
        }
        return width;
    }

    private static String trim(String name) {
        return name.replace('\u00A0', ' ').strip();
    }
}
