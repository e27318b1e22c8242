package dev.weir.formats.read;

import dev.weir.LookupTable;
import dev.weir.formats.internal.bytes.Signal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a lookup table equal to a file. Each version is journaled whole and takes the old one's place at once, so no
 * event meets half a table. For one thread, except {@link #stop}. Failures are {@link InputException}s.
 */
public final class LookupFile implements AutoCloseable {
    /** A followed file must have stayed the same for this long, since its writer may not have finished. */
    private static final Duration SETTLING = Duration.ofMillis(250);

    /** What shows, without reading it, that a file has changed. */
    private record Stamp(
            long size, FileTime modified, @Nullable Object identity) {}

    private final String name;
    private final Path path;
    private final InputOptions options;
    private final Signal signal = new Signal();

    /** The file as it was when {@link #inputs} opened it. Null for a pipe. */
    private @Nullable Stamp opened;

    private Inputs inputs;
    private String readers = "";

    private LookupFile(String name, InputOptions options) {
        this.name = name;
        this.options = options;
        path = Path.of(name);
        if (options.mode != InputOptions.Mode.TO_END) {
            throw new IllegalArgumentException("a lookup table's file is always read to its end");
        }
        if (Files.isDirectory(path) || name.startsWith(RateSeries.PREFIX)) {
            throw new IllegalArgumentException("a lookup table is read from one file, and " + name + " is none");
        }
        opened = stamp();
        inputs = openInputs();
    }

    /** Opens a file, or a pipe, which has only one version. Never waits. */
    public static LookupFile open(String name, InputOptions options) {
        return new LookupFile(name, options);
    }

    /** See {@link Inputs#columns()}. */
    public List<Columns> columns() {
        return inputs.columns();
    }

    /** See {@link Inputs#missingFields}. */
    public List<String> missingFields() {
        return inputs.missingFields();
    }

    /**
     * Sets a text that identifies the queries that read the table, such as a hash of their SQL. If it differs from the
     * last run's, {@link #load} journals the file again, so that new queries get its rows. Call it before that.
     */
    public LookupFile readBy(String queries) {
        readers = queries;
        return this;
    }

    /**
     * Replaces the table with the file's rows, unless the journal already has this version of the file. Call it once.
     */
    public void load(LookupTable table, Binding binding) {
        while (!signal.isStopped() && !tryToReplace(table, binding)) {
            reopen(awaitChange());
        }
    }

    /** After {@link #load}, replaces the table whenever the file changes, until {@link #stop} is called. */
    public void follow(LookupTable table, Binding binding) {
        while (opened != null && !signal.isStopped()) {
            reopen(awaitChange());
            load(table, binding);
        }
    }

    /** Makes the other methods return promptly. A version that was not read whole has no effect. For any thread. */
    public void stop() {
        signal.stop();
    }

    @Override
    public void close() {
        inputs.close();
    }

    /** Returns false if the file changed while it was read. */
    private boolean tryToReplace(LookupTable table, Binding binding) {
        try {
            String version = opened == null ? "" : "table=" + digest() + readers;
            if (opened != null && version.equals(table.source().context())) {
                return true;
            }
            if (inputs.columns().isEmpty() && !signal.isStopped()) {
                throw new InputException(name + " is empty, and would leave its lookup table with no rows."
                        + " If that is meant, give it a header line, or in JSON write [].");
            }
            table.beginReplacement();
            inputs.feed(source -> table.source(), binding, true);
            if (signal.isStopped() || hasChanged()) {
                return false;
            }
            table.endReplacement();
            // After a crash just before this, the same version is journaled once more.
            table.source().context(version);
            return true;
        } catch (InputException e) {
            if (hasChanged()) {
                return false;
            }
            throw e;
        }
    }

    private boolean hasChanged() {
        return opened != null && !opened.equals(stamp());
    }

    /** A file that is missing or has no bytes is being rewritten, so the table stays. Null after a stop. */
    private @Nullable Stamp awaitChange() {
        Stamp last = opened;
        boolean warned = false;
        while (rest()) {
            Stamp now = stamp();
            boolean settled = Objects.equals(now, last);
            last = now;
            if (settled && (now == null || now.size == 0)) {
                if (!warned && hasChanged()) {
                    options.onWarning.accept(name + " is missing or empty, so its lookup table stays as it was");
                }
                warned = true;
            } else if (settled && hasChanged()) {
                return now;
            }
        }
        return null;
    }

    /** Returns false after a stop. */
    private boolean rest() {
        long start = System.nanoTime();
        while (!signal.isStopped() && System.nanoTime() - start < SETTLING.toNanos()) {
            signal.await();
        }
        return !signal.isStopped();
    }

    private void reopen(@Nullable Stamp changed) {
        if (changed != null) {
            inputs.close();
            opened = changed;
            inputs = openInputs();
        }
    }

    private Inputs openInputs() {
        return Inputs.open(List.of(name), options, signal, new HashSet<>());
    }

    /** Null if there is no regular file. */
    private @Nullable Stamp stamp() {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return file.isRegularFile() ? new Stamp(file.size(), file.lastModifiedTime(), file.fileKey()) : null;
        } catch (NoSuchFileException missing) {
            return null;
        } catch (IOException e) {
            throw InputException.reading(name, e);
        }
    }

    private String digest() {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            Files.copy(path, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return HexFormat.of().formatHex(digest.digest());
        } catch (IOException e) {
            throw InputException.reading(name, e);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java platform has SHA-256", e);
        }
    }
}
