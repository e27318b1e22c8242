package dev.weir.formats.read;

import java.util.function.Consumer;

/** A value can be read in two ways, and its column has not shown which. Later records may settle it. */
final class Ambiguity extends RuntimeException {
    enum Kind {
        DATE_ORDER,
        /** As in 1.234. */
        POINT,
        /** As in 1,234. */
        COMMA
    }

    final Kind kind;
    final String column;
    private final String value;
    private final transient Habits habits;

    Ambiguity(Kind kind, String column, String value, Habits habits) {
        super(null, null, false, false);
        this.kind = kind;
        this.column = column;
        this.value = value;
        this.habits = habits;
    }

    /** Teaches the column its habit, or refuses. */
    void settle(Layout layout, Consumer<Survey> showRecordsAhead, String place) {
        Survey survey = new Survey(kind == Kind.DATE_ORDER, column);
        showRecordsAhead.accept(survey);
        String found = place + ": column " + column + " has " + value;
        if (kind == Kind.DATE_ORDER) {
            if (survey.verdict == 0) {
                throw new InputException(found + ", in which day and month could be swapped. Say which with"
                        + " --time-format, such as 'dd/MM/yyyy HH:mm:ss' or 'MM/dd/yyyy HH:mm:ss'.");
            }
            habits.learnDateOrder(survey.verdict);
            return;
        }
        byte mark = survey.verdict != 0 ? survey.verdict : likelyMark(layout.delimiter(), survey);
        if (mark == 0) {
            throw new InputException(found + ", which could be a fraction or thousands. Say which with"
                    + " --decimal-mark . or --decimal-mark ,");
        }
        habits.learnDecimalMark(mark);
    }

    private byte likelyMark(byte delimiter, Survey others) {
        if (delimiter == ',') {
            return '.';
        }
        if (kind == Kind.POINT) {
            return (byte) (others.sawComma ? 0 : '.');
        }
        if (others.sawPoint != others.sawComma) {
            return (byte) (others.sawPoint ? '.' : ',');
        }
        return (byte) (delimiter == ';' && !others.sawPoint ? ',' : 0);
    }
}
