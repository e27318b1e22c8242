package dev.weir.http;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The file in which batches wait until they are posted. The query's thread fills the next one beside it, while another
 * thread commits and delivers the last.
 *
 * <pre>
 * | id: text | for each batch, its key: text, a length: 4, its body | an empty text | the last row's number: 8 |
 * </pre>
 */
final class Spool {
    private final @Nullable Path kept;
    private final boolean forces;
    private Path file = Path.of("");
    private String id = UUID.randomUUID().toString();
    private @Nullable DataOutputStream filling;
    private boolean isOpen;
    private boolean hasFile;

    /** @param kept null for a temporary file */
    Spool(@Nullable Path kept, boolean forces) {
        this.kept = kept;
        this.forces = forces;
    }

    /** Returns the number of the last commit, and changes nothing. */
    long open() throws IOException {
        file = kept != null ? kept : Files.createTempDirectory("weir-").resolve("posts");
        isOpen = true;
        hasFile = Files.exists(file);
        return hasFile ? read((key, body) -> {}) : 0;
    }

    void add(String key, byte[] body) throws IOException {
        DataOutputStream out = filling();
        out.writeUTF(key);
        out.writeInt(body.length);
        out.write(body);
    }

    /** Finishes the file that is being filled, ready for {@link #commit}. Later batches go to a new one. */
    void seal(long number) throws IOException {
        try (DataOutputStream out = filling()) {
            filling = null;
            end(out, number);
        }
        Files.move(beside(".next"), beside(".tmp"), StandardCopyOption.ATOMIC_MOVE);
    }

    void commit() throws IOException {
        Drafts.publish(beside(".tmp"), file, forces);
        hasFile = true;
    }

    /** Posts each committed batch with its key, and then rewrites the file with only the id and the row's number. */
    void deliver(BiConsumer<String, byte[]> post) throws IOException {
        if (hasFile) {
            long number = read(post);
            try (DataOutputStream out = begin(beside(".tmp"))) {
                end(out, number);
            }
            commit();
        }
    }

    private long read(BiConsumer<String, byte[]> batches) throws IOException {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            id = in.readUTF();
            for (String key = in.readUTF(); !key.isEmpty(); key = in.readUTF()) {
                batches.accept(id + ":" + key, in.readNBytes(Math.max(0, in.readInt())));
            }
            return in.readLong();
        } catch (EOFException | UTFDataFormatException e) {
            throw new IOException(
                    file
                            + " is damaged. Delete it, and the rows are posted again from the first, or from now with --output-from now",
                    e);
        }
    }

    private DataOutputStream filling() throws IOException {
        if (filling == null) {
            filling = begin(beside(".next"));
        }
        return filling;
    }

    private DataOutputStream begin(Path draft) throws IOException {
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)));
        out.writeUTF(id);
        return out;
    }

    private static void end(DataOutputStream out, long number) throws IOException {
        out.writeUTF("");
        out.writeLong(number);
    }

    private Path beside(String suffix) {
        return file.resolveSibling(file.getFileName() + suffix);
    }

    void close() throws IOException {
        if (filling != null) {
            filling.close();
            Files.delete(beside(".next"));
        }
        if (kept == null && isOpen) {
            Files.deleteIfExists(beside(".tmp"));
            Files.deleteIfExists(file);
            Files.delete(Objects.requireNonNull(file.getParent()));
        }
    }
}
