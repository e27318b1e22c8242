package dev.weir.formats.write;

import dev.weir.Reject;
import java.util.Locale;
import java.util.function.Function;

/** A reject as a line of JSON. */
record RejectEncoder(Function<Reject, String> source, boolean namesQuery) implements Encoder<Reject> {
    @Override
    public void add(Reject reject, OutputBuffer out) {
        if (namesQuery) {
            beginLine(reject.query(), out);
            out.addAscii(Long.toString(reject.number()));
        }
        field(
                namesQuery ? ",\"reason\":" : "{\"reason\":",
                reject.reason().name().toLowerCase(Locale.ROOT),
                out);
        field(",\"source\":", source.apply(reject), out);
        out.addAscii(",\"line\":" + reject.line());
        field(",\"detail\":", reject.detail(), out);
        field(",\"record\":", reject.raw(), out);
        out.addAscii("}\n");
    }

    /** All that comes before the number, in a line that names its query. */
    static void beginLine(String query, OutputBuffer out) {
        field("{\"query\":", query, out);
        out.addAscii(",\"number\":");
    }

    private static void field(String prefix, String value, OutputBuffer out) {
        out.addAscii(prefix);
        JsonEncoder.string(OutputBuffer.of(value), out);
    }
}
