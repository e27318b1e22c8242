package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.QuerySnapshot;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.operator.Counters;
import dev.weir.internal.plan.Node;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.replication.Terms;
import dev.weir.internal.time.SourceState;
import dev.weir.internal.value.Decimal128;
import dev.weir.internal.value.Times;
import dev.weir.internal.value.Vector;
import dev.weir.journal.Journal;
import dev.weir.journal.JournalReader;
import dev.weir.journal.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Describes a store's contents as text. Text from the data is quoted, with its control characters escaped. */
public final class Inspector {
    private Inspector() {}

    public static String describe(Store store) throws IOException {
        StoredCatalog catalogs = StoredCatalog.read(store);
        Catalog catalog = catalogs.catalog();
        Journal journal = store.journal();
        StringBuilder text = new StringBuilder();
        text.append("journal: records ")
                .append(journal.firstSequence())
                .append(" to ")
                .append(journal.lastSequence());
        text.append(", ").append(journal.sizeBytes()).append(" bytes\n");

        Terms.find(store.snapshots())
                .ifPresent(terms ->
                        text.append((terms.isStandby() ? "standby" : "primary") + " in term " + terms.term() + "\n"));
        catalog.properties()
                .forEach((name, value) -> text.append((name + ": " + value)
                                .lines()
                                .map(Inspector::escape)
                                .collect(Collectors.joining("\n    ")))
                        .append('\n'));
        catalog.parts()
                .forEach((name, value) ->
                        text.append(escape(name + ": " + value)).append('\n'));
        for (StoredCatalog.Version version : catalogs.versions()) {
            version.changes()
                    .forEach(change -> text.append("change after record " + version.after() + ", at "
                                    + Times.instant(version.stamp()) + ": ")
                            .append(change.lines().map(Inspector::escape).collect(Collectors.joining("\n  ")))
                            .append('\n'));
        }
        for (Catalog.Query query : catalog.queries()) {
            String series = QuerySnapshot.series(query.id());
            for (long sequence : store.snapshots().list(series)) {
                describeSnapshot(store, series, sequence, text);
            }
        }
        return text.toString();
    }

    private static void describeSnapshot(Store store, String series, long sequence, StringBuilder text)
            throws IOException {
        text.append("snapshot ")
                .append(series)
                .append(" at record ")
                .append(sequence)
                .append(": ");
        if (!store.snapshots().isSound(series, sequence)) {
            text.append("damaged\n");
            return;
        }
        try (InputStream stream = store.snapshots().read(series, sequence)) {
            QuerySnapshot.Summary summary = QuerySnapshot.summarize(stream);
            Counters counters = summary.counters();
            text.append(counters.events)
                    .append(" events, ")
                    .append(counters.rows)
                    .append(" rows, ")
                    .append(counters.lastRejectNumber())
                    .append(" rejects\n");
            for (SourceState source :
                    summary.sources().values().stream().flatMap(List::stream).toList()) {
                text.append("  source ")
                        .append(quote(source.name))
                        .append(": ")
                        .append(source.events)
                        .append(" events, watermark ");
                text.append(source.watermark == Times.MINUS_INFINITY ? "none" : Times.instant(source.watermark));
                text.append(source.hasPosition ? ", offset " + source.position[0] : "");
                text.append(source.ended ? ", ended" : source.retired ? ", dropped" : source.idle ? ", idle" : "")
                        .append('\n');
            }
        }
    }

    public static void dump(Store store, Appendable out) throws IOException {
        JournalView records = new JournalView(StoredCatalog.read(store));
        try (JournalReader reader = store.journal().readFrom(store.journal().firstSequence())) {
            while (reader.next()) {
                RecordView record = records.read(reader.sequence(), reader.payload());
                Catalog.Stream stream = records.stream();
                out.append(reader.sequence() + " " + Times.instant(record.stamp) + " "
                        + record.kind.name().toLowerCase(Locale.ROOT));
                if (record.source != RecordKind.ALL_SOURCES) {
                    out.append(stream.name().isEmpty() ? "" : " stream=" + quote(stream.name()))
                            .append(" source=" + record.source);
                }
                out.append(body(record)).append('\n');
                for (int lane = 0; lane < record.count; lane++) {
                    out.append(event(stream.columns(), record, lane)).append('\n');
                }
            }
        }
    }

    private static String body(RecordView record) {
        return switch (record.kind) {
            case START, TICK, END -> "";
            case CATALOG ->
                " queries="
                        + escape(StoredCatalog.fromRecord(record).queries().stream()
                                .map(query -> query.id() + ":" + query.name())
                                .toList()
                                .toString());
            case SOURCE, CONTEXT -> " " + quote(record.text());
            case WATERMARK -> " " + Times.instant(record.number());
            case REPLACEMENT -> record.number() == 0 ? " begins" : " ends";
            case RETIREMENT -> record.number() == 0 ? " ends" : " begins";
            case EVENTS -> " count=" + record.count + (record.hasPosition() ? " offset=" + record.position[0] : "");
        };
    }

    private static String event(List<Node.Field> columns, RecordView record, int lane) {
        record.decodeRest();
        StringBuilder text = new StringBuilder(" ");
        if (record.isMalformed(lane)) {
            text.append(" malformed ").append(quote(record.malformation(lane)));
        }
        for (Node.Field column : columns) {
            if (!record.isMalformed(lane) && !column.equals(Node.Field.PROCESSING_TIME)) {
                text.append(' ')
                        .append(escape(column.name()))
                        .append('=')
                        .append(value(record.columns[column.index()], lane));
            }
        }
        if (record.hasRaw()) {
            text.append(" line=").append(record.line(lane)).append(" raw=").append(value(record.raw(), lane));
        }
        return text.toString();
    }

    private static String value(Vector column, int lane) {
        if (!column.isPresent(lane)) {
            return column.states[lane] == Vector.BAD ? "bad" : "null";
        }
        return switch (column.type) {
            case INTEGER -> Long.toString(column.values[lane]);
            case DECIMAL -> new Decimal128().set(column, lane).toBigDecimal().toPlainString();
            case DOUBLE -> Double.toString(column.getDouble(lane));
            case TEXT ->
                quote(new String(
                        column.bytes, column.textOffset(lane), column.textLength(lane), StandardCharsets.UTF_8));
            case BOOLEAN -> Boolean.toString(column.values[lane] != 0);
            case TIMESTAMP -> Times.instant(column.values[lane]).toString();
        };
    }

    private static String quote(String text) {
        return '"' + escape(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        text.chars()
                .forEach(c -> escaped.append(
                        Character.isISOControl(c) ? String.format(Locale.ROOT, "\\u%04x", c) : (char) c));
        return escaped.toString();
    }
}
