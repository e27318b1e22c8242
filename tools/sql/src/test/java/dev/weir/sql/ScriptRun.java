package dev.weir.sql;

import dev.weir.Event;
import dev.weir.Expr;
import dev.weir.LookupTable;
import dev.weir.Row;
import dev.weir.Source;
import dev.weir.Weir;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Runs a script on the engine. An event is the name of its input and then its cells, between spaces; times are in
 * seconds, and quotes mark text. A row is written in the same way, with {@code @} before a time.
 */
final class ScriptRun {
    private static final long SECOND = 1_000_000_000;

    private final ScriptPlan plan;
    private final Map<String, List<String>> headers;
    private final Map<String, List<String>> rows = new LinkedHashMap<>();

    ScriptRun(ScriptPlan plan, Map<String, List<String>> headers) {
        this.plan = plan;
        this.headers = headers;
    }

    /** The rows and rejects of each query, by its name. The engine takes what has come whenever {@code cut} says so. */
    Map<String, List<String>> rows(List<String> events, Duration delay, BooleanSupplier cut) {
        Weir.Builder builder = Weir.builder(plan.streams())
                .clock(() -> 0)
                .waiting(Weir.Waiting.THREADLESS)
                .maxAhead(Duration.ofDays(36_500))
                .delay(delay);
        plan.streams().stream()
                .filter(stream -> !stream.isLookupTable())
                .forEach(stream -> builder.source("of " + stream.name(), stream));
        for (ScriptPlan.OfQuery result : plan.queries()) {
            List<String> own = new ArrayList<>();
            rows.put(result.target().name(), own);
            builder.query(
                    result.target().name(),
                    result.query(),
                    row -> own.add(describe(result, row)),
                    reject -> own.add("reject: " + reject.detail()));
        }
        try (Weir weir = builder.start()) {
            for (String event : events) {
                add(weir, List.of(event.split(" ", -1)));
                if (cut.getAsBoolean()) {
                    weir.drain();
                }
            }
            weir.end();
        }
        return rows;
    }

    private void add(Weir weir, List<String> words) {
        ScriptPlan.OfInput input = plan.inputs().stream()
                .filter(any -> any.stream().name().equals(words.get(0)))
                .findFirst()
                .orElseThrow();
        List<String> header = headers.getOrDefault(words.get(0), List.of());
        List<String> cells = words.subList(1, words.size());
        if (input.stream().isLookupTable()) {
            LookupTable table = weir.lookupTable(input.stream());
            fill(table.put(), input, header, cells);
            table.commit();
            return;
        }
        Source source = weir.source("of " + words.get(0));
        String time = input.timeColumn();
        fill(
                source.event(time == null ? 0 : Long.parseLong(cells.get(header.indexOf(time))) * SECOND),
                input,
                header,
                cells);
        source.commit();
    }

    private static void fill(Event event, ScriptPlan.OfInput input, List<String> header, List<String> cells) {
        for (SqlPlan.Field field : input.fields()) {
            String cell = cells.get(header.indexOf(field.column()));
            if (!cell.equals("null")) {
                set(event, field, cell);
            }
        }
        event.add();
    }

    private static void set(Event event, SqlPlan.Field field, String cell) {
        if (field.field() instanceof Expr.OfText text) {
            event.set(text, cell.replace("'", ""));
        } else if (field.field() instanceof Expr.OfDecimal decimal && cell.matches("-?[\\d.]+")) {
            BigDecimal number = new BigDecimal(cell);
            event.set(decimal, number.unscaledValue().longValueExact(), number.scale());
        } else if (field.field() instanceof Expr.OfBoolean bool && cell.matches("true|false")) {
            event.set(bool, Boolean.parseBoolean(cell));
        } else if (field.field() instanceof Expr.OfTimestamp time) {
            event.set(time, Long.parseLong(cell) * SECOND);
        } else if (!field.companion()) {
            event.bad(field.field(), cell.replace("'", ""));
        }
    }

    private static String describe(ScriptPlan.OfQuery result, Row row) {
        return result.outputs().stream().map(output -> describe(output, row)).collect(Collectors.joining(" "));
    }

    private static String describe(SqlPlan.Output output, Row row) {
        Object value = row.value(output.value());
        for (Expr companion : new Expr[] {output.number(), output.bool()}) {
            value = companion == null || row.isNull(companion) ? value : row.value(companion);
        }
        if (value instanceof Number number) {
            return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
        } else if (value instanceof Instant time) {
            return "@" + time.getEpochSecond();
        }
        return value instanceof String ? "'" + value + "'" : String.valueOf(value);
    }
}
