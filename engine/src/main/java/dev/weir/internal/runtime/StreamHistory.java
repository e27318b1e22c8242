package dev.weir.internal.runtime;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.plan.Node;
import dev.weir.internal.plan.StreamPlan;
import dev.weir.internal.record.Rewriter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The streams that a graph is built for, and what they were at each record of the journal.
 *
 * @param streams with the ids that the journal knows them by
 * @param catalogs null without a journal
 * @param followsRules whether each record is played under the rules for time that held for it, and not those of {@code streams}
 * @param reparsers makes what reads the raw records of a stream again, or gives null
 * @param alwaysReparses whether that is used for every record, and not only for those that lack a field which a query reads
 */
record StreamHistory(
        List<StreamPlan> streams,
        @Nullable StoredCatalog catalogs,
        boolean followsRules,
        Function<String, @Nullable Rewriter> reparsers,
        boolean alwaysReparses) {
    /** For a live engine, whose graphs keep the time of the dropped streams too. */
    static StreamHistory of(Settings settings, @Nullable StoredCatalog catalogs) {
        Stream<StreamPlan> dropped = catalogs == null
                ? Stream.of()
                : catalogs.catalog().streams().stream()
                        .filter(Catalog.Stream::isDropped)
                        .map(Catalog.Stream::plan);
        return new StreamHistory(
                Stream.concat(settings.streams().stream(), dropped).toList(),
                catalogs,
                true,
                settings.evolving().reparsers(),
                false);
    }

    /** The columns that a record was written with, by the id of its stream. */
    Map<Integer, List<Node.Field>> columnsAt(long sequence) {
        return catalogs == null
                ? streams.stream().collect(Collectors.toMap(StreamPlan::id, StreamPlan::columns))
                : catalogs.at(sequence).columnsByStream();
    }
}
