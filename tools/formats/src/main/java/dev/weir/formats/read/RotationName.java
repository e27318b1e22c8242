package dev.weir.formats.read;

import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a rotation's name says of its age. Only names of one scheme can be compared.
 *
 * @param stem the name without the extension of a compressor
 * @param isSuffixed true for app.log.1, and false for app.1.log, which may as well be a file in its own right
 * @param rank sorts the names of one scheme from oldest to newest
 */
record RotationName(String name, String stem, boolean isSuffixed, String scheme, String rank) {
    static final Comparator<RotationName> OLDEST_FIRST =
            Comparator.comparing(RotationName::scheme).thenComparing(RotationName::rank);

    private static final String NUMBERED = "numbered";
    private static final int GREATEST_NUMBER = 99_999;
    private static final Pattern COMPRESSED = Pattern.compile("\\.(gz|zst|xz)$");
    private static final Pattern STAMP = Pattern.compile("[.\\-_](\\d+([.\\-_T]+\\d+)*)");
    private static final Pattern SEPARATORS = Pattern.compile("\\D+");

    /** A date that begins with its year, or an epoch in seconds or milliseconds. A time or a counter may follow. */
    private static final Pattern DATE = Pattern.compile("((19|20)(\\d\\d){1,6}|\\d{10}|\\d{13})(\\D+\\d+)*");

    static RotationName of(String name, String base) {
        String stem = COMPRESSED.matcher(name).replaceFirst("");
        boolean isSuffixed = Folder.isRotation(name, base);
        Matcher added = STAMP.matcher(name.substring((isSuffixed ? base : Folder.stemOf(base)).length()));
        String stamp = added.lookingAt() ? added.group(1) : "";
        if (DATE.matcher(stamp).matches()) {
            String[] numbers = SEPARATORS.split(stamp, -1);
            String scheme = "dated " + numbers[0].length() + " " + numbers.length;
            return new RotationName(name, stem, isSuffixed, scheme, sortable(stamp));
        }
        if (stamp.matches("\\d{1,5}")) {
            String rank = sortable(Integer.toString(GREATEST_NUMBER - Integer.parseInt(stamp)));
            return new RotationName(name, stem, isSuffixed, NUMBERED, rank);
        }
        return new RotationName(name, stem, isSuffixed, stem, "");
    }

    boolean isNumbered() {
        return scheme.equals(NUMBERED);
    }

    /** False both ways round if the names do not tell. */
    boolean isBefore(RotationName other) {
        return scheme.equals(other.scheme) && rank.compareTo(other.rank) < 0;
    }

    /** Puts each number's length before it, so that 9 sorts before 10. */
    private static String sortable(String numbers) {
        return SEPARATORS
                .splitAsStream(numbers)
                .map(number -> (char) number.length() + number)
                .collect(Collectors.joining());
    }
}
