package dev.weir.panel;

import dev.weir.Expr;
import dev.weir.Query;
import dev.weir.Row;
import dev.weir.internal.codec.TimePrinter;
import dev.weir.internal.value.ZoneOffsets;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values as the page shows them, and keys as a user types them. Null is empty. */
final class Cells {
    private Cells() {}

    /** As the command line prints it. */
    static String text(Row row, Expr column, ZoneId zone) {
        if (column instanceof Expr.OfDouble real && !row.isNull(real)) {
            StringBuilder digits = new StringBuilder();
            row.appendTo(real, digits);
            return digits.toString();
        }
        return text(row.value(column), zone);
    }

    static String text(@Nullable Object value, ZoneId zone) {
        if (value instanceof Instant time) {
            TimePrinter printer = new TimePrinter(new ZoneOffsets(zone));
            return new String(
                    printer.text,
                    0,
                    printer.print(ChronoUnit.NANOS.between(Instant.EPOCH, time)),
                    StandardCharsets.US_ASCII);
        }
        return value == null ? "" : value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }

    static List<@Nullable Object> key(Query query, List<String> texts) {
        if (texts.size() != query.keys().size()) {
            throw new Refusal(Refusal.BAD_REQUEST, "a key has one value for each of " + query.keys());
        }
        List<@Nullable Object> key = new ArrayList<>();
        for (int i = 0; i < texts.size(); i++) {
            Expr column = query.keys().get(i);
            try {
                key.add(texts.get(i).isEmpty() ? null : value(column, texts.get(i)));
            } catch (IllegalArgumentException | DateTimeException e) {
                throw new Refusal(Refusal.BAD_REQUEST, "'" + texts.get(i) + "' cannot be a value of " + column.name());
            }
        }
        return key;
    }

    private static Object value(Expr column, String text) {
        if (column instanceof Expr.OfInteger) {
            return Long.valueOf(text.strip());
        } else if (column instanceof Expr.OfDecimal) {
            return new BigDecimal(text.strip());
        } else if (column instanceof Expr.OfDouble) {
            return Double.valueOf(text);
        } else if (column instanceof Expr.OfTimestamp) {
            return OffsetDateTime.parse(text.strip()).toInstant();
        } else if (column instanceof Expr.OfBoolean) {
            return truth(text.strip());
        }
        return text;
    }

    private static boolean truth(String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw new IllegalArgumentException("neither true nor false");
        }
        return text.equals("true");
    }
}
