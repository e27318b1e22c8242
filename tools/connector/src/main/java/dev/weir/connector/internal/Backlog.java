package dev.weir.connector.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.weir.WeirException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows since the last commit, as cells of text, kept to be sent as often as it takes. One commit can hold a whole
 * table, so what exceeds a limit moves to a temporary file, which goes with the process.
 */
public final class Backlog implements AutoCloseable {
    private static final long MEMORY_BYTES = 16 << 20;
    private static final int BYTES_PER_CELL = 48;
    private static final int NULL = -1;

    /** Takes the rows in order. */
    public interface Reader {
        void accept(List<@Nullable String> cells) throws Exception;
    }

    private final long memoryBytes;
    private final List<List<@Nullable String>> newest = new ArrayList<>();
    private long newestBytes;
    private @Nullable FileChannel file;
    private long rowsInFile;
    private boolean replacesTable;

    public Backlog() {
        this(MEMORY_BYTES);
    }

    Backlog(long memoryBytes) {
        this.memoryBytes = memoryBytes;
    }

    /** Whether these rows take the place of all that were committed before. */
    public boolean replacesTable() {
        return replacesTable;
    }

    void beginTable() {
        close();
        replacesTable = true;
    }

    void add(List<@Nullable String> cells) {
        newest.add(cells);
        for (String cell : cells) {
            newestBytes += BYTES_PER_CELL + (cell == null ? 0 : 2L * cell.length());
        }
        if (newestBytes > memoryBytes) {
            spill();
        }
    }

    public void forEach(Reader reader) throws Exception {
        if (file != null) {
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
            for (long row = 0; row < rowsInFile; row++) {
                reader.accept(read(in));
            }
        }
        for (List<@Nullable String> cells : newest) {
            reader.accept(cells);
        }
    }

    /** Forgets all rows. It can be used again. */
    @Override
    public void close() {
        newest.clear();
        newestBytes = 0;
        rowsInFile = 0;
        replacesTable = false;
        try (FileChannel closing = file) {
            file = null;
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private void spill() {
        try {
            if (file == null) {
                file = FileChannel.open(Files.createTempFile("weir-", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
            }
            DataOutputStream out = new DataOutputStream(
                    new BufferedOutputStream(Channels.newOutputStream(file.position(file.size()))));
            for (List<@Nullable String> cells : newest) {
                write(cells, out);
            }
            out.flush();
        } catch (IOException e) {
            throw failed(e);
        }
        rowsInFile += newest.size();
        newest.clear();
        newestBytes = 0;
    }

    private static void write(List<@Nullable String> cells, DataOutputStream out) throws IOException {
        out.writeInt(cells.size());
        for (String cell : cells) {
            if (cell == null) {
                out.writeInt(NULL);
            } else {
                byte[] utf8 = cell.getBytes(UTF_8);
                out.writeInt(utf8.length);
                out.write(utf8);
            }
        }
    }

    private static List<@Nullable String> read(DataInputStream in) {
        try {
            List<@Nullable String> cells = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                int length = in.readInt();
                cells.add(length == NULL ? null : new String(in.readNBytes(length), UTF_8));
            }
            return cells;
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private static WeirException failed(IOException cause) {
        return new WeirException(
                "cannot keep the rows of a large commit in " + System.getProperty("java.io.tmpdir") + ": " + cause
                        + ". Make room there, or set java.io.tmpdir",
                cause);
    }
}
