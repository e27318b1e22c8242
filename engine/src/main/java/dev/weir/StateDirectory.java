package dev.weir;

import dev.weir.internal.catalog.Catalog;
import dev.weir.internal.checkpoint.StoredCatalog;
import dev.weir.internal.failure.Refusal;
import dev.weir.internal.plan.Node;
import dev.weir.internal.replication.Copy;
import dev.weir.internal.replication.Terms;
import dev.weir.internal.runtime.Evolution;
import dev.weir.internal.runtime.Inspector;
import dev.weir.internal.runtime.JournalCheck;
import dev.weir.internal.runtime.OutputCommits;
import dev.weir.journal.JournalException;
import dev.weir.journal.Store;
import dev.weir.journal.Stores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Looks into a state directory, even while an engine runs on it. Only {@link #promote} changes it. A directory that cannot be read is
 * a {@link WeirException}.
 */
public final class StateDirectory {
    private interface Reading<T> {
        T from(Store store) throws IOException;
    }

    private StateDirectory() {}

    /** Whether an engine has ever started on this directory. */
    public static boolean exists(Path directory) {
        Path snapshots = directory.resolve("snapshots");
        if (!Files.isDirectory(snapshots)) {
            return false;
        }
        try (Stream<Path> files = Files.list(snapshots)) {
            // The definition is the first snapshot. Opening the store to look would fail on a damaged journal.
            return files.anyMatch(file -> file.toString().endsWith(".snapshot"));
        } catch (IOException e) {
            throw new WeirException("cannot read " + snapshots + ": " + e, e);
        }
    }

    /** Whether the journal still has its first record, so that any query can be replayed over all of it. */
    public static boolean canReplay(Path directory) {
        return read(directory, store -> store.journal().firstSequence() == 1);
    }

    /** What was given to {@link Weir.Builder#property}. */
    public static Map<String, String> properties(Path directory) {
        return read(directory, store -> catalog(store).properties());
    }

    /** The schema of the journal's first stream, with which {@link Weir.Builder#replay} can run any query over that. */
    public static Schema schema(Path directory) {
        return streams(directory).get(0).schema();
    }

    /** The journal's streams and lookup tables, with their names and fields, but not their rules for time. */
    public static List<EventStream> streams(Path directory) {
        return streams(read(directory, StateDirectory::catalog));
    }

    private static List<EventStream> streams(Catalog catalog) {
        return catalog.streams().stream()
                .filter(stream -> !stream.isDropped())
                .map(StateDirectory::declare)
                .toList();
    }

    /** What it was made for at first, and after each change. */
    public static List<StateVersion> versions(Path directory) {
        List<StateVersion> versions = new ArrayList<>();
        Set<Integer> known = new HashSet<>();
        for (StoredCatalog.Version version :
                read(directory, StoredCatalog::read).versions()) {
            Catalog catalog = version.catalog();
            Set<String> fresh = catalog.queries().stream()
                    .filter(query -> !known.contains(query.id()))
                    .map(Catalog.Query::name)
                    .collect(Collectors.toUnmodifiableSet());
            catalog.queries().forEach(query -> known.add(query.id()));
            versions.add(new StateVersion(versions.size(), catalog.properties(), streams(catalog), fresh));
        }
        return List.copyOf(versions);
    }

    /** Whether its last engine was of this format and closed cleanly, so that no query owes its sinks anything and each can change. */
    public static boolean isSettled(Path directory) {
        return read(directory, Evolution::isSettled);
    }

    private static EventStream declare(Catalog.Stream stream) {
        Schema.Builder schema = Schema.builder();
        stream.columns().stream().skip(Node.Field.FIRST).forEach(field -> schema.add(field.name(), field.type()));
        return stream.isTable()
                ? EventStream.lookupTable(stream.name(), schema.build())
                : EventStream.named(stream.name(), schema.build());
    }

    /** The schema, options, queries, changes, journal, snapshots and sources, in words. */
    public static String describe(Path directory) {
        return read(directory, Inspector::describe);
    }

    /** Checks every checksum, decodes every record, and returns the problems. */
    public static List<String> verify(Path directory) {
        Set<String> problems = new LinkedHashSet<>();
        problems.addAll(explained(
                () -> Stores.verify(directory, snapshots -> JournalCheck.reporting(snapshots, problems::add))));
        return List.copyOf(problems);
    }

    /** Prints the journal: a line for each record, and one for each of its events. A failure of {@code out} is an {@link UncheckedIOException}. */
    public static void dump(Path directory, Appendable out) {
        read(directory, store -> {
            Inspector.dump(store, out);
            return out;
        });
    }

    /**
     * Copies all that precedes the first damage into a new directory, and returns the last record that it kept. If no
     * engine could start on the copy, it throws and writes nothing. After retention, if every snapshot lies past the
     * damage, it copies from the newest one on.
     */
    public static long salvage(Path from, Path to) {
        return explained(() -> {
            long last = Stores.salvage(from, to, JournalCheck::new);
            OutputCommits.salvage(from, to);
            return last;
        });
    }

    /** Whether it is a standby's, and no engine may start on it until it is promoted. */
    public static boolean isStandby(Path directory) {
        return exists(directory)
                && read(
                        directory,
                        store -> Terms.find(store.snapshots())
                                .filter(Terms::isStandby)
                                .isPresent());
    }

    /** As {@link Standby#promote}, for a directory on which no standby is running. */
    public static long promote(Path directory) {
        // Opening it for writing would make a directory that is missing.
        read(directory, Copy::checkPromotable);
        return explained(() -> {
            try (Store store = Stores.open(directory)) {
                return Copy.promote(store);
            }
        });
    }

    private static Catalog catalog(Store store) {
        return StoredCatalog.read(store).catalog();
    }

    private static <T> T read(Path directory, Reading<T> reading) {
        return explained(() -> {
            try (Store store = Stores.read(directory)) {
                return reading.from(store);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    static <T> T explained(Supplier<T> action) {
        try {
            return action.get();
        } catch (JournalException | Refusal e) {
            throw new WeirException(String.valueOf(e.getMessage()), e);
        }
    }
}
