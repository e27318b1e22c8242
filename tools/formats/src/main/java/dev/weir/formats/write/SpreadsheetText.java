package dev.weir.formats.write;

/** Knows which text a spreadsheet would not show as it is. */
final class SpreadsheetText {
    /** With the full-width forms, which East Asian versions take alike. */
    private static final String FORMULA_STARTS = "=+-@＝＋－＠";

    private static final int EXACT_DIGITS = 15;

    private SpreadsheetText() {}

    /** Whether it would be run as a formula, or be taken for a number and lose digits, as 007 and 12E3 would. */
    static boolean wouldChange(OutputBuffer text) {
        int start = at(text, 0) == '-' ? 1 : 0;
        int whole = afterDigits(text, start);
        if (whole > start) {
            int end = at(text, whole) == '.' ? afterDigits(text, whole + 1) : whole;
            if (end == text.length()) {
                return whole - start > EXACT_DIGITS || (whole - start > 1 && at(text, start) == '0');
            }
            boolean exponent = at(text, whole) == 'e' || at(text, whole) == 'E';
            if (exponent && whole + 1 < text.length() && afterDigits(text, whole + 1) == text.length()) {
                return true;
            }
        }
        return startsFormula(text);
    }

    private static boolean startsFormula(OutputBuffer text) {
        for (int i = 0; i < text.length(); i += CodePoints.length(text.at(i))) {
            int c = CodePoints.at(text, i);
            if (Character.isISOControl(c) || FORMULA_STARTS.indexOf(c) >= 0) {
                return true;
            }
            if (!Character.isSpaceChar(c) && Character.getType(c) != Character.FORMAT) {
                return false;
            }
        }
        return false;
    }

    private static int afterDigits(OutputBuffer text, int from) {
        int index = from;
        while (at(text, index) >= '0' && at(text, index) <= '9') {
            index++;
        }
        return index;
    }

    private static int at(OutputBuffer text, int index) {
        return index < text.length() ? text.at(index) : -1;
    }
}
