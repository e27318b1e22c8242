package dev.weir.sql;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds a name among others. */
final class Names {
    private static final int SUGGESTIONS = 5;
    private static final int COMPARED_CHARS = 100;

    private Names() {}

    /** The places of the names that match exactly, or else of those that do but for case and surrounding spaces. */
    static int[] matching(String name, List<String> names) {
        int[] exact = IntStream.range(0, names.size())
                .filter(i -> names.get(i).equals(name))
                .toArray();
        return exact.length > 0
                ? exact
                : IntStream.range(0, names.size())
                        .filter(i -> names.get(i).strip().equalsIgnoreCase(name.strip()))
                        .toArray();
    }

    /** The few names that are most like this one, as a query would write them. */
    static String nearest(String name, List<String> names) {
        record Candidate(String name, int distance) {}
        return names.stream()
                .distinct()
                .map(other -> new Candidate(other, distance(folded(name), folded(other))))
                .sorted(Comparator.comparingInt(Candidate::distance))
                .limit(SUGGESTIONS)
                .map(candidate -> quoted(candidate.name()))
                .collect(Collectors.joining(", "));
    }

    static String quoted(String name) {
        return name.matches("[\\p{L}_][\\p{L}\\d_]*")
                ? name
                : '"' + name.replace("\"", "\"\"").replaceAll("\\p{Cc}", "?") + '"';
    }

    private static String folded(String name) {
        return name.substring(0, Math.min(name.length(), COMPARED_CHARS))
                .strip()
                .toLowerCase(Locale.ROOT);
    }

    /** Levenshtein's, except that a name which holds the other counts as near. */
    private static int distance(String a, String b) {
        int[] row = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= b.length(); j++) {
                int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        boolean holds = Math.min(a.length(), b.length()) > 2 && (a.contains(b) || b.contains(a));
        return holds ? Math.min(row[b.length()], 1) : row[b.length()];
    }
}
