package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.operator.Scan;
import dev.weir.internal.operator.Scans;
import dev.weir.internal.plan.Node;
import dev.weir.internal.record.FieldCopier;
import dev.weir.internal.record.RecordKind;
import dev.weir.internal.record.RecordView;
import dev.weir.internal.record.Rewriter;
import dev.weir.internal.time.SourceState;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Plays records in order to one graph, each in the graph's schema and under the rules for time that held for it. */
final class HistoryCursor {
    /** A stream whose records must be rewritten. It is reparsed if it can be, and has to be. */
    private record Rewritten(
            Scan scan,
            RecordView stored,
            Rewriter copier,
            @Nullable Rewriter reparser) {}

    private final StreamHistory history;
    private final Scans scans;
    private final Consumer<byte[]> player;
    private Rewritten[] rewritten = new Rewritten[0];
    private long sameThrough;

    HistoryCursor(StreamHistory history, Scans scans, Consumer<byte[]> player) {
        this.history = history;
        this.scans = scans;
        this.player = player;
    }

    void play(long sequence, byte[] record) {
        if (sequence > sameThrough) {
            enter(sequence);
        }
        for (Rewritten stream : rewritten) {
            RecordView view = stream.stored;
            view.readHeader(record);
            if (view.kind == RecordKind.EVENTS && view.stream == stream.scan.stream.id()) {
                view.readBody();
                SourceState source = stream.scan.watermarks.sources().get(view.source);
                boolean reparses = view.hasRaw() || history.alwaysReparses();
                (reparses && stream.reparser != null ? stream.reparser : stream.copier)
                        .rewrite(view, source.name, source.context, player);
                return;
            }
        }
        player.accept(record);
    }

    private void enter(long sequence) {
        StoredCatalog catalogs = history.catalogs();
        sameThrough = catalogs == null ? Long.MAX_VALUE : catalogs.sameThrough(sequence);
        if (catalogs == null) {
            return;
        }
        Catalog catalog = catalogs.at(sequence);
        if (history.followsRules()) {
            scans.setRules(own -> catalog.stream(own.name())
                    .map(stored -> stored.plan().withColumns(own.columns()))
                    .orElse(own.absent()));
        }
        rewritten = scans.all().stream()
                .flatMap(scan -> catalog.stream(scan.stream.name()).stream()
                        .filter(stored ->
                                history.alwaysReparses() || !stored.columns().equals(scan.stream.columns()))
                        .map(stored -> rewriting(scan, stored)))
                .toArray(Rewritten[]::new);
    }

    private Rewritten rewriting(Scan scan, Catalog.Stream stored) {
        List<Node.Field> current = scan.stream.columns();
        boolean lacksOneThatIsRead = current.stream()
                .anyMatch(field -> scan.record.wants(field.index())
                        && stored.columns().stream().noneMatch(field::isLike));
        return new Rewritten(
                scan,
                new RecordView(stored.types()),
                new FieldCopier(stored.columns(), current),
                lacksOneThatIsRead || history.alwaysReparses()
                        ? history.reparsers().apply(stored.name())
                        : null);
    }
}
