package dev.weir.formats.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.EventBatch;
import dev.weir.Expr;
import dev.weir.Expressions;
import dev.weir.Query;
import dev.weir.Reject;
import dev.weir.Row;
import dev.weir.Schema;
import dev.weir.Source;
import dev.weir.Weir;
import dev.weir.formats.read.InputOptions.Mode;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** Feeds a real engine from columns t, k and v, and keeps its rows as "time k v" and its rejects. */
final class Reading {
    final List<String> rows = new CopyOnWriteArrayList<>();
    final List<String> rejects = new CopyOnWriteArrayList<>();
    final List<String> warnings = new CopyOnWriteArrayList<>();
    final InputOptions.Builder options =
            InputOptions.builder().mentioned(List.of("t", "k", "v")).onWarning(warnings::add);
    boolean ended;
    List<String> missing;
    volatile Inputs inputs;

    private final Schema.Builder fields = Schema.builder();
    private final Expr.OfText key = fields.text("k");
    private final Expr.OfDecimal value = fields.decimal("v");
    private Path state;
    private long eventsUntilAction = -1;
    private Executable action;

    Reading state(Path directory) {
        state = directory;
        return this;
    }

    Reading stopAfter(long events) {
        eventsUntilAction = events;
        action = () -> inputs.stop();
        return this;
    }

    Reading atFirstEvent(Executable change) {
        eventsUntilAction = 1;
        action = change;
        return this;
    }

    /** Leaves a state whose source has this context and no event. */
    void journalContext(Object name, String context) {
        try (Weir weir = engine().source(name.toString()).journal(state).start()) {
            weir.source(name.toString()).context(context);
        }
    }

    Reading mode(Mode mode) {
        options.mode(mode);
        return this;
    }

    Reading with(Consumer<InputOptions.Builder> change) {
        change.accept(options);
        return this;
    }

    Reading read(Object... names) {
        try (Inputs opened = Inputs.open(Stream.of(names).map(Object::toString).toList(), options.build())) {
            inputs = opened;
            opened.columns();
            Weir.Builder builder = engine();
            opened.sourceNames().forEach(builder::source);
            try (Weir weir = (state == null ? builder : builder.journal(state)).start()) {
                opened.feed(name -> counting(weir.source(name)), binding("k", "v"));
                missing = opened.missingFields();
                ended = weir.hasEnded();
            }
        }
        return this;
    }

    Reading replay(String keyColumn, String valueColumn) {
        engine().replay(state, RecordParser.reparser(options.build(), binding(keyColumn, valueColumn)));
        return this;
    }

    CompletableFuture<Reading> start(Object... names) {
        return CompletableFuture.supplyAsync(() -> read(names), task -> new Thread(task).start());
    }

    List<String> keys() {
        return rows.stream().map(row -> row.split(" ", -1)[1]).toList();
    }

    void awaitKeys(String... expected) throws InterruptedException {
        await(() -> rows.size() >= expected.length);
        assertThat(keys()).containsExactly(expected);
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        for (int i = 0; i < 6000 && !condition.getAsBoolean(); i++) {
            Thread.sleep(5);
        }
    }

    /** Passes every call on, and runs the action when its time has come. */
    private Source counting(Source real) {
        if (eventsUntilAction < 0) {
            return real;
        }
        return (Source) Proxy.newProxyInstance(
                Source.class.getClassLoader(), new Class<?>[] {Source.class}, (proxy, method, arguments) -> {
                    long before = eventsUntilAction;
                    if (method.getName().equals("event")) {
                        eventsUntilAction--;
                    } else if (method.getName().equals("append")) {
                        eventsUntilAction -= ((EventBatch) arguments[0]).size();
                    }
                    if (before > 0 && eventsUntilAction <= 0) {
                        action.execute();
                    }
                    return method.invoke(real, arguments);
                });
    }

    private Binding binding(String keyColumn, String valueColumn) {
        return Binding.builder()
                .schema(fields.build())
                .time("t")
                .field(key, keyColumn)
                .field(value, valueColumn)
                .build();
    }

    private Weir.Builder engine() {
        Query query = Query.builder().select(Expressions.eventTime(), key, value);
        return Weir.builder(fields.build())
                .noMaxAhead()
                .query("q", query, row -> rows.add(describe(row)))
                .onReject(reject -> rejects.add(describe(reject)));
    }

    private String describe(Row row) {
        String number = row.isNull(value)
                ? null
                : row.get(value).toBigDecimal().stripTrailingZeros().toPlainString();
        return Instant.EPOCH.plusNanos(row.get(Expressions.eventTime())) + " " + row.get(key) + " " + number;
    }

    private static String describe(Reject reject) {
        Path file = Path.of(Inputs.fileName(reject.context(), reject.source())).getFileName();
        return file + ":" + reject.line() + " " + reject.reason() + " " + reject.detail() + " <" + reject.raw() + ">";
    }
}
