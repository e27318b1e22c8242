package dev.weir.internal.codec;

import dev.weir.internal.value.Times;
import dev.weir.internal.value.ZoneOffsets;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A zone's offsets, and the zones that a time's text can name. It allocates only on first meeting a name. For one thread. */
public final class TimeZoneText {
    /** Returned instead of an offset for a zone name that is not known. */
    public static final int UNKNOWN = Integer.MIN_VALUE;

    /** Returned instead of an offset for an abbreviation that several zones use, unless this zone is one. */
    public static final int AMBIGUOUS = UNKNOWN + 1;

    private static final String FIXED = """
   Z 0, UT 0, UTC 0, GMT 0, WET 0, WEST 60, CET 60, CEST 120, MET 60, MEST 120, MEZ 60, MESZ 120, EET 120, EEST 180, MSK 180,
   WAT 60, CAT 120, SAST 120, EAT 180, IDT 180, TRT 180, PKT 300, ICT 420, WIB 420, HKT 480, SGT 480, PHT 480, AWST 480, JST 540, KST 540,
   ACST 570, ACDT 630, AEST 600, AEDT 660, NZST 720, NZDT 780, HST -600, AKST -540, AKDT -480, PST -480, PDT -420, MST -420, MDT -360,
   CDT -300, EST -300, EDT -240, ADT -180, NST -210, NDT -150, BRT -180, ART -180""";
    private static final Set<String> SHARED = Set.of("AMT", "AST", "BST", "CST", "ECT", "GST", "IST", "SST");
    private static final int MOST_NAMES = 16;
    private static final int HOUR = 3600;

    /**
     * A zone name that has been seen. With a {@code region}, the offset is that region's. Otherwise it is
     * {@code seconds}, plus this zone's standard offset if {@code fromStandard}.
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record Name(
            byte[] text,
            int seconds,
            boolean fromStandard,
            @Nullable ZoneOffsets region) {}

    public final ZoneOffsets offsets;

    private final List<Name> met = new ArrayList<>();

    public TimeZoneText(ZoneOffsets offsets) {
        this.offsets = offsets;
    }

    /** The offset of a local time. As in {@code java.time}, one that is skipped or repeated has the offset from before the change. */
    public static int offsetOf(long localSecond, ZoneOffsets zone) {
        long local = Times.times(localSecond, Times.SECOND);
        long instant = zone.toInstant(local);
        boolean skipped = Times.plus(instant, zone.offsetNanosAt(instant)) > local;
        return (int) (zone.offsetNanosAt(skipped ? Times.minus(instant, 1) : instant) / Times.SECOND);
    }

    /** The offset that a name gives a local time. An abbreviation is a fixed offset, whatever the season. */
    public int offsetOf(long localSecond, byte[] text, int from, int to) {
        Name name = find(text, from, to);
        if (name.region != null) {
            return offsetOf(localSecond, name.region);
        }
        return name.seconds
                + (name.fromStandard
                        ? (int) (offsets.standardOffsetNanosAt(Times.times(localSecond, Times.SECOND)) / Times.SECOND)
                        : 0);
    }

    private Name find(byte[] text, int from, int to) {
        for (int i = 0; i < met.size(); i++) {
            if (Arrays.equals(met.get(i).text, 0, met.get(i).text.length, text, from, to)) {
                return met.get(i);
            }
        }
        if (met.size() == MOST_NAMES) {
            met.remove(0);
        }
        met.add(learn(Arrays.copyOfRange(text, from, to)));
        return met.get(met.size() - 1);
    }

    /** Resolves a new name. This zone's own abbreviations win over the table of fixed offsets. */
    private Name learn(byte[] text) {
        String name = new String(text, StandardCharsets.ISO_8859_1);
        if (name.contains("/")) {
            return new Name(
                    text,
                    UNKNOWN,
                    false,
                    ZoneId.getAvailableZoneIds().contains(name) ? new ZoneOffsets(ZoneId.of(name)) : null);
        }
        String upper = name.toUpperCase(Locale.ROOT);
        int fixed = Stream.of(FIXED.split(",\\s+"))
                .filter(entry -> entry.startsWith(upper + " "))
                .mapToInt(entry -> 60 * Integer.parseInt(entry.substring(upper.length() + 1)))
                .findFirst()
                .orElse(SHARED.contains(upper) ? AMBIGUOUS : UNKNOWN);
        if (fixed != 0 && !offsets.isFixed()) {
            TimeZone own = TimeZone.getTimeZone(offsets.id);
            if (upper.equals(own.getDisplayName(false, TimeZone.SHORT, Locale.US))) {
                return new Name(text, 0, true, null);
            }
            if (upper.equals(own.getDisplayName(true, TimeZone.SHORT, Locale.US))) {
                return new Name(text, own.useDaylightTime() ? own.getDSTSavings() / 1000 : HOUR, true, null);
            }
        }
        return new Name(text, fixed, false, null);
    }
}
